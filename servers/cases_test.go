package servers_test

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

func TestNotesOfOneTitleOverwriteNothing(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	first := c.Create("add_note", args{"title": "Diary", "content": "Fog until noon."})
	second := c.Create("add_note", args{"title": "Diary", "content": "Two seals."})
	c.Call("update_note", args{"id": first, "content": "Sun all day."})
	c.Want(c.Call("history", args{"kind": "note", "id": first}), "Fog until noon.")
	c.Call("undo", args{"kind": "note", "id": first})
	c.Want(c.Call("get_note", args{"id": first}), "Fog until noon.")
	c.Want(c.Call("get_note", args{"id": second}), "Two seals.")
	c.Want(c.Call("history", args{"kind": "note", "id": first}), "Sun all day.")
}

func TestAProjectKeepsItsMemoriesUnderEverySpelling(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	c.Create("create_project", args{"name": "Owl Census"})
	c.Call("store_memory", args{"content": "Two nests by the quarry", "project_id": "Owl Census"})
	c.Call("store_memory", args{"content": "No nests at home"})
	found := c.Call("search_memories", args{"query": "nests", "project_id": "owl-census"})
	c.Want(found, "quarry")
	c.WantNo(found, "at home")
	c.Want(c.Fail(crow.NotFound, "search_memories", args{"query": "nests", "project_id": "owl"}), "Owl Census")
	c.Want(c.Fail(crow.NotFound, "store_memory", args{"content": "Lost", "project_id": "Bats"}), "project_id")
	c.Want(c.Fail(crow.NotFound, "add_note", args{"content": "Lost", "project_id": 99}), "project_id")
}

func TestPostsInAnyScriptCanBeReached(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	gateway, _ := c.Gateway()
	for _, title := range []string{"山间来信", "河边散步", "Mañana", "Письма"} {
		id := c.Create("create_post", args{"title": title, "content": "On " + title, "visibility": "public"})
		c.Confirm("publish_post", args{"id": id})
		slug := one[string](t, c, "SELECT slug FROM blog_posts WHERE id = ?", id)
		if slug == "" || strings.HasPrefix(slug, "post") {
			t.Errorf("%s has the slug %q", title, slug)
		}
		response, err := http.Get(gateway + "/blog/" + url.PathEscape(slug))
		must(t, err)
		page, err := io.ReadAll(response.Body)
		must(t, errors.Join(err, response.Body.Close()))
		c.Want(string(page), "On "+title)
	}
}

func TestAQueryKeepsEveryDigitAndChangesNothing(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	backend := c.Create("data_create_database", args{"project_id": c.Create("create_project", args{"name": "Rings"}), "name": "rings"})
	const ring = "9007199254740993" // the first integer that a float cannot hold
	c.Call("data_write", args{"backend_id": backend, "sql": "CREATE TABLE rings AS SELECT " + ring + " AS n"})
	for _, action := range []string{"data_query", "query_backend"} {
		if _, err := c.Try(action, args{"backend_id": backend, "sql": "WITH w AS (SELECT 1 v) UPDATE rings SET n = (SELECT v FROM w)"}); crow.KindOf(err) == crow.Internal || err == nil {
			t.Errorf("%s: an update gave %v", action, err)
		}
		c.Want(c.Call(action, args{"backend_id": backend, "sql": "WITH w AS (SELECT n FROM rings) SELECT n FROM w"}), ring)
	}
	var result struct{ Rows [][]int64 }
	c.Data("data_query", args{"backend_id": backend, "sql": "SELECT n FROM rings"}, &result)
	if len(result.Rows) != 1 || result.Rows[0][0] != 1<<53+1 {
		t.Errorf("the structured result is %v", result.Rows)
	}
}
