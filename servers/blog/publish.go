package blog

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/memory"
)

func (s server) previewPublish(ctx context.Context, in crow.ByID) (string, error) {
	p, err := s.store.Get(ctx, in.ID)
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("Publish post #%d, %q?\n%s", p.ID, p.Title, audience(p))
	if p.Visibility == posts.Private {
		text += " To put it there, set its visibility to public."
	} else {
		text += newlyShown(posts.Post{}, p)
	}
	if p.Status == posts.Published {
		text += "\nIt is published already, so this only moves its date to today."
	}
	published := p
	published.Status = posts.Published
	return text, cmp.Or(p.MayBecome(ctx, published), prose.MayCite(ctx, s.Env, p.Content))
}

func (s server) publish(ctx context.Context, in crow.ByID) (crow.Result, error) {
	p, change, err := s.store.Edit(ctx, in.ID, "Published", func(p *posts.Post) error {
		p.Status, p.PublishedAt = posts.Published, s.Stamp()
		return nil
	})
	if err != nil {
		return crow.Result{}, err
	}
	notice := memory.Notice{Type: "media", Source: "blog", Title: "Published: " + crow.Clip(p.Title, 150), Body: audience(p), URL: editorPath(p.ID)}
	if err := memory.Notify(ctx, s.Env, notice); err != nil {
		s.Log.Warn("no notification for a published post", "post", p.ID, "error", err)
	}
	return crow.Done(p.ID, "Published post #%d. %s", p.ID, audience(p)).WithChange(change), nil
}

func (s server) unpublish(ctx context.Context, in crow.ByID) (crow.Result, error) {
	_, change, err := s.store.Edit(ctx, in.ID, "Unpublished", func(p *posts.Post) error {
		p.Status = posts.Draft
		return nil
	})
	if change == 0 {
		return crow.Done(in.ID, "Post #%d is a draft already.", in.ID), err
	}
	return crow.Done(in.ID, "Unpublished post #%d. It is a draft again, which only you can read.", in.ID).WithChange(change), err
}
