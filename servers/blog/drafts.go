package blog

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// Drafts lets another server make a post of one of its items, and bring that
// post up to date. It never publishes.
type Drafts struct{ s server }

// DraftsOf returns the drafts of a Crow. It does no I/O.
func DraftsOf(env *crow.Env) Drafts { return Drafts{server{env, posts.StoreOf(env)}} }

// A Draft is what a post is made from.
type Draft struct {
	// Origin names the item for good, such as "case_study:UUID". It has one post at most.
	Origin         string
	Title, Content string
	Tags           crow.Tags
}

// A Made is the post that was made from an item. Its ID is zero if there is none.
type Made struct {
	ID   crow.ID
	Slug string
	// Edited says that its title or text was changed in the blog since.
	Edited bool
	// Audience is "" while the owner alone can read it, and otherwise says who can.
	Audience string
	// Act takes back what the method that returned it did.
	Act crow.Act
}

func made(p posts.Post, act crow.Act) Made {
	return Made{p.ID, p.Slug, p.ID != 0 && p.OriginDigest != digest(p), crow.FactIf(p.Reach() > 0, audience(p)), act}
}

// digest ignores white space, which the store and the editor tidy.
func digest(p posts.Post) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, strings.Fields(p.Title), strings.Fields(p.Content))))
}

// Allow returns a [crow.Unavailable] error if this Crow has no blog, and a
// [crow.Denied] one unless the caller may write posts. Every method checks it.
func (d Drafts) Allow(ctx context.Context) error {
	if !slices.ContainsFunc(d.s.Search.Collections(), func(c crow.Collection) bool { return c.Table == posts.Table }) {
		return crow.Errorf(crow.Unavailable, "this Crow was built without the blog server")
	}
	if c := crow.CallerOf(ctx); c.Contact != 0 || !c.Reaches(0) || !c.Granted("blog/create_post") || !c.Granted("blog/edit_post") {
		return crow.Errorf(crow.Denied, "this caller may not write to the blog")
	}
	return nil
}

// Find returns the post that was made from origin.
func (d Drafts) Find(ctx context.Context, origin string) (Made, error) {
	if err := d.Allow(ctx); err != nil {
		return Made{}, err
	}
	p, err := d.s.store.ByOrigin(ctx, origin)
	return made(p, crow.Act{}), err
}

// Create makes a draft that is public once it is published. The error is
// [crow.Conflict] if the origin has a post already.
func (d Drafts) Create(ctx context.Context, draft Draft) (Made, error) {
	if err := d.check(ctx, draft); err != nil {
		return Made{}, err
	}
	p := posts.Post{Origin: draft.Origin, Title: draft.Title, Content: draft.Content, Tags: draft.Tags, Visibility: posts.Everyone}
	p.OriginDigest = digest(p)
	p, err := d.s.store.Create(ctx, p)
	return made(p, crow.Act{Added: crow.Ref{Kind: posts.Kind, ID: p.ID}}), err
}

// Overwrite replaces the title and text of a post, and the slug if the title
// differs. If the post is Edited or has an Audience, ask the user first.
func (d Drafts) Overwrite(ctx context.Context, id crow.ID, draft Draft) (Made, error) {
	if err := d.check(ctx, draft); err != nil {
		return Made{}, err
	}
	p, change, err := d.s.store.Edit(ctx, id, "Overwrote", func(p *posts.Post) error {
		if !p.OwnExcerpt() {
			p.Excerpt = ""
		}
		if posts.Slugify(p.Title) != posts.Slugify(draft.Title) {
			p.Slug = ""
		}
		p.Title, p.Content = draft.Title, draft.Content
		p.OriginDigest = digest(*p)
		return nil
	})
	return made(p, crow.Act{Change: change}), err
}

// SwapFiles has a post show other stored files, given in pairs of old and new
// key, and leaves the rest of it alone. If it has an Audience, ask the user first.
func (d Drafts) SwapFiles(ctx context.Context, id crow.ID, oldNew ...string) (Made, error) {
	if err := d.Allow(ctx); err != nil {
		return Made{}, err
	}
	swap := strings.NewReplacer(oldNew...)
	p, change, err := d.s.store.Edit(ctx, id, "Swapped files in", func(p *posts.Post) error {
		untouched := p.OriginDigest == digest(*p)
		p.Content, p.CoverKey = swap.Replace(p.Content), swap.Replace(p.CoverKey)
		if untouched {
			p.OriginDigest = digest(*p)
		}
		return nil
	})
	return made(p, crow.Act{Change: change}), err
}

func (d Drafts) check(ctx context.Context, draft Draft) error {
	if err := d.Allow(ctx); err != nil {
		return err
	}
	if length := utf8.RuneCountInString(draft.Content); length > maxContent {
		return crow.Errorf(crow.Invalid, "the post would have %d characters, and a post holds %d; split it in parts", length, maxContent)
	}
	return prose.MayCite(ctx, d.s.Env, draft.Content)
}
