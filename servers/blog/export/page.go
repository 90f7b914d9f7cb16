package export

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// shared is the front matter that both generators read. Its texts are kept to
// one line, since a line of dashes would end it.
type shared struct {
	Title       string    `yaml:"title"`
	Date        time.Time `yaml:"date"`
	Slug        string    `yaml:"slug"`
	Tags        []string  `yaml:"tags,omitempty"`
	Author      string    `yaml:"author,omitempty"`
	Description string    `yaml:"description,omitempty"`
}

// A page is a post as a generator needs it.
type page struct {
	shared
	stem, address, cover string
	// aliases are the addresses that lead to it.
	aliases []string
	// headers are those of an episode.
	headers posts.Headers
}

func (s site) post(ctx context.Context, p posts.Post, settings posts.Settings) error {
	pg := page{stem: stem(p), shared: shared{
		Title: crow.OneLine(p.Title), Date: p.PublishedAt.In(s.Now().Location()).Truncate(time.Second), Slug: p.Slug,
		Tags: crow.Map(p.Tags.List(), crow.OneLine), Author: crow.OneLine(cmp.Or(p.Author, settings.Author)), Description: crow.OneLine(p.Excerpt),
	}}
	var err error
	if pg.address, err = url.PathUnescape(p.Path() + "/"); err != nil {
		return err
	}
	if pg.aliases, err = s.aliases(ctx, p, pg.address); err != nil {
		return err
	}
	if p.CoverKey != "" {
		pg.cover = prose.MediaPath(p.CoverKey)
	}
	var md string
	pg.headers, md = markdown(p)
	body, err := s.body(ctx, p.Slug, md)
	if err != nil {
		return fmt.Errorf("post #%d: %w", p.ID, err)
	}
	name, front := s.page(pg)
	return s.yaml(name, "---\n", front, "---\n\n"+body+"\n")
}

// stem names a post's file. Hugo gives "index" a meaning, and Windows some other names.
func stem(p posts.Post) string {
	const longest = 200
	if p.Slug == "index" || len(p.Slug) > longest || !filepath.IsLocal(p.Slug) {
		return fmt.Sprint("post_", p.ID)
	}
	return p.Slug
}

// aliases returns the other addresses at which the site leads to a post.
func (s site) aliases(ctx context.Context, p posts.Post, address string) (aliases []string, err error) {
	slugs, err := crow.All[string](ctx, s.DB, "SELECT value FROM blog_public_posts p, json_each(p.slugs) WHERE p.id = ?", p.ID)
	if err != nil {
		return nil, err
	}
	for _, slug := range slugs {
		if slug != p.Slug { // another post may have taken it since
			if holder, err := posts.PublicOf(s.Env).BySlug(ctx, slug); err != nil {
				return nil, err
			} else if holder.ID != p.ID {
				continue
			}
		}
		own := strings.TrimSuffix(address, p.Slug+"/") + slug + "/"
		if own != address {
			aliases = append(aliases, own)
		}
		if p.IsSong() {
			aliases = append(aliases, "/blog/"+slug+"/")
		}
	}
	return aliases, nil
}

// markdown returns what a post shows: a player for its audio, and its text or chart.
func markdown(p posts.Post) (posts.Headers, string) {
	headers, body := p.Headers()
	audio := headers.Get("audio")
	for name, value := range headers {
		if key, stored := posts.StorageKey(value); stored && (name == "audio" || name == "artwork") {
			headers[name] = prose.MediaPath(key)
		}
	}
	if p.IsSong() {
		fence := "```"
		for strings.Contains(body, fence) {
			fence += fence
		}
		audio, body = chordpro.ReadMeta(p.Content).Audio, fence+"\n"+strings.TrimRight(body, "\n")+"\n"+fence
	}
	if audio != "" {
		body = `<p><audio controls src="` + html.EscapeString(audio) + "\"></audio></p>\n\n" + body
	}
	return headers, body
}

func (s site) body(ctx context.Context, slug, md string) (string, error) {
	portable, ok, err := prose.Portable(ctx, s.Env, md)
	if err != nil {
		return "", err
	}
	if body, inert := s.inert(portable); ok && inert {
		return body, nil
	}
	s.report.AsHTML = append(s.report.AsHTML, slug)
	return prose.HTMLBlock(ctx, s.Env, md)
}
