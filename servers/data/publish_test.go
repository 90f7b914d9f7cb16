package data_test

import (
	"io"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/data"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestPublishing(t *testing.T) {
	c := withBirds(crowtest.New(t, memory.New, projects.New, storage.New, blog.New, data.New))
	const publish, redraw = "data_case_study_publish", "data_case_study_rerender_figures"
	chart := chartOf(byKind)
	chart["title"] = "Seen [2027] *all*"
	one := args{"case_study_id": c.Create("data_case_study_create", args{
		"project_id": 1, "title": "Spring", "sections": []args{{"section_type": "text", "content": "Rooks lead."}, chart},
	})}
	overwrite := args{"case_study_id": 1, "overwrite": true}
	// shown returns the post's text and its chart.
	shown := func() string {
		t.Helper()
		var p posts.Post
		c.Data("get_post", args{"id": 1}, &p)
		_, file, err := storage.FilesOf(c.Env).Open(t.Context(), p.FileKeys()[0])
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		svg, _ := io.ReadAll(file)
		return p.Content + string(svg)
	}

	for _, caller := range []crow.Caller{{Projects: []crow.ID{1}}, {Only: []string{"data"}}} {
		c.As(caller).Fail(crow.Denied, publish, one)
	}
	c.Want(c.Call(publish, one), "(id: 1)", "Slug: spring")
	c.Want(c.Call("list_posts", nil), "draft", "public", "case-study")
	c.Want(shown(), "Rooks lead.", `## Seen \[2027\] \*all\*`, "rook: 7", "viewBox")
	c.WantNo(shown(), "SELECT")
	c.WantNo(c.Call(publish, overwrite), "confirm_token")
	c.Want(c.Page("/dashboard/data/studies/1").Click("Open its blog post").HTML, `src="/dashboard/blog/media/`)

	var p posts.Post
	c.Data("get_post", args{"id": 1}, &p)
	c.Call("edit_post", args{"id": 1, "content": p.Content + "\nMy own ending."})
	c.Want(c.Call(publish, one), "already post #1")
	c.Want(c.Call(publish, overwrite), "edits go", "confirm_token")
	write(c, "UPDATE birds SET seen = 50 WHERE kind = 'tit'")
	c.Want(c.Call(redraw, one), "Post #1 shows the new ones")
	c.Want(shown(), "My own ending.", "tit: 50")

	c.Confirm("publish_post", args{"id": 1})
	write(c, "UPDATE birds SET seen = 60 WHERE kind = 'tit'")
	c.Want(c.Call(redraw, one), "anyone who can reach", "confirm_token")
	c.As(crow.Caller{Projects: []crow.ID{1}}).Call(redraw, one)
	c.WantNo(shown(), "tit: 60")
	c.Confirm(publish, overwrite)
	c.Want(shown(), "tit: 60")
	c.WantNo(shown(), "My own ending.")
	c.Call("undo", args{"kind": "post", "id": 1})
	c.Want(shown(), "My own ending.", "tit: 50")

	c.Want(c.Call("blog_stats", nil), "Total: 1")
	if files, _ := storage.FilesOf(c.Env).List(t.Context(), storage.Query{}); files.Total != 3 {
		t.Errorf("%d files for three drawings", files.Total)
	}
}

func TestTheStudysPageMakesADraft(t *testing.T) {
	c := withBirds(crowtest.New(t, memory.New, projects.New, storage.New, blog.New, data.New))
	c.Create("data_case_study_create", args{"project_id": 1, "title": "Spring", "sections": []args{chartOf(byKind)}})
	c.Want(c.Page("/dashboard/data/studies/1").Submit("Make a blog draft", nil).Submit("Publish", nil).Text, "stored files", "figure-1-")
}
