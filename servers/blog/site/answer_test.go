package site_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/servers/blog/posts"
)

func TestConditionalRequests(t *testing.T) {
	r := start(t)
	p := r.put(posts.Post{Title: "Twigs"})
	for _, path := range []string{"/blog/twigs", "/blog/feed.xml"} {
		tag := r.get(path).header.Get("ETag")
		r.set(args{"podcast_owner_email": "me@birds.example" + path})
		r.expect(http.StatusNotModified, path, "If-None-Match", tag)
		r.edit(p.ID, func(p *posts.Post) { p.Title += "!" })
		r.page(path, "If-None-Match", tag)
	}
}

func TestCompression(t *testing.T) {
	r := start(t)
	plain, packed := r.get("/blog", "Accept-Encoding", "br, gzip;q=0"), r.get("/blog", "Accept-Encoding", "br, gzip; q=0.5")
	reader, err := gzip.NewReader(strings.NewReader(packed.body))
	r.must(err)
	unpacked, err := io.ReadAll(reader)
	r.must(err)
	if string(unpacked) != plain.body || plain.header.Get("ETag") == packed.header.Get("ETag") {
		t.Errorf("plain is %v and packed is %v", plain, packed)
	}
}

func TestForwardedHostIsForItsSenderAlone(t *testing.T) {
	r := start(t)
	r.put(posts.Post{Title: "Twigs"})
	for _, path := range []string{"/blog/twigs", "/blog/feed.xml", "/blog/sitemap.xml", "/robots.txt"} {
		forwarded := r.get(path, "X-Forwarded-Host", "Other.example:8443, proxy.example", "X-Forwarded-Proto", "https")
		r.Want(forwarded.body, "https://other.example:8443/blog")
		r.Want(forwarded.header.Get("Cache-Control"), "private")
		for _, host := range []string{"", "other.example/path", "me@other.example", "other.example:port", `other.example"`} {
			body := r.page(path, "X-Forwarded-Host", host)
			r.Want(body, origin+"/blog")
			r.WantNo(body, "other.example")
		}
	}
}

func TestOwnAddressDoesNotNameTheGateway(t *testing.T) {
	r := start(t)
	r.put(posts.Post{Title: "Twigs"})
	r.url = strings.TrimSuffix(r.BlogAddress(), "/blog")
	feed := r.page("/blog/feed.xml")
	r.Want(feed, r.url+"/blog/twigs")
	r.WantNo(feed, origin)
}

func TestLinksFallBackOnLocalhost(t *testing.T) {
	r := startWith(t, nil)
	r.Want(r.page("/robots.txt"), strings.Replace(r.url, "127.0.0.1", "localhost", 1)+"/blog/sitemap.xml")
}

func TestCitedSourceStaysFresh(t *testing.T) {
	r := start(t)
	id := r.Create("add_source", args{"title": "Corvid Minds", "source_type": "book"})
	r.put(posts.Post{Title: "Minds", Content: fmt.Sprintf("So it is said [@%d].", id)})
	r.Want(r.page("/blog/minds"), "Corvid Minds")
	r.Call("update_source", args{"id": id, "title": "Raven Minds"})
	r.Advance(2 * time.Second)
	r.Want(r.page("/blog/minds"), "Raven Minds")
}

// BenchmarkPostPage serves posts of 800 words, out of 5,000, without the network.
func BenchmarkPostPage(b *testing.B) {
	const count = 5000
	r := start(b)
	for i := range count {
		r.put(posts.Post{
			Title: fmt.Sprint("Day ", i), Tags: "birds",
			Content: strings.Repeat("## Morning\n\n"+strings.Repeat("The rooks *left* early and came back late. ", 10)+"\n\n", 10),
		})
	}
	mux := http.NewServeMux()
	for _, route := range r.Server("blog").Routes {
		mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, q *http.Request) { r.must(route.Serve(w, q)) })
	}
	get := func(day int) {
		w, q := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, fmt.Sprint("/blog/day-", day), nil)
		q.Header.Set("Accept-Encoding", "gzip")
		if mux.ServeHTTP(w, q); w.Code != http.StatusOK {
			b.Fatal(w.Code)
		}
	}
	b.Run("after a change", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			if i%count == 0 {
				r.set(args{"title": fmt.Sprint("Edition ", i)})
			}
			get(i % count)
		}
	})
	for day := range count {
		get(day)
	}
	for _, spread := range []int{1, count} {
		b.Run(fmt.Sprint("pages=", spread), func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				get(i % spread)
			}
		})
	}
}
