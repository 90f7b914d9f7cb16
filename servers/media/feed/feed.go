// Package feed reads what publishers put on the web: RSS, Atom and JSON feeds,
// OPML lists of them, and article pages. It keeps no state, and fetches only
// through a [crow.Web].
//
//	res, err := web.Get(ctx, feed.Request(address))
//	...
//	f, err := feed.Parse(res, now)
package feed

import (
	"net/http"
	"time"

	"github.com/crow-mcp/crow"
)

// MaxBytes is the size of the largest feed. Podcasts with long archives come near it.
const MaxBytes = 32 << 20

// A Kind says what a feed carries.
type Kind string

// The kinds of feed. RSS stands for Atom and JSON Feed too.
const (
	RSS     Kind = "rss"
	Podcast Kind = "podcast"
	News    Kind = "google_news"
	YouTube Kind = "youtube"
)

// A Feed is one reading of a feed. Here and in an [Item], text is plain, and
// an address is empty or an absolute http or https URL.
type Feed struct {
	// URL is where the feed came from, after any redirects.
	URL string
	// Title is never empty: it falls back on the host's name.
	Title   string
	SiteURL string
	Kind    Kind
	// Items are newest first; undated ones follow in the feed's order. There are at most [MaxItems].
	Items []Item
}

// An Item is an article, an episode or a video.
type Item struct {
	// ID is short, distinct within the feed, and the same at the next reading.
	ID string
	// Title is one line, and never empty.
	Title  string
	URL    string
	Author string
	// Published is in UTC. It is zero if the feed gives no usable date, and
	// the time of reading if it gives a future one.
	Published time.Time
	// Summary is one line of at most 2,000 characters.
	Summary string
	// HTML is the fullest content in the feed, sanitised: it runs and loads nothing.
	HTML string
	// Text is the same content as plain text.
	Text       string
	Categories []string
	// Enclosure has no URL unless the item comes with sound or film.
	Enclosure Enclosure
}

// An Enclosure is the recording of an episode. What the feed does not say is zero.
type Enclosure struct {
	URL string
	// Type is a media type that starts with audio/ or video/.
	Type     string
	Duration time.Duration
}

// Request asks for a feed. The caller may add to its Header.
func Request(address string) crow.WebRequest {
	const accept = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.5"
	return crow.WebRequest{URL: address, Header: http.Header{"Accept": {accept}}, MaxBytes: MaxBytes}
}
