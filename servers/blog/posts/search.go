package posts

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
)

// Search is [Store.List] for the posts that fit text, best first, unless text is
// blank. Songs are found by their words alone, and not by meaning. A text that
// has no word is [crow.Invalid].
func (s Store) Search(ctx context.Context, text string, q Query) (page crow.Page[Post], err error) {
	if strings.TrimSpace(text) == "" {
		return s.List(ctx, q)
	} else if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return page, crow.Errorf(crow.Invalid, "search has no word to look for")
	}
	hits, err := s.env.Search.Find(ctx, crow.Query{
		Table: Table, Text: text, Filter: q.Filter(), KeywordsOnly: q.Tag == SongTag, Limit: q.Limit, Offset: q.Offset,
	})
	if err != nil {
		return page, err
	}
	found, err := s.InOrder(ctx, hits.IDs, q.WithContent)
	return crow.Page[Post]{Items: found, Total: hits.Total, Offset: q.Offset}, err
}

// InOrder returns those of the posts that exist, in the order of ids.
func (s Store) InOrder(ctx context.Context, ids []crow.ID, withContent bool) ([]Post, error) {
	page, err := s.List(ctx, Query{IDs: append([]crow.ID{}, ids...), WithContent: withContent})
	slices.SortFunc(page.Items, func(a, b Post) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return page.Items, err
}
