package shares

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/projects"
)

type postContent struct{ posts.Copy }

// load writes out the references that the post cites, since its sources stay behind.
func (c *postContent) load(ctx context.Context, env *crow.Env, id crow.ID) error {
	if err := mayUse(ctx, "blog/get_post"); err != nil {
		return err
	}
	p, err := posts.StoreOf(env).Get(ctx, id)
	if err != nil {
		return err
	}
	citing, cited := projects.CitingOf(env), p.Cited()
	if err := citing.Allow(ctx, cited); err != nil {
		return err
	}
	references, err := citing.References(ctx, cited)
	if err != nil {
		return err
	}
	var list strings.Builder
	for _, r := range references {
		if !r.Unlisted {
			fmt.Fprintf(&list, "\n\n[%d] %s", r.Source, r.Text)
		}
	}
	c.Copy, err = posts.Copy{
		Title: p.Title, Content: p.Content + crow.FactIf(list.Len() > 0, "\n\n## References"+list.String()),
		Excerpt: crow.FactIf(p.OwnExcerpt(), p.Excerpt), Author: p.Author, Tags: p.Tags,
	}.Detached()
	return err
}

func (c *postContent) check(ctx context.Context, env *crow.Env) error {
	return posts.StoreOf(env).CheckCopy(ctx, c.Copy)
}
func (*postContent) extent() string { return "" }

func (c *postContent) parts() []crow.Item {
	return []crow.Item{{
		Kind: postType, ID: 1, Facts: []string{crow.Fact("author", c.Author), crow.Fact("tags", c.Tags)},
		Body: c.Title + "\n" + c.Content, Notes: []string{crow.Fact("excerpt", c.Excerpt)},
	}}
}

func (c *postContent) adopt(ctx context.Context, env *crow.Env, tx crow.Tx, _ crow.ID, sender string) (crow.ID, error) {
	if err := mayUse(ctx, "blog/create_post"); err != nil {
		return 0, err
	}
	return posts.StoreOf(env).Adopt(ctx, tx, c.Copy, sender)
}
