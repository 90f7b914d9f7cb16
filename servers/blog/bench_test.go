package blog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func BenchmarkPosts(b *testing.B) {
	text := strings.Repeat("The tide goes **out**, and the birds follow it.\n\n", 100)
	for _, size := range []int{500, 5000} {
		c := crowtest.New(b, memory.New, projects.New, storage.New, blog.New)
		for i := range size {
			c.Call("create_post", args{"title": fmt.Sprint("Day ", i), "content": text, "tags": fmt.Sprint("tides, week", i/7), "visibility": "public"})
		}
		must(crow.Exec(b.Context(), c.Env.DB, "UPDATE blog_posts SET status = 'published', published_at = id"))
		c.Settle()
		public, edits := posts.PublicOf(c.Env), 0
		for name, run := range map[string]func(){
			"edit":    func() { edits++; c.Call("edit_post", args{"id": 7, "content": fmt.Sprint(text, edits)}) },
			"list":    func() { c.Call("list_posts", nil) },
			"search":  func() { c.Call("list_posts", args{"search": "birds", "tag": "week9"}) },
			"stats":   func() { c.Call("blog_stats", nil) },
			"index":   func() { must(public.List(b.Context(), posts.Query{WithoutTag: posts.SongTag, Limit: 10})) },
			"slug":    func() { must(public.BySlug(b.Context(), "day-77")) },
			"file":    func() { must(public.ShowsFile(b.Context(), "none.png")) },
			"version": func() { must(public.Version(b.Context())) },
		} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				run() // prepares the statements
				for b.Loop() {
					run()
				}
			})
		}
	}
}
