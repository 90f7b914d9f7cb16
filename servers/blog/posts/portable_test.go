package posts_test

import (
	"reflect"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestAPostTravelsUnchanged(t *testing.T) {
	c := crowtest.New(t, memory.New, projects.New, storage.New, blog.New)
	c.Create("create_post", crowtest.Args{"title": "Low tide", "content": "![Reef](storage:reef.png)", "tags": "Sea, été"})
	c.Call("edit_post", crowtest.Args{"id": 1, "slug": "ebb"})
	read := func(p crow.Portable) (last crow.Record) {
		if err := p.Read(c.Context(), c.Env.DB, crow.Filter{}, func(r crow.Record) error { last = r; return nil }); err != nil {
			t.Fatal(err)
		}
		return last
	}
	portable, whole := posts.Portable(c.Env), crow.Portable{Table: posts.Table}
	sent, want := read(portable), read(whole)
	err := c.Env.DB.Write(c.Context(), func(tx crow.Tx) error {
		if _, err := tx.Exec(c.Context(), "DELETE FROM blog_posts"); err != nil {
			return err
		}
		_, err := portable.Insert(c.Context(), tx, sent)
		return err
	})
	if got := read(whole); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and\n%v, want\n%v", err, got, want)
	}
}
