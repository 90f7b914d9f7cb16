package site_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

func TestPost(t *testing.T) {
	r := start(t)
	r.set(args{"title": "Rookery", "author": "Ines"})
	cover := r.upload("nest.gif", gif, 0)
	r.put(posts.Post{Title: "Twigs", Content: "They are **heavy**.", Tags: "C#, a/b", CoverKey: cover})
	r.Want(r.page("/blog/twigs"), "<title>Twigs · Rookery</title>", "<strong>heavy</strong>", "Ines", "10 March 2027",
		`property="og:url" content="`+origin+`/blog/twigs"`, `property="og:type" content="article"`,
		`property="og:image" content="`+origin+"/blog/media/"+cover, `property="og:description" content="They are heavy."`,
		`href="/blog/tag/C%23"`, `href="/blog/tag/a%2Fb"`)
	r.Want(r.page("/blog/tag/c%23"), "Twigs")
	r.Want(r.page("/blog/tag/a%2Fb"), "Twigs")
	r.Want(r.page("/blog/tag/c"), "empty-state")
	r.Want(r.get("/blog/twigs").header.Get("Content-Security-Policy"), "default-src 'none'")
}

func TestRedirects(t *testing.T) {
	r := start(t)
	p := r.put(posts.Post{Title: "First"})
	r.edit(p.ID, func(p *posts.Post) { p.Slug = "ворон" })
	r.put(posts.Post{Title: "Ridge", Content: chart, Tags: posts.SongTag})
	const now = "/blog/%D0%B2%D0%BE%D1%80%D0%BE%D0%BD"
	r.page(now)
	r.redirects("/blog/first", now)
	r.redirects("/blog/songbook/first", now)
	r.redirects("/blog/ridge?key=A", "/blog/songbook/ridge?key=A")
	r.redirects("/blog/ridge", "/blog/songbook/ridge")
	r.redirects("/blog/songbook/RIDGE", "/blog/songbook/ridge")
	r.redirects("/blog/?page=2", "/blog?page=2")
	r.redirects("/blog/tag/x/", "/blog/tag/x")
}

func TestIndex(t *testing.T) {
	r := start(t)
	r.Want(r.page("/blog"), "empty-state")
	for i := 1; i <= 11; i++ {
		r.put(posts.Post{Title: fmt.Sprintf("Day %02d", i)})
	}
	first := r.page("/blog")
	r.Want(first, "Day 11", "Day 02", `href="/blog?page=2" rel="next"`)
	r.WantNo(first, "Day 01", `rel="prev"`)
	r.Want(r.page("/blog?page=2"), "Day 01", `href="/blog" rel="prev"`, "Page 2 of 2")
	for _, odd := range []string{"0", "-3", "two"} {
		r.Want(r.page("/blog?page="+odd), "Day 11")
	}
	r.expect(http.StatusNotFound, "/blog?page=3")
	r.expect(http.StatusNotFound, "/blog?page=99999999999999999999999")

	r.put(posts.Post{Title: "Ridge", Content: chart, Tags: posts.SongTag})
	r.Want(r.page("/blog"), "Ridge")
	r.set(args{"songbook_on_index": false})
	r.WantNo(r.page("/blog"), "Ridge")
}

func TestThemes(t *testing.T) {
	r := start(t)
	r.put(posts.Post{Title: "Ridge", Content: chart, Tags: posts.SongTag})
	r.Want(r.page("/blog"), `data-theme="dark"`, `class="theme-dark theme-serif"`)
	r.set(args{"theme_blog_mode": "light", "theme_serif": false})
	const custom = "a { color: red } </style><script>alert(1)</script>"
	r.Call("blog_customize_theme", args{"css": custom})
	index := r.page("/blog")
	r.Want(index, `data-theme="light"`, `class="theme-light"`)
	r.WantNo(index, "color: red")
	if builtIn := strings.Index(index, "site.css"); builtIn < 0 || strings.Index(index, "custom.css") < builtIn {
		t.Error("the custom sheet does not follow the built-in one")
	}
	if got := r.get("/blog/assets/custom.css"); got.body != custom || !strings.HasPrefix(got.header.Get("Content-Type"), "text/css") {
		t.Errorf("the custom sheet is %v", got)
	}
	r.WantNo(r.page("/blog/songbook")+r.page("/blog/songbook/ridge"), "custom.css")
	r.Want(r.page("/blog/assets/site.css"), "--crow-accent-hover", ".post-card")
}

func TestSong(t *testing.T) {
	r := start(t)
	r.expect(http.StatusNotFound, "/blog/songbook")
	audio := r.upload("ridge.mp3", mp3, 0)
	song := r.put(posts.Post{Title: "Ridge", Content: "**Audio:** storage:" + audio + "\n" + chart, Tags: posts.SongTag})
	r.Want(r.page("/blog/songbook"), "/blog/songbook/ridge")
	r.Want(r.page("/blog/songbook/ridge"), "A round", ">D/F#</b>ridge", "G: frets", `<audio controls preload="none" src="/blog/media/`+audio, "?key=Bb")
	r.page("/blog/media/" + audio)
	r.Want(r.page("/blog/songbook/ridge?key=Bb&instrument=piano"), ">F/A</b>ridge", "Key Bb (written in G)", "Bb: keys", "instrument=piano&amp;key=A")
	r.Want(r.page("/blog/songbook/ridge?key=purple"), "shown as it was written", ">D/F#</b>")

	r.put(posts.Post{Title: "Away", Content: "**Audio:** https://radio.example/a.mp3\n[C]שלום [G]עולם", Tags: posts.SongTag})
	away := r.page("/blog/songbook/away")
	r.Want(away, `<a href="https://radio.example/a.mp3"`, `class="line" dir="rtl"`)
	r.WantNo(away, "<audio")

	set := r.Create("create_setlist", args{"name": "Friday", "visibility": "public"})
	r.Want(r.page(setlistPath(set)), "empty-state")
	r.Call("add_to_setlist", args{"setlist_id": set, "post_id": song.ID, "key_override": "A", "notes": "Slowly"})
	r.Want(r.page(setlistPath(set)), "Friday", "Slowly", ">E/G#</b>ridge", "/blog/songbook/ridge?key=A")
	r.expect(http.StatusNotFound, "/blog/songbook/setlist/friday")
}

func TestTextStaysText(t *testing.T) {
	const markup = `"'></title><i data-x>]]>`
	r := start(t)
	r.set(args{"title": markup, "tagline": markup, "author": markup, "podcast_category": markup, "podcast_cover_url": "https://a.example/" + markup})
	r.put(posts.Post{
		Title: markup, Slug: "post", Excerpt: markup, Author: markup, Tags: crow.JoinTags(markup, "podcast"), CoverKey: markup,
		Content: "**Audio:** javascript:alert(1)\n**Duration:** " + markup + "\n\nHello",
	})
	song := r.put(posts.Post{Title: markup, Slug: "song", Tags: posts.SongTag, Content: "{st: " + markup + "}\n{c: " + markup + "}\n[C]" + markup})
	set := r.Create("create_setlist", args{"name": markup, "description": markup, "visibility": "public", "song_ids": []crow.ID{song.ID}})
	for _, path := range []string{
		"/blog", "/blog/post", "/blog/tag/%3Ci%20data-x%3E", "/blog/songbook/song?key=%3Ci%20data-x%3E", setlistPath(set),
		"/blog/feed.xml", "/blog/feed.atom", "/blog/podcast.xml",
	} {
		body := r.page(path)
		r.Want(body, "data-x")
		r.WantNo(body, "<i data-x", "javascript:")
	}
}
