package blog

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// maxContent is the most characters in a post's text, as the tools' tags have it.
const maxContent = 50_000

type createInput struct {
	Title      string    `json:"title" max:"500"`
	Content    string    `json:"content" max:"50000"`
	Slug       string    `json:"slug,omitempty" max:"100"`
	Excerpt    string    `json:"excerpt,omitempty" max:"1000"`
	Author     string    `json:"author,omitempty" max:"200"`
	Tags       crow.Tags `json:"tags,omitempty" max:"500"`
	CoverKey   string    `json:"cover_image_key,omitempty" max:"500"`
	Visibility string    `json:"visibility,omitempty" enum:"private,public,peers"`
}

func (s server) create(ctx context.Context, in createInput) (crow.Result, error) {
	p := posts.Post{
		Title: in.Title, Content: in.Content, Slug: in.Slug, Excerpt: in.Excerpt, Author: in.Author,
		Tags: in.Tags, CoverKey: in.CoverKey, Visibility: in.Visibility,
	}
	if err := prose.MayCite(ctx, s.Env, p.Content); err != nil {
		return crow.Result{}, err
	}
	p, err := s.store.Create(ctx, p)
	if err != nil {
		return crow.Result{}, err
	}
	result := crow.Textf("Created a %s draft (id: %d).\nID: %d\nSlug: %s", p.Visibility, p.ID, p.ID, p.Slug)
	result.Act.Added = crow.Ref{Kind: posts.Kind, ID: p.ID}
	return result.WithData(map[string]any{"id": p.ID, "slug": p.Slug}), nil
}
