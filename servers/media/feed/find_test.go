package feed_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/feed"
)

// A web holds the body at each address.
type web map[string]string

func (web) RoundTrip(*http.Request) (*http.Response, error) { return nil, http.ErrNotSupported }

func (w web) Get(_ context.Context, req crow.WebRequest) (crow.WebResponse, error) {
	body, ok := w[req.URL]
	if !ok {
		return crow.WebResponse{URL: req.URL, Status: http.StatusNotFound}, nil
	}
	return crow.WebResponse{URL: req.URL, Status: http.StatusOK, Body: []byte(body)}, nil
}

const (
	channel     = "UCabcdefghijklmnopqrs_-1"
	channelFeed = "https://www.youtube.com/feeds/videos.xml?channel_id=" + channel
)

var sites = web{
	"https://a.example/rss": rss("<title>x</title>"),
	"https://a.example": `<html><link rel=alternate type=application/json href=/wp-json/1><link rel=alternate type="application/rss+xml" href="rss">
		<link rel=alternate type="application/atom+xml" href="/comments">`,
	"https://a.example/about.html":     "<html>About",
	"https://b.example/blog/":          "<html>Blog",
	"https://b.example/blog/index.xml": atom(""),
	"https://b.example/feed":           atom(""),
	"https://c.example":                "<html><title>Shop</title>",
	"https://d.example":                `<html><link rel=alternate type="application/rss+xml" href="/gone">`,
	"https://www.youtube.com/@eels":    `<html><a href="/channel/UC0000000000000000000000"></a><link rel="canonical" href="https://www.youtube.com/channel/` + channel + `">`,
	"https://youtu.be/film":            `<html><script>{"externalChannelId":"` + channel + `"}</script>`,
	channelFeed:                        atom(""),
}

func TestFind(t *testing.T) {
	for typed, want := range map[string]string{
		" feed://a.example/rss ":       "https://a.example/rss [] rss",
		"a.example":                    "https://a.example/rss [https://a.example/comments] rss",
		"https://a.example/about.html": "https://a.example/rss []",
		"b.example/blog/":              "https://b.example/blog/index.xml []",
		"www.youtube.com/@eels":        channelFeed + " [] youtube",
		"c.example":                    `web page "Shop", not a feed, and the site has none`,
		"d.example":                    `names the feed "https://d.example/gone", but the server answered 404`,
		"e.example":                    "404 Not Found",
	} {
		found, err := feed.Find(t.Context(), sites, typed, now)
		if got := fmt.Sprintln(found.Address, found.Others, found.Kind, err); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", typed, got)
		}
	}
}

func TestYouTubeURL(t *testing.T) {
	for typed, want := range map[string]string{
		channel: channelFeed, "@eels": channelFeed, "eels": channelFeed, channelFeed: channelFeed, "youtu.be/film": channelFeed,
		"https://m.youtube.com/channel/" + channel + "/videos": channelFeed,
		"youtube.com/playlist?list=PL1":                        "videos.xml?playlist_id=PL1",
		"@nobody":                                              "found no YouTube channel",
		"https://a.example/@eels":                              "is not a YouTube channel",
	} {
		if got := fmt.Sprint(feed.YouTubeURL(t.Context(), sites, typed)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", typed, got)
		}
	}
}

func TestNewsURLKeepsTheQueryAsText(t *testing.T) {
	if got := feed.NewsURL("R&D #1"); got != "https://news.google.com/rss/search?q=R%26D+%231&hl=en-US&gl=US&ceid=US:en" {
		t.Error(got)
	}
}

func TestReadArticleKeepsStructure(t *testing.T) {
	for page, want := range map[string]string{
		`<html><title>Pond</title><style>p{}</style><nav>Menu</nav><h1>Eels</h1><h2>Where</h2><script>x()</script>` +
			`<p onclick="x()">They &lt;b&gt;swim <a href="map">far</a>.<img src="/e.png" alt="Eel"></p>`: `<h2>Where</h2><p>They &lt;b&gt;swim <a href="https://a.example/news/map">far</a>.<a href="https://a.example/e.png">[Image: Eel]</a></p>`,
		"<html><p>Ad</p><main><h1>Carp</h1><ul><li>They stay in the pond</li></ul></main>": "<h1>Carp</h1><ul><li>They stay in the pond</li></ul>",
		"Eels\n\nWhere\n\nThey <b>swim far.":                                               "<p>Eels</p><p>Where</p><p>They &lt;b&gt;swim far.</p>",
	} {
		got, err := feed.ReadArticle(t.Context(), web{"https://a.example/news/story": page}, "https://a.example/news/story", "Eels")
		if err != nil || got.HTML != want || !strings.Contains(got.Text, "They") {
			t.Errorf("%s\ngives %#v, %v", page, got, err)
		}
	}
}
