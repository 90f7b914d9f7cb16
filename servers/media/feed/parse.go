package feed

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/mmcdole/gofeed"
	jsonfeed "github.com/mmcdole/gofeed/json"
)

// MaxItems is how many of a feed's newest items are read.
const MaxItems = 1000

// Parse reads an answer as a feed. It resolves relative links against res.URL,
// and takes a Status of zero for success. The error is [crow.Unavailable] for
// an error status, and [crow.Invalid] for a body that is no feed. It says why
// without naming the address.
func Parse(res crow.WebResponse, now time.Time) (Feed, error) {
	raw, err := parseRaw(res)
	if err != nil {
		return Feed{}, err
	}
	home, err := url.Parse(res.URL)
	if err != nil {
		return Feed{}, crow.Errorf(crow.Invalid, "%.100q is not a URL", res.URL)
	}
	f := Feed{
		URL: res.URL, Title: cmp.Or(line(raw.Title, maxTitle), home.Hostname(), untitled), SiteURL: absolute(home, raw.Link),
	}
	// Relative links mean the site's pages, even when a feed service hosts the feed.
	base := home
	if site, err := url.Parse(f.SiteURL); err == nil && site.Host != "" && site.Host != home.Host {
		base = site
	}
	for _, e := range newest(raw, now) {
		if item, ok := e.item(base); ok {
			f.Items = append(f.Items, item)
		}
	}
	f.Kind = kindOf(home, f.Items)
	return f, nil
}

func parseRaw(res crow.WebResponse) (*gofeed.Feed, error) {
	if err := statusError(res); err != nil {
		return nil, err
	}
	text, err := decode(res.Body, res.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return nil, crow.Errorf(crow.Invalid, "the answer is empty, not a feed")
	}
	if text[0] != '{' {
		if err := checkNesting(text); err != nil {
			return nil, err
		}
	}
	parser := gofeed.NewParser()
	parser.KeepOriginalFeed, parser.JSONTranslator = true, withoutNulls{}
	parser.RSSTranslator = &gofeed.DefaultRSSTranslator{DisableContentImageScan: true}
	raw, err := parser.Parse(bytes.NewReader(text))
	switch {
	case errors.Is(err, gofeed.ErrFeedTypeNotDetected):
		return nil, notAFeed(text)
	case err != nil:
		return nil, crow.Errorf(crow.Invalid, "the feed is malformed or cut short: %.200s", err.Error())
	}
	if j, ok := raw.OriginalFeed().(*jsonfeed.Feed); ok && j.Items == nil && !strings.Contains(j.Version, "jsonfeed.org") {
		return nil, crow.Errorf(crow.Invalid, "the answer is JSON, but not a JSON Feed: %.80q", text)
	}
	return raw, nil
}

// withoutNulls drops the null items and authors of a JSON Feed, on which gofeed's translator panics.
type withoutNulls struct{}

func (withoutNulls) Translate(parsed any) (*gofeed.Feed, error) {
	if j, ok := parsed.(*jsonfeed.Feed); ok {
		j.Items, j.Authors = present(j.Items), present(j.Authors)
		for _, item := range j.Items {
			item.Authors = present(item.Authors)
		}
	}
	return new(gofeed.DefaultJSONTranslator).Translate(parsed)
}

func present[T any](all []*T) []*T {
	return slices.DeleteFunc(all, func(one *T) bool { return one == nil })
}

func statusError(res crow.WebResponse) error {
	if res.Status < http.StatusMultipleChoices {
		return nil
	}
	return crow.Errorf(crow.Unavailable, "the server answered %d %s", res.Status, http.StatusText(res.Status))
}

func notAFeed(text []byte) error {
	if !strings.HasPrefix(http.DetectContentType(text), "text/html") {
		return crow.Errorf(crow.Invalid, "the answer is not an RSS, Atom or JSON feed; it starts %.60q", text)
	}
	for tag, tokens := range tags(text) {
		if tag.Data == "title" {
			tokens.Next()
			return crow.Errorf(crow.Invalid, "the answer is the web page %.80q, not a feed", clipped(string(tokens.Text()), maxTitle))
		}
	}
	return crow.Errorf(crow.Invalid, "the answer is a web page, not a feed")
}

// newest returns the entries worth reading, each with its date and identity.
func newest(raw *gofeed.Feed, now time.Time) []entry {
	entries := make([]entry, len(raw.Items))
	j, _ := raw.OriginalFeed().(*jsonfeed.Feed)
	for i, item := range raw.Items {
		entries[i] = entry{Item: item, published: date(item, now)}
		if j != nil {
			entries[i].json = j.Items[i]
		}
		if len(item.Authors) == 0 {
			item.Authors = raw.Authors
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.published.Compare(a.published) })
	entries = identify(entries)
	return entries[:min(len(entries), MaxItems)]
}

// date takes the first days of 1970, and anything before, for a program's way to say that it has no date.
func date(item *gofeed.Item, now time.Time) time.Time {
	if item.PublishedParsed == nil { // gofeed reads no date that has other spaces than plain ones
		if t, err := mail.ParseDate(clipped(item.Published, maxName)); err == nil {
			item.PublishedParsed = &t
		}
	}
	for _, t := range []*time.Time{item.PublishedParsed, item.UpdatedParsed} {
		switch {
		case t == nil || t.Unix() < 2*24*60*60:
		case t.After(now):
			return now.UTC()
		default:
			return t.UTC()
		}
	}
	return time.Time{}
}

func kindOf(home *url.URL, items []Item) Kind {
	episodes := 0
	for _, item := range items {
		if item.Enclosure.URL != "" {
			episodes++
		}
	}
	switch {
	case isYouTube(home):
		return YouTube
	case home.Hostname() == newsHost:
		return News
	case 2*episodes > len(items):
		return Podcast
	}
	return RSS
}
