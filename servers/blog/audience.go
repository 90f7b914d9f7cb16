package blog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// reach orders posts by how many people may read them. Zero is the owner alone.
func reach(p posts.Post) int {
	if p.Status != posts.Published {
		return 0
	}
	return slices.Index([]string{posts.Peers, posts.Everyone}, p.Visibility) + 1
}

// audience says who may read the post once it is published.
func audience(p posts.Post) string {
	switch p.Visibility {
	case posts.Everyone:
		return fmt.Sprintf("It is public: anyone who can reach the blog can read it, with no sign-in, at %s and in the feeds.", readablePath(p))
	case posts.Peers:
		return "It is for peers, not public: only you and the contacts that you share it with can read it, and it is not on the site."
	}
	return "It is private, not public: only you can read it, and it is not on the site."
}

// readablePath is [posts.Post.Path] with the slug in its own script.
func readablePath(p posts.Post) string {
	path := p.Path()
	return path[:strings.LastIndex(path, "/")+1] + p.Slug
}

// newlyShown names, a line for each kind, the stored files and cited sources
// that p gives its readers and was did not.
func newlyShown(was, p posts.Post) (text string) {
	if keys := p.FilesBeyond(was); len(keys) > 0 {
		text += "\nIts readers can also open these stored files: " + strings.Join(crow.Map(keys, func(key string) string { return fmt.Sprintf("%q", key) }), ", ") + "."
	}
	known := prose.Cited(was.Content)
	if ids := slices.DeleteFunc(prose.Cited(p.Content), func(id crow.ID) bool { return slices.Contains(known, id) }); len(ids) > 0 {
		text += "\nIts readers also see the references of these project sources: " + strings.Join(crow.Map(ids, func(id crow.ID) string { return fmt.Sprint("#", id) }), ", ") + "."
	}
	return text
}

// mayShow refuses to let a caller who may not publish write what others read.
func mayShow(ctx context.Context, p posts.Post) error {
	if reach(p) > 0 && !crow.CallerOf(ctx).Granted("blog/publish_post") {
		return crow.Errorf(crow.Denied, "post #%d is published, so changing it takes blog/publish_post, which this caller may not use", p.ID)
	}
	return nil
}

// visible keeps a search on a contact's behalf to what anyone may read.
func visible(ctx context.Context) (crow.Filter, error) {
	if crow.CallerOf(ctx).Contact == 0 {
		return crow.Filter{}, nil
	}
	return crow.Filter{}.And("id IN (SELECT id FROM blog_public_posts)"), nil
}
