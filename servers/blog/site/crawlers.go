package site

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"time"

	"github.com/crow-mcp/crow/servers/blog/posts"
)

// sitemapLength is the most addresses that the format allows in one file.
const sitemapLength = 50_000

func (v visit) sitemap() (*document, error) {
	type address struct {
		URL     string `xml:"loc"`
		Changed string `xml:"lastmod,omitempty"`
	}
	cards, changed, err := v.newest(posts.Query{Limit: sitemapLength - 1})
	if err != nil {
		return nil, err
	}
	addresses := []address{{URL: v.origin + "/blog"}}
	if len(cards) > 0 {
		addresses[0].Changed = changed.Format(time.DateOnly)
	}
	for _, c := range cards {
		addresses = append(addresses, address{v.origin + c.Path(), c.changed().Format(time.DateOnly)})
	}
	return xmlDocument("application/xml", struct {
		XMLName   xml.Name  `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 urlset"`
		Addresses []address `xml:"url"`
	}{Addresses: addresses})
}

func (v visit) robots() (*document, error) {
	return newDocument("text/plain; charset=utf-8",
		[]byte("User-agent: *\nAllow: /blog\nDisallow: /\n\nSitemap: "+v.origin+"/blog/sitemap.xml\n")), nil
}

func jsonDocument(status int, fields map[string]any) (*document, error) {
	body, err := json.Marshal(fields)
	doc := newDocument("application/json", body)
	doc.status = status
	return doc, err
}

// discover tells another Crow where the feeds are.
func (v visit) discover() (*document, error) {
	count, err := v.posts.Count(v.ctx, posts.Query{})
	if err != nil {
		return nil, err
	}
	return jsonDocument(http.StatusOK, map[string]any{
		"crow_blog": true, "title": v.settings.Title, "post_count": count,
		"rss_url": v.origin + "/blog/feed.xml", "atom_url": v.origin + "/blog/feed.atom",
	})
}

// registry describes the blog to directories, if its owner wants it listed.
func (v visit) registry() (*document, error) {
	if !v.settings.Listed {
		return jsonDocument(http.StatusNotFound, map[string]any{"error": "not_listed"})
	}
	newest, err := v.posts.List(v.ctx, posts.Query{Limit: 1})
	if err != nil {
		return nil, err
	}
	var last any
	if len(newest.Items) > 0 {
		last = newest.Items[0].PublishedAt.In(time.UTC).Format(time.DateTime)
	}
	return jsonDocument(http.StatusOK, map[string]any{
		"title": v.settings.Title, "tagline": v.settings.Tagline, "author": v.settings.Author,
		"url": v.origin + "/blog", "post_count": newest.Total, "last_published": last,
	})
}
