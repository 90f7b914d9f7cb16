package site

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// sitemapLength is how many posts one sitemap lists. The format allows more, but each is made on request.
const sitemapLength = 1000

const sitemapSpace = "http://www.sitemaps.org/schemas/sitemap/0.9"

type sitemapEntry struct {
	URL     string `xml:"loc"`
	Changed string `xml:"lastmod,omitempty"`
}

// sitemap lists the front page and the posts or, if they are too many, the numbered sitemaps that do.
func (v visit) sitemap() (*document, error) {
	total, err := v.posts.Count(v.ctx, posts.Query{})
	if err != nil {
		return nil, err
	}
	number, pages := v.pageNumber(), pagesFor(total, sitemapLength)
	if number > pages {
		return nil, errNoPage
	} else if pages > 1 && v.query.Get("page") == "" {
		return v.sitemapIndex(pages)
	}
	cards, changed, err := v.newest(posts.Query{Limit: sitemapLength, Offset: (number - 1) * sitemapLength})
	if err != nil {
		return nil, err
	}
	var entries []sitemapEntry
	if number == 1 {
		entries = append(entries, sitemapEntry{v.origin + "/blog", crow.FactIf(total > 0, changed.Format(time.DateOnly))})
	}
	for _, c := range cards {
		entries = append(entries, sitemapEntry{v.origin + c.Path(), c.changed().Format(time.DateOnly)})
	}
	return xmlDocument("application/xml", struct {
		XMLName xml.Name
		Entries []sitemapEntry `xml:"url"`
	}{xml.Name{Space: sitemapSpace, Local: "urlset"}, entries})
}

func (v visit) sitemapIndex(pages int) (*document, error) {
	entries := make([]sitemapEntry, pages)
	for i := range entries {
		entries[i].URL = fmt.Sprint(v.origin, v.path, "?page=", i+1)
	}
	return xmlDocument("application/xml", struct {
		XMLName xml.Name
		Entries []sitemapEntry `xml:"sitemap"`
	}{xml.Name{Space: sitemapSpace, Local: "sitemapindex"}, entries})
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
