package blog

import (
	"context"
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
	page, err := s.store.Search(ctx, in.Search, query)
	return page.Result(crow.Count(page.Total, "post", "posts"), itemOf), err
}

// show gives deep recall the text too, which it cuts around the words that were asked for.
func (s server) show(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := s.store.InOrder(ctx, ids, true)
	return crow.Map(found, func(p posts.Post) crow.Item {
		item := itemOf(p)
		if p.IsSong() {
			p.Content = chordpro.Lyrics(p.Content)
		}
		item.Body += "\n" + p.Content
		return item
	}), err
}
