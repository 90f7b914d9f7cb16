package blog

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

type getInput struct {
	ID   crow.ID `json:"id,omitempty"`
	Slug string  `json:"slug,omitempty" max:"100"`
}

func (s server) get(ctx context.Context, in getInput) (crow.Result, error) {
	p, err := s.find(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	item := itemOf(p)
	item.Facts = append(item.Facts, crow.Fact("author", p.Author), crow.Fact("cover", p.CoverKey),
		s.TimeFact("published", p.PublishedAt), s.TimeFact("updated", p.UpdatedAt))
	item.Body = "Title: " + p.Title + crow.FactIf(p.OwnExcerpt(), "\nExcerpt: "+p.Excerpt) + "\n\n" + p.Content
	return crow.Result{Items: []crow.Item{item}, Whole: true, Data: p}, nil
}

func (s server) find(ctx context.Context, in getInput) (posts.Post, error) {
	switch {
	case in.ID != 0:
		return s.store.Get(ctx, in.ID)
	case in.Slug != "":
		return s.store.BySlug(ctx, in.Slug)
	}
	return posts.Post{}, crow.Errorf(crow.Invalid, "give id or slug")
}

func itemOf(p posts.Post) crow.Item {
	return crow.Item{
		ID: p.ID, Time: p.CreatedAt, Body: p.Title,
		Facts: []string{p.Status, p.Visibility, crow.Fact("slug", p.Slug), crow.Fact("tags", p.Tags)},
	}
}
