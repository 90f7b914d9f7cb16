package blog_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

func TestTotalsAgreeWithLists(t *testing.T) {
	c := start(t)
	store, public := posts.StoreOf(c.Env), posts.PublicOf(c.Env)
	tags := rapid.SampledFrom([]string{"", "Tides", "birds", "tides, birds", ","})
	ids := []crow.ID{draft(c, args{"title": "One"}).ID, live(c, args{"title": "Two", "tags": "tides"}).ID}
	c.Confirm("delete_post", args{"id": live(c, args{"title": "Gone", "tags": "birds, gone"}).ID})
	property.Check(t, func(r *rapid.T) {
		id := rapid.SampledFrom(ids).Draw(r, "id")
		_, _, err := store.Edit(c.Context(), id, "Edited", func(p *posts.Post) error {
			p.Tags = crow.Tags(tags.Draw(r, "tags"))
			p.Status = rapid.SampledFrom([]string{posts.Draft, posts.Published}).Draw(r, "status")
			p.Visibility = rapid.SampledFrom([]string{"public", "private"}).Draw(r, "visibility")
			return nil
		})
		must(id, err)
		q := posts.Query{
			Tag: tags.Draw(r, "with"), WithoutTag: tags.Draw(r, "without"),
			Status: rapid.SampledFrom([]string{"", posts.Draft}).Draw(r, "asked"),
		}
		for _, page := range []crow.Page[posts.Post]{must(store.List(c.Context(), q)), must(public.List(c.Context(), q))} {
			if page.Total != len(page.Items) {
				r.Fatalf("the total is %d, and the list has %d", page.Total, len(page.Items))
			}
		}
		if all := must(store.Tags(c.Context(), 10)); slices.ContainsFunc(all, func(t posts.TagCount) bool { return t.Count == 0 }) {
			r.Fatalf("a tag that no post has is among %v", all)
		}
	})
}
