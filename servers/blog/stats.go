package blog

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

const topTags = 10

type stats struct {
	posts.Totals
	Tags []posts.TagCount `json:"tags"`
}

func (s server) stats(ctx context.Context, _ struct{}) (crow.Result, error) {
	totals, err := s.store.Totals(ctx)
	if err != nil {
		return crow.Result{}, err
	}
	tags, err := s.store.Tags(ctx, topTags)
	top := strings.Join(crow.Map(tags, func(t posts.TagCount) string { return fmt.Sprintf("%q (%d)", t.Tag, t.Count) }), ", ")
	return crow.Textf("Total: %d\nPublished: %d (%d on the site)\nDrafts: %d%s",
		totals.Total, totals.Published, totals.Live, totals.Drafts, crow.FactIf(top != "", "\nTop tags: "+top)).WithData(stats{totals, tags}), err
}
