package library

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
)

// A Query picks articles. Every condition that is set must hold.
type Query struct {
	SourceID crow.ID
	// Category is the source's whole category, in any case.
	Category string
	// Topics keeps the articles that have any one of them, in any case.
	Topics                           []string
	Unread, Starred, Saved, Episodes bool
	// Since keeps the articles published from then on.
	Since crow.Time
	// Text is searched for, as a person would type it.
	Text string
	// Also is a further condition on the columns of [Table].
	Also crow.Filter
	// Limit is [crow.PageSize] if zero.
	Limit, Offset int
}

// Newest is the ORDER BY of a feed. Undated articles come last.
const Newest = "published_at DESC, id DESC"

// Filter returns every condition but Text, on the columns of [Table].
func (q Query) Filter() crow.Filter {
	f := q.Also.AndIf("source_id = ?", q.SourceID).AndIf("category_key = ?", Fold(q.Category)).AndIf("published_at >= ?", q.Since)
	unread := "read = 0"
	if q.Starred || q.Saved || q.Episodes {
		unread = "+read = 0" // Most articles are unread, so the other's index is the one to use.
	}
	for _, flag := range []struct {
		set       bool
		condition string // as the partial indexes spell it
	}{{q.Unread, unread}, {q.Starred, "starred = 1"}, {q.Saved, "saved = 1"}, {q.Episodes, "audio_url != ''"}} {
		if flag.set {
			f = f.And(flag.condition)
		}
	}
	if len(q.Topics) > 0 {
		f = f.And("id IN (SELECT article_id FROM media_topics WHERE topic IN (SELECT value FROM json_each(?)))", crow.JSONList(crow.Map(q.Topics, Fold)))
	}
	return f
}

// mostHits bounds the hits of a text that are put in order of time.
const mostHits = 2000

// List returns a page of articles without their text, newest first. If there
// is a Text, they are the best 2,000 that its words find.
func (l Library) List(ctx context.Context, q Query) (crow.Page[Article], error) {
	filter := q.Filter()
	if strings.TrimSpace(q.Text) != "" {
		hits, err := l.find(ctx, crow.Query{Text: q.Text, Filter: filter, KeywordsOnly: true, Limit: mostHits})
		if err != nil {
			return crow.Page[Article]{}, err
		}
		filter = crow.Filter{}.And("id IN (SELECT value FROM json_each(?))", crow.JSONList(hits.IDs))
	}
	return crow.ReadPage[Article](ctx, l.env.DB, crow.Listing{
		Table: Table, Columns: Columns, Order: Newest, Filter: filter, Limit: q.limit(), Offset: q.Offset,
	})
}

// Latest returns the newest articles, up to the query's Limit. If there is a Text,
// they are among the last 2,000 to arrive that its words find.
func (l Library) Latest(ctx context.Context, q Query) ([]Article, error) {
	from, filter, args := Table, q.Filter(), []any{}
	if strings.TrimSpace(q.Text) != "" {
		hits, err := l.find(ctx, crow.Query{Text: q.Text, KeywordsOnly: true, Limit: crow.MaxID})
		if err != nil {
			return nil, err
		}
		slices.Sort(hits.IDs)
		from = "(SELECT value AS hit FROM json_each(?)) CROSS JOIN media_articles ON id = hit"
		args = append(args, crow.JSONList(hits.IDs[max(0, len(hits.IDs)-mostHits):]))
	}
	ids, err := crow.All[crow.ID](ctx, l.env.DB, "SELECT id FROM "+from+" WHERE "+filter.SQL()+" ORDER BY "+Newest+" LIMIT ?",
		append(args, filter.Args(q.limit())...)...)
	if err != nil {
		return nil, err
	}
	return l.InOrder(ctx, ids)
}

// Search returns a page of the articles that fit Text, best first. A Text
// without a word is [crow.Invalid].
func (l Library) Search(ctx context.Context, q Query) (crow.Page[Article], error) {
	hits, err := l.find(ctx, crow.Query{Text: q.Text, Filter: q.Filter(), Limit: q.limit(), Offset: q.Offset})
	if err != nil {
		return crow.Page[Article]{}, err
	}
	found, err := l.InOrder(ctx, hits.IDs)
	return crow.Page[Article]{Items: found, Total: hits.Total, Offset: q.Offset}, err
}

func (l Library) find(ctx context.Context, q crow.Query) (crow.Hits, error) {
	if !strings.ContainsFunc(q.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return crow.Hits{}, crow.Errorf(crow.Invalid, "query has no word to look for")
	}
	q.Table = Table
	return l.env.Search.Find(ctx, q)
}

func (q Query) limit() int { return cmp.Or(q.Limit, crow.PageSize) }

// Collection makes the articles searchable. Every word of an article finds it,
// but only its title and lead are embedded: one passage, however long it is.
func (l Library) Collection() crow.Collection {
	return crow.Collection{
		Table: Table, Kind: Kind, Text: []string{"title", "lead"}, Labels: []string{"text", "topics", "author", "source_name"},
		Time: "published_at", Show: l.show,
	}
}

func (l Library) show(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := l.InOrder(ctx, ids)
	return crow.Map(found, Article.Item), err
}
