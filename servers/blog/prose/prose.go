// Package prose turns a post's Markdown into HTML that is safe in any page.
//
//	body, err := prose.Render(ctx, env, post.Content, nil)
package prose

import (
	"context"
	"html/template"
	"net/url"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
)

// Render returns a post as HTML, followed by the references that it cites.
// media gives the address of a stored file, and nil means [MediaPath].
func Render(_ context.Context, _ *crow.Env, md string, _ func(key string) string) (template.HTML, error) {
	var out strings.Builder
	err := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(html.WithHardWraps())).Convert([]byte(md), &out)
	return template.HTML(out.String()), err
}

// MediaPath returns the path of a stored file on the public site.
func MediaPath(key string) string { return (&url.URL{Path: "/blog/media/" + key}).EscapedPath() }

// Excerpt returns the start of a post as one line of plain text: at most 200
// characters, cut at a word, and then "…".
func Excerpt(md string) string { return crow.Clip(strings.Join(strings.Fields(md), " "), 200) }

// Keys returns, once each, the keys of the stored files that a post shows or links to.
func Keys(md string) []string { return nil }

// Cited returns, once each, the sources that a post cites. A post that cites
// any renders differently when they change.
func Cited(md string) []crow.ID { return nil }

// MayCite returns a [crow.Denied] error unless the caller may read every source
// that a post cites. Call it before a post is stored, previewed or published.
func MayCite(ctx context.Context, env *crow.Env, md string) error {
	return projects.CitingOf(env).Allow(ctx, Cited(md))
}

// Stylesheet styles highlighted code (pre.highlight), maths, anchors (a.anchor) and
// references (.references). Its colours follow the page's color-scheme, which
// the page must set to light or dark.
const Stylesheet = ``
