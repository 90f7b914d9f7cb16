package blog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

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
	known := was.Cited()
	if ids := slices.DeleteFunc(p.Cited(), func(id crow.ID) bool { return slices.Contains(known, id) }); len(ids) > 0 {
		text += "\nIts readers also see the references of these project sources: " + strings.Join(crow.Map(ids, func(id crow.ID) string { return fmt.Sprint("#", id) }), ", ") + "."
	}
	return text
}

// visible keeps a search on a contact's behalf to what anyone may read.
func visible(ctx context.Context) (crow.Filter, error) {
	if crow.CallerOf(ctx).Contact == 0 {
		return crow.Filter{}, nil
	}
	return crow.Filter{}.And("id IN (SELECT id FROM blog_public_posts)"), nil
}
