package blog

import (
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

type listInput struct {
	Status string `json:"status,omitempty" enum:"draft,published,archived"`
	Tag    string `json:"tag,omitempty" max:"200"`
	Search string `json:"search,omitempty" max:"500"`
	Limit  int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	query := posts.Query{Status: in.Status, Tag: strings.TrimSpace(in.Tag), Limit: in.Limit, Offset: in.Offset}
	page, err := s.search(ctx, in.Search, query)
	return page.Result(crow.Count(page.Total, "post", "posts"), itemOf), err
}

// search narrows a list to the posts that fit text, best first, unless text is blank.
func (s server) search(ctx context.Context, text string, q posts.Query) (page crow.Page[posts.Post], err error) {
	if strings.TrimSpace(text) == "" {
		return s.store.List(ctx, q)
	} else if err := posts.CheckSearch(text); err != nil {
		return page, err
	}
	hits, err := s.Search.Find(ctx, crow.Query{Table: posts.Table, Text: text, Filter: q.Filter(), Limit: q.Limit, Offset: q.Offset})
	if err != nil {
		return page, err
	}
	found, err := s.inOrder(ctx, hits.IDs, false)
	return crow.Page[posts.Post]{Items: found, Total: hits.Total, Offset: q.Offset}, err
}

func (s server) inOrder(ctx context.Context, ids []crow.ID, withContent bool) ([]posts.Post, error) {
	page, err := s.store.List(ctx, posts.Query{IDs: append([]crow.ID{}, ids...), WithContent: withContent})
	slices.SortFunc(page.Items, func(a, b posts.Post) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
	return page.Items, err
}

// show gives deep recall the text too, which it cuts around the words that were asked for.
func (s server) show(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := s.inOrder(ctx, ids, true)
	return crow.Map(found, func(p posts.Post) crow.Item {
		item := itemOf(p)
		if p.IsSong() {
			p.Content = chordpro.Lyrics(p.Content)
		}
		item.Body += "\n" + p.Content
		return item
	}), err
}
