package blog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

type editInput struct {
	ID         crow.ID    `json:"id"`
	Title      *string    `json:"title" max:"500"`
	Content    *string    `json:"content" max:"50000"`
	Slug       *string    `json:"slug" max:"100"`
	Excerpt    *string    `json:"excerpt" max:"1000"`
	Author     *string    `json:"author" max:"200"`
	Tags       *crow.Tags `json:"tags" max:"500"`
	CoverKey   *string    `json:"cover_image_key" max:"500"`
	Visibility string     `json:"visibility,omitempty" enum:"private,public,peers"`
}

// applyTo returns p as the edit leaves it. The store fills in an empty slug or excerpt.
func (in editInput) applyTo(p posts.Post) posts.Post {
	if in.Content != nil && *in.Content != p.Content || !p.OwnExcerpt() {
		p.Excerpt = ""
	}
	p.Content = givenOr(in.Content, p.Content)
	p.Title, p.Slug, p.Excerpt = givenOr(in.Title, p.Title), givenOr(in.Slug, p.Slug), givenOr(in.Excerpt, p.Excerpt)
	p.Author, p.Tags, p.CoverKey = givenOr(in.Author, p.Author), givenOr(in.Tags, p.Tags), givenOr(in.CoverKey, p.CoverKey)
	p.Visibility = cmp.Or(in.Visibility, p.Visibility)
	return p
}

func givenOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

// previewEdit asks before an edit shows a published post to more people, or
// shows them stored files or sources that they could not see before.
func (s server) previewEdit(ctx context.Context, in editInput) (string, error) {
	was, err := s.store.Get(ctx, in.ID)
	if err != nil {
		return "", err
	}
	p := in.applyTo(was)
	switch {
	case strings.TrimSpace(p.Title) == "":
		return "", crow.Errorf(crow.Invalid, "title must not be empty")
	case strings.TrimSpace(p.Content) == "":
		return "", crow.Errorf(crow.Invalid, "content must not be empty")
	}
	if err := cmp.Or(was.MayBecome(ctx, p), prose.MayCite(ctx, s.Env, p.Content)); err != nil {
		return "", err
	}
	switch more := newlyShown(was, p); {
	case p.Reach() > was.Reach():
		return fmt.Sprintf("Post #%d, %q, is already published. After this edit:\n%s%s", p.ID, p.Title, audience(p), newlyShown(posts.Post{}, p)), nil
	case p.Reach() > 0 && more != "":
		return fmt.Sprintf("Post #%d, %q, is already published.\n%s%s", p.ID, p.Title, audience(p), more), nil
	}
	return "", nil
}

func (s server) edit(ctx context.Context, in editInput) (crow.Result, error) {
	var was posts.Post
	p, change, err := s.store.Edit(ctx, in.ID, "Edited", func(p *posts.Post) error {
		was, *p = *p, in.applyTo(*p)
		return nil
	})
	if err != nil {
		return crow.Result{}, err
	} else if change == 0 {
		return crow.Done(p.ID, "Nothing was changed in post #%d.", p.ID), nil
	}
	text := fmt.Sprintf("Updated post #%d: %s.", p.ID, strings.Join(changedFields(was, p), ", "))
	if p.Slug != was.Slug {
		text += fmt.Sprintf(" Its slug is now %s, and the old one still leads to it.", p.Slug)
	}
	if p.Reach()+was.Reach() > 0 {
		text += " " + audience(p)
	}
	return crow.Done(p.ID, "%s", text).WithChange(change), nil
}

func changedFields(was, p posts.Post) []string {
	return slices.DeleteFunc([]string{
		crow.FactIf(p.Title != was.Title, "title"), crow.FactIf(p.Content != was.Content, "content"),
		crow.FactIf(p.Slug != was.Slug, "slug"), crow.FactIf(p.Excerpt != was.Excerpt, "excerpt"),
		crow.FactIf(p.Author != was.Author, "author"), crow.FactIf(p.Tags != was.Tags, "tags"),
		crow.FactIf(p.CoverKey != was.CoverKey, "cover_image_key"), crow.FactIf(p.Visibility != was.Visibility, "visibility"),
	}, func(name string) bool { return name == "" })
}
