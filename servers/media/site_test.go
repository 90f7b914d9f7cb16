package media_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

// A newsroom is a Crow, and the one loopback site that it may fetch from.
type newsroom struct {
	*crowtest.Crow
	t   testing.TB
	url string

	mu     sync.Mutex
	routes map[string]http.HandlerFunc
	asked  map[string]int
}

func openNewsroom(t testing.TB) *newsroom {
	n := &newsroom{t: t, routes: map[string]http.HandlerFunc{}, asked: map[string]int{}}
	site := httptest.NewServer(n)
	t.Cleanup(site.Close)
	n.url, n.Crow = site.URL, crowFetching(t, site.URL)
	return n
}

func crowFetching(t testing.TB, site string) *crowtest.Crow {
	return crowtest.NewWith(t, map[string]string{"CROW_FETCH_ALLOW": strings.TrimPrefix(site, "http://")}, memory.New, projects.New, media.New)
}

func (n *newsroom) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	n.asked[r.URL.Path]++
	serve := n.routes[r.URL.Path]
	n.mu.Unlock()
	if serve == nil {
		serve = http.NotFound
	}
	serve(w, r)
}

func (n *newsroom) route(path string, serve http.HandlerFunc) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.routes[path] = serve
}

func (n *newsroom) put(path, body string) {
	n.route(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
}

// follow puts a feed on the site and subscribes to it.
func (n *newsroom) follow(path string, items ...string) crow.ID {
	n.t.Helper()
	n.put(path, channelOf(items...))
	return n.Create("media_add_source", crowtest.Args{"url": n.url + path})
}

func (n *newsroom) wantAsked(path string, want int) {
	n.t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.asked[path] != want {
		n.t.Errorf("%s was asked for %d times, want %d", path, n.asked[path], want)
	}
}

// wantTitles checks what the feed lists, given as "a, b".
func (n *newsroom) wantTitles(args crowtest.Args, want string) {
	n.t.Helper()
	var page crow.Page[library.Article]
	n.Data("media_feed", args, &page)
	if got := strings.Join(crow.Map(page.Items, func(a library.Article) string { return a.Title }), ", "); got != want {
		n.t.Errorf("the feed for %v is %q, want %q", args, got, want)
	}
}

func (n *newsroom) mark(id crow.ID, action string) {
	n.t.Helper()
	n.Call("media_article_action", crowtest.Args{"article_id": id, "action": action})
}

func channelOf(items ...string) string {
	return `<rss version="2.0"><channel><title>Harbour Times</title>` + strings.Join(items, "") + `</channel></rss>`
}

// itemOf is an item that is some hours old, with any further elements.
func itemOf(title string, hours int, more ...string) string {
	return fmt.Sprintf(`<item><guid isPermaLink="false">%s</guid><title>%[1]s</title><pubDate>%s</pubDate>%s</item>`,
		title, crowtest.Start.Add(-time.Duration(hours)*time.Hour).Format(time.RFC1123Z), strings.Join(more, ""))
}
