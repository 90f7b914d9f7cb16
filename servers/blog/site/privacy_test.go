package site_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// Whatever is hidden must leave every answer as it was before it existed.
func TestHiddenPostsLeaveNoTrace(t *testing.T) {
	r := start(t)
	r.set(args{"listed": true})
	r.put(posts.Post{Title: "Open", Tags: "birds"})
	file := r.upload("plan.gif", gif, 0)
	set := r.Create("create_setlist", args{"name": "Friday", "visibility": "public"})
	paths := []string{
		"/blog", "/blog?page=2", "/blog/open", "/blog/tag/birds", "/blog/tag/podcast", "/blog/songbook", "/blog/media/" + file,
		"/blog/feed.xml", "/blog/feed.atom", "/blog/podcast.xml", "/blog/sitemap.xml", "/blog/discover.json", "/blog/registry.json",
		setlistPath(set), setlistPath(set + 1), setlistPath(set + 2),
	}
	var hidden []posts.Post
	for _, state := range [][2]string{{"draft", "public"}, {"archived", "public"}, {"published", "private"}, {"published", "peers"}, {"draft", "peers"}} {
		for _, tags := range []crow.Tags{"birds, podcast", "birds, songbook"} {
			slug := fmt.Sprint("hidden-", len(hidden))
			hidden = append(hidden, posts.Post{
				Title: slug, Status: state[0], Visibility: state[1], Tags: tags, CoverKey: file, Content: "**Audio:** storage:" + file + "\n" + chart,
			})
			paths = append(paths, "/blog/"+slug, "/blog/"+slug+"-moved", "/blog/songbook/"+slug, "/blog/songbook/"+slug+"-moved")
		}
	}
	answer := func(path string) string {
		got := r.get(path)
		got.header.Del("Date")
		return fmt.Sprint(got)
	}
	before := crow.Map(paths, answer)

	for _, p := range hidden {
		p = r.edit(r.put(p).ID, func(p *posts.Post) { p.Slug += "-moved" })
		if p.IsSong() {
			r.Call("add_to_setlist", args{"setlist_id": set, "post_id": p.ID, "notes": "Not yet"})
		}
	}
	r.Create("create_setlist", args{"name": "Mine", "visibility": "private"})
	r.Create("create_setlist", args{"name": "Ours", "visibility": "peers"})
	for i, path := range paths {
		if after := answer(path); after != before[i] {
			t.Errorf("%s changed from\n%s\nto\n%s", path, before[i], after)
		}
	}
}

func TestUnpublishingInAnotherProcessHoldsAtOnce(t *testing.T) {
	r := start(t)
	file := r.upload("plan.gif", gif, 0)
	p := r.put(posts.Post{Title: "Regret", Tags: "podcast", Content: "![A plan](storage:" + file + ")"})
	lists := []string{"/blog", "/blog/tag/podcast", "/blog/feed.xml", "/blog/feed.atom", "/blog/podcast.xml", "/blog/sitemap.xml"}
	for _, path := range lists {
		r.Want(r.page(path), "/blog/regret")
	}
	tag := r.get("/blog/regret").header.Get("ETag")
	r.page("/blog/media/" + file)

	r.Another().Call("unpublish_post", args{"id": p.ID})
	for _, path := range lists {
		r.WantNo(r.page(path), "/blog/regret")
	}
	r.expect(http.StatusNotFound, "/blog/regret", "If-None-Match", tag)
	r.expect(http.StatusNotFound, "/blog/media/"+file)
}

func TestMedia(t *testing.T) {
	r := start(t)
	shown, unused, cover := r.upload("a.gif", gif, 0), r.upload("b.gif", gif, 0), r.upload("c.gif", gif, 0)
	r.put(posts.Post{Title: "Pictures", Content: "![A](storage:" + shown + ") ![Gone](storage:gone.gif)"})
	if got := r.get("/blog/media/" + shown); got.body != gif || got.header.Get("Cache-Control") != "private, max-age=86400" {
		t.Errorf("the picture is %v", got)
	}
	r.expect(http.StatusPartialContent, "/blog/media/"+shown, "Range", "bytes=0-2")
	for _, key := range []string{unused, cover, "gone.gif", ""} {
		r.Want(r.expect(http.StatusNotFound, "/blog/media/"+key), "Page not found")
	}
	r.set(args{"podcast_cover_url": "storage:" + cover})
	r.page("/blog/media/" + cover)
}

func TestFileOfADeletedProjectIsWithdrawn(t *testing.T) {
	r := start(t)
	project := r.Create("create_project", args{"name": "Survey"})
	file := r.upload("map.gif", gif, project)
	r.put(posts.Post{Title: "Map", CoverKey: file})
	r.page("/blog/media/" + file)
	r.Want(r.Page("/dashboard/projects").Click("Survey").Click("Settings").Submit("Delete", nil).Submit("Confirm", nil).Text, "Project moved to the trash.")
	r.expect(http.StatusNotFound, "/blog/media/"+file)
}

func TestBackdrop(t *testing.T) {
	r := start(t)
	file := r.upload("dusk.gif", gif, 0)
	_, err := crow.Exec(t.Context(), r.Env.DB, `INSERT INTO backgrounds (uuid, name, file_key, prompt, size_bytes, created_at, updated_at)
		VALUES (?, 'dusk', ?, 'Dusk', 1, 1, 1)`, crow.NewUUID(), file)
	r.must(err)
	r.WantNo(r.page("/blog"), file)
	r.expect(http.StatusNotFound, "/blog/media/"+file)
	r.Call("set_background", args{"name": "dusk"})
	r.Want(r.page("/blog"), `class="backdrop" src="/blog/media/`+file)
	r.page("/blog/media/" + file)
}
