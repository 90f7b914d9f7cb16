package posts

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// A Query chooses posts. The zero Query asks for all of them, without their text.
type Query struct {
	// Tag keeps the posts that have this very tag, in any case, and WithoutTag
	// those that lack it.
	Tag, WithoutTag string
	// Status keeps the posts that have it.
	Status string
	// SongKey keeps the songs that are written in that key, however it is spelled.
	SongKey string
	// IDs, unless it is nil, keeps these posts. It does not order them.
	IDs []crow.ID
	// WithContent has [Post.Content] read too.
	WithContent bool
	// A Limit of zero sets none.
	Limit, Offset int
}

// Filter returns the query's conditions, on the columns of [Table].
func (q Query) Filter() crow.Filter {
	const tagged = "EXISTS (SELECT 1 FROM blog_tags WHERE tag = ? AND post_id = id)"
	filter := crow.Filter{}.AndIf("status = ?", q.Status).AndIf("song_key = ?", chordpro.PlainKey(q.SongKey))
	if q.Tag != "" {
		filter = filter.And(tagged, tagKey(q.Tag))
	}
	if q.IDs != nil {
		filter = filter.And("id IN (SELECT value FROM json_each(?))", crow.JSONList(q.IDs))
	}
	return filter.AndIf("NOT "+tagged, tagKey(q.WithoutTag))
}

func tagKey(tag string) string { return strings.Join(crow.Tags(tag).Keys(), ",") }

// A TagCount is a tag and the number of posts that have it.
type TagCount struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

// A reader reads posts from one table or view, and their numbers from another.
type reader struct {
	db                  crow.DB
	from, counts, order string
}

// Get returns a post, or a [crow.NotFound] error.
func (r reader) Get(ctx context.Context, id crow.ID) (Post, error) { return r.get(ctx, r.db, id) }

func (r reader) get(ctx context.Context, q crow.Querier, id crow.ID) (Post, error) {
	return crow.OneOr[Post](ctx, q, crow.Errorf(crow.NotFound, "there is no post #%d", id),
		"SELECT "+allColumns+" FROM "+r.from+" WHERE id = ?", id)
}

// BySlug returns the post that has a slug or, failing that, once had it: compare
// [Post.Slug] to tell. The slug may be in any case. The error is [crow.NotFound].
func (r reader) BySlug(ctx context.Context, slug string) (Post, error) {
	return crow.OneOr[Post](ctx, r.db, crow.Errorf(crow.NotFound, "there is no post with the slug %.60q", slug),
		"SELECT "+allColumns+" FROM (SELECT post_id FROM blog_slugs WHERE slug = ?1) CROSS JOIN "+r.from+
			" ON id = post_id ORDER BY slug = ?1 DESC, id DESC LIMIT 1", norm.NFC.String(strings.ToLower(slug)))
}

// List returns a page of the posts that a query chooses, and their total.
func (r reader) List(ctx context.Context, q Query) (crow.Page[Post], error) {
	page, columns := crow.Page[Post]{Offset: q.Offset}, listColumns
	if q.WithContent {
		columns = allColumns
	}
	from, filter := r.source(q)
	err := r.db.Read(ctx, func(db crow.Querier) (err error) {
		if page.Total, err = r.count(ctx, db, q); err != nil {
			return err
		}
		page.Items, err = crow.All[Post](ctx, db, "SELECT "+columns+" FROM "+from+" WHERE "+filter.SQL()+" ORDER BY "+r.order+" LIMIT ? OFFSET ?",
			filter.Args(cmp.Or(q.Limit, crow.MaxID), q.Offset)...)
		return err
	})
	return page, err
}

// source returns the tables and the conditions for a query. It starts from the ids
// or the tag, since SQLite would go through every public post in search of them.
func (r reader) source(q Query) (from string, filter crow.Filter) {
	rest := q
	switch {
	case q.IDs != nil:
		rest.IDs = nil
		return "(SELECT id AS chosen FROM blog_posts) CROSS JOIN " + r.from + " ON id = chosen",
			rest.Filter().And("chosen IN (SELECT value FROM json_each(?))", crow.JSONList(q.IDs))
	case q.Tag != "":
		rest.Tag = ""
		return "blog_tags CROSS JOIN " + r.from + " ON id = post_id", rest.Filter().And("tag = ?", tagKey(q.Tag))
	}
	return r.from, q.Filter()
}

// Count returns the number of posts that a query chooses, whatever its Limit.
func (r reader) Count(ctx context.Context, q Query) (int, error) { return r.count(ctx, r.db, q) }

func (r reader) count(ctx context.Context, db crow.Querier, q Query) (int, error) {
	tag, without := tagKey(q.Tag), tagKey(q.WithoutTag)
	if q.IDs != nil || q.SongKey != "" || q.Tag != "" && (tag == "" || without != "") { // the counts cannot tell
		from, filter := r.source(q)
		return crow.One[int](ctx, db, "SELECT count(*) FROM "+from+" WHERE "+filter.SQL(), filter.Args()...)
	}
	filter := crow.Filter{}.And("tag IN (?, ?)", tag, cmp.Or(without, tag)).AndIf("status = ?", q.Status)
	return crow.One[int](ctx, db, "SELECT sum(iif(tag = ?, n, -n)) FROM "+r.counts+" WHERE "+filter.SQL(), append([]any{tag}, filter.Args()...)...)
}

// Tags returns up to limit tags, case-folded, the most used first.
func (r reader) Tags(ctx context.Context, limit int) ([]TagCount, error) {
	return crow.All[TagCount](ctx, r.db, "SELECT tag, sum(n) AS count FROM "+r.counts+
		" WHERE tag != '' GROUP BY tag ORDER BY count DESC, tag LIMIT ?", limit)
}

// Totals count the posts. Live counts those that are published and public.
type Totals struct {
	Total     int `json:"total"`
	Published int `json:"published"`
	Live      int `json:"live"`
	Drafts    int `json:"drafts"`
}

// Totals counts all posts.
func (s Store) Totals(ctx context.Context) (Totals, error) {
	return crow.One[Totals](ctx, s.db, `SELECT sum(n) AS total, sum(n * (status = ?)) AS published, sum(n * (status = ?)) AS drafts,
		(SELECT sum(n) FROM blog_public_counts WHERE tag = '') AS live FROM blog_counts WHERE tag = ''`, Published, Draft)
}
