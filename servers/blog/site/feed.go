package site

import (
	"cmp"
	"encoding/xml"
	"html"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

const (
	feedLength = 50
	atomSpace  = "http://www.w3.org/2005/Atom"
	dcSpace    = "http://purl.org/dc/elements/1.1/"
)

func xmlDocument(mediaType string, root any) (*document, error) {
	body, err := xml.MarshalIndent(root, "", " ")
	return newDocument(mediaType+"; charset=utf-8", append([]byte(xml.Header), body...)), err
}

// newest returns the posts of a query, and when the last of them changed.
func (v visit) newest(q posts.Query) (cards []card, changed time.Time, err error) {
	found, err := v.posts.List(v.ctx, q)
	cards, changed = v.cards(found.Items), time.Unix(0, 0).UTC()
	for _, c := range cards {
		if c.changed().After(changed) {
			changed = c.changed()
		}
	}
	return cards, changed, err
}

type rssFeed struct {
	XMLName xml.Name `xml:"rss"`
	Version string   `xml:"version,attr"`
	Atom    string   `xml:"xmlns:atom,attr"`
	DC      string   `xml:"xmlns:dc,attr"`
	Content string   `xml:"xmlns:content,attr,omitempty"`
	ITunes  string   `xml:"xmlns:itunes,attr,omitempty"`
	Channel any      `xml:"channel"`
}

type rssChannel struct {
	Title       string   `xml:"title"`
	Link        string   `xml:"link"`
	Description string   `xml:"description"`
	Built       string   `xml:"lastBuildDate"`
	Self        atomLink `xml:"atom:link"`
}

type rssItem struct {
	Title string `xml:"title"`
	Link  string `xml:"link"`
	GUID  struct {
		IsLink bool   `xml:"isPermaLink,attr"`
		URL    string `xml:",chardata"`
	} `xml:"guid"`
	Published string `xml:"pubDate"`
	// Description is HTML.
	Description string   `xml:"description"`
	Creator     string   `xml:"dc:creator,omitempty"`
	Categories  []string `xml:"category"`
}

func (v visit) rssChannel(changed time.Time) rssChannel {
	return rssChannel{
		Title: v.settings.Title, Link: v.origin + "/blog", Description: html.EscapeString(cmp.Or(v.settings.Tagline, v.settings.Title)),
		Built: changed.Format(time.RFC1123Z), Self: atomLink{"self", "application/rss+xml", v.origin + v.path},
	}
}

func (v visit) rssItem(c card) rssItem {
	item := rssItem{
		Title: c.Title, Link: v.origin + c.Path(), Published: c.Published.Format(time.RFC1123Z),
		Description: html.EscapeString(c.Excerpt), Creator: c.Author, Categories: c.Tags.List(),
	}
	item.GUID.IsLink, item.GUID.URL = true, v.entryID(c)
	return item
}

// entryID is what readers know a post by: /blog/SLUG, even for a song, so that
// a change of tags does not make it new.
func (v visit) entryID(c card) string { return v.origin + posts.Post{Slug: c.Slug}.Path() }

func (v visit) rss() (*document, error) {
	cards, changed, err := v.newest(posts.Query{Limit: feedLength})
	if err != nil {
		return nil, err
	}
	return xmlDocument("application/rss+xml", rssFeed{Version: "2.0", Atom: atomSpace, DC: dcSpace, Channel: struct {
		rssChannel
		Items []rssItem `xml:"item"`
	}{v.rssChannel(changed), crow.Map(cards, v.rssItem)}})
}

type atomFeed struct {
	XMLName  xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	ID       string      `xml:"id"`
	Title    string      `xml:"title"`
	Subtitle string      `xml:"subtitle,omitempty"`
	Updated  string      `xml:"updated"`
	Author   string      `xml:"author>name"`
	Links    []atomLink  `xml:"link"`
	Entries  []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID         string         `xml:"id"`
	Title      string         `xml:"title"`
	Link       atomLink       `xml:"link"`
	Published  string         `xml:"published"`
	Updated    string         `xml:"updated"`
	Author     string         `xml:"author>name"`
	Summary    string         `xml:"summary"`
	Categories []atomCategory `xml:"category"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
	Href string `xml:"href,attr"`
}

type atomCategory struct {
	Term string `xml:"term,attr"`
}

func (v visit) atom() (*document, error) {
	cards, changed, err := v.newest(posts.Query{Limit: feedLength})
	if err != nil {
		return nil, err
	}
	return xmlDocument("application/atom+xml", atomFeed{
		ID: v.origin + "/blog", Title: v.settings.Title, Subtitle: v.settings.Tagline, Updated: changed.Format(time.RFC3339),
		Author: cmp.Or(v.settings.Author, v.settings.Title),
		Links:  []atomLink{{"alternate", "text/html", v.origin + "/blog"}, {"self", "application/atom+xml", v.origin + v.path}},
		Entries: crow.Map(cards, func(c card) atomEntry {
			return atomEntry{
				ID: v.entryID(c), Title: c.Title, Link: atomLink{"alternate", "text/html", v.origin + c.Path()},
				Published: c.Published.Format(time.RFC3339), Updated: c.changed().Format(time.RFC3339),
				Author: cmp.Or(c.Author, v.settings.Title), Summary: c.Excerpt,
				Categories: crow.Map(c.Tags.List(), func(tag string) atomCategory { return atomCategory{tag} }),
			}
		}),
	})
}
