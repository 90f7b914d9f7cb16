package site_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

var mp3 = "ID3\x04\x00\x00\x00\x00\x00\x00" + strings.Repeat("\xff\xfb\x90\x00", 100)

func TestFeedsHaveTheNewestFifty(t *testing.T) {
	r := start(t)
	for i := range 51 {
		r.put(posts.Post{Title: fmt.Sprintf("Day %02d", i), Excerpt: "Short", Content: "The whole text"})
	}
	for _, path := range []string{"/blog/feed.xml", "/blog/feed.atom"} {
		feed := r.page(path)
		r.Want(feed, ">"+origin+"/blog/day-50<", "day-01", ">Short<")
		r.WantNo(feed, "day-00", "The whole text")
	}
	r.Want(r.page("/blog/sitemap.xml"), "<loc>"+origin+"/blog</loc>", "<loc>"+origin+"/blog/day-00</loc>", "<lastmod>2027-03-10</lastmod>")
}

func TestPodcast(t *testing.T) {
	r := start(t)
	r.WantNo(r.page("/blog/podcast.xml"), "<item>")
	r.set(args{"podcast_category": "Science > Nature"})
	audio := r.upload("one.mp3", mp3, 0)
	r.put(posts.Post{Title: "One", Tags: "Podcast", Content: "**Audio:** storage:" + audio + "\n**Episode:** 1\n**Season:** last\n\nShow *notes*"})
	r.put(posts.Post{Title: "Two", Tags: "podcast", Content: "**Audio:** https://cdn.example/two.M4A?a=1&b=2\n\nMore"})
	r.put(posts.Post{Title: "Review", Tags: "podcasts"})
	feed := r.page("/blog/podcast.xml")
	r.Want(feed, fmt.Sprintf(`url="%s/blog/media/%s" length="%d" type="audio/mpeg"`, origin, audio, len(mp3)),
		`url="https://cdn.example/two.M4A?a=1&amp;b=2" length="0" type="audio/x-m4a"`,
		"<itunes:episode>1<", "&lt;em&gt;notes", `text="Science"`, `text="Nature"`, "<itunes:explicit>false<")
	r.WantNo(feed, "Review", "itunes:season", "storage:")
	page := r.page("/blog/one")
	r.Want(page, "<audio", "Episode 1")
	r.WantNo(page, "storage:")

	r.Confirm("delete_file", args{"s3_key": audio})
	r.Advance(2 * time.Second)
	r.WantNo(r.page("/blog/podcast.xml"), audio)
}

func TestWhatCrawlersRead(t *testing.T) {
	r := start(t)
	r.put(posts.Post{Title: "One"})
	r.Want(r.page("/robots.txt"), "Allow: /blog\n", "Sitemap: "+origin+"/blog/sitemap.xml")
	r.Want(r.page("/blog/discover.json"), `"crow_blog":true`, `"post_count":1`, `"rss_url":"`+origin+`/blog/feed.xml"`)
	r.Want(r.expect(http.StatusNotFound, "/blog/registry.json"), `{"error":"not_listed"}`)
	r.set(args{"listed": true})
	r.Want(r.page("/blog/registry.json"), `"last_published":"2027-03-10 12:01:00"`, `"title":"Crow Blog"`)
}

func TestALargeBlogHasAnIndexOfSitemaps(t *testing.T) {
	r := start(t)
	r.must(r.Env.DB.Write(crow.Bulk(t.Context()), func(tx crow.Tx) (err error) {
		for i := int64(1); i <= 1001 && err == nil; i++ {
			_, err = posts.Portable(r.Env).Insert(t.Context(), tx, crow.Record{
				"title": fmt.Sprint("Day ", i), "content": "Rain.", "status": "published", "visibility": "public", "published_at": i,
			})
		}
		return err
	}))
	index := r.page("/blog/sitemap.xml")
	r.Want(index, `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`, "<loc>"+origin+"/blog/sitemap.xml?page=2</loc>")
	r.WantNo(index, "page=3")
	r.Want(r.page("/blog/sitemap.xml?page=1"), "<urlset", "/blog</loc>", "/day-1001<", "/day-2<")
	if last := r.page("/blog/sitemap.xml?page=2"); strings.Count(last, "<loc>") != 1 || !strings.Contains(last, "/day-1<") {
		t.Errorf("the last sitemap is %s", last)
	}
}
