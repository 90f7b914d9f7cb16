// Package prose turns a post's Markdown into HTML that is safe in any page.
//
// It reads GitHub's Markdown, with a line break for each newline, and also
// footnotes, $maths$, [@12] for a citation and storage:KEY for a stored file.
//
//	body, err := prose.Render(ctx, env, post.Content, nil)
package prose

import (
	"context"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/prose/highlight"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

const mediaRoot = "/blog/media/"

// Render returns a post as HTML, followed by the references that it cites.
// media gives the address of a stored file, and nil means [MediaPath]. An image
// on another host becomes a link. A text too tangled to read in bounded time
// is a [crow.Invalid] error.
func Render(ctx context.Context, env *crow.Env, md string, media func(key string) string) (template.HTML, error) {
	if media == nil {
		media = MediaPath
	}
	return render(ctx, env, md, policy(media))
}

// Preview is [Render] for a page that has ids of its own, which no id in the post will equal.
func Preview(ctx context.Context, env *crow.Env, md string, media func(key string) string) (template.HTML, error) {
	p := policy(media)
	p.IDPrefix = "post:"
	return render(ctx, env, md, p)
}

func render(ctx context.Context, env *crow.Env, md string, p safehtml.Policy) (template.HTML, error) {
	doc, err := parse(md)
	if err != nil {
		return "", err
	}
	references, err := doc.cite(ctx, env)
	if err != nil {
		return "", err
	}
	body, err := doc.html(p)
	return template.HTML(accessible(body) + p.Clean(referencesHTML(references))), err //nolint:gosec // both parts are cleaned
}

// accessible lets a keyboard reach what scrolls sideways, and names the boxes of
// tasks. In cleaned HTML, a "<" can only start a tag.
func accessible(body string) string {
	return strings.NewReplacer(
		"<pre", `<pre tabindex="0"`, "<table", `<table tabindex="0"`, "<input", `<input aria-label="Done"`,
		`<math display="block"`, `<math display="block" tabindex="0"`,
	).Replace(body)
}

// MediaPath returns the path of a stored file on the public site.
func MediaPath(key string) string { return (&url.URL{Path: mediaRoot + key}).EscapedPath() }

// Keys returns, once each, the keys of the stored files that a post shows or
// links to, by storage:KEY or by [MediaPath]. A mention in code or text is not one.
func Keys(md string) (keys []string) {
	doc, err := parse(md)
	if err != nil {
		return nil
	}
	seen := map[string]bool{}
	_, _ = doc.html(policy(func(key string) string { // what cannot be rendered has no files
		if !seen[key] {
			seen[key], keys = true, append(keys, key)
		}
		return MediaPath(key)
	}))
	return keys
}

func policy(media func(key string) string) safehtml.Policy {
	return safehtml.Policy{
		IDs: true, ShowUnknown: true, Class: ownClass,
		Resolve: func(address *url.URL) (string, bool) {
			key := keyOf(address)
			if key == "" {
				return address.String(), safehtml.Local(address)
			} else if address.Fragment != "" {
				return media(key) + "#" + address.EscapedFragment(), true
			}
			return media(key), true
		},
	}
}

// keyOf returns the key of the stored file that an address names, or "".
func keyOf(address *url.URL) string {
	if address.Scheme == "storage" {
		key, _ := url.PathUnescape(address.Opaque) // a broken escape names nothing
		return key
	} else if key, found := strings.CutPrefix(address.Path, mediaRoot); found && safehtml.Local(address) {
		return key
	}
	return ""
}

// ownClass keeps a post from dressing up as a part of the page around it.
func ownClass(name string) bool {
	return slices.ContainsFunc([]string{highlight.ClassPrefix, "tex-", "language-", "footnote"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	}) || slices.Contains([]string{"highlight", "anchor", "citation", "references"}, name)
}
