package data_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/data"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

type args = crowtest.Args

const byKind = "SELECT kind, sum(seen) AS total FROM birds GROUP BY kind"

// start returns a Crow whose project 1 has database 1, with the table birds.
func start(t *testing.T) *crowtest.Crow {
	return withBirds(crowtest.New(t, memory.New, projects.New, data.New))
}

func withBirds(c *crowtest.Crow) *crowtest.Crow {
	c.Create("create_project", args{"name": "Marsh"})
	c.Want(c.Call("data_create_database", args{"project_id": "Marsh", "name": "Bird count/2027"}), "Backend ID: 1\n", "Bird_count_2027.db")
	write(c, "CREATE TABLE birds (kind TEXT NOT NULL, seen INTEGER, credit_limit INTEGER DEFAULT 5)")
	c.Want(write(c, "INSERT INTO birds (kind, seen) VALUES ('rook', 4), ('rook', 3), ('<b>wren', 1), ('tit', NULL)"), "4 rows affected")
	return c
}

func write(c *crowtest.Crow, sql string) string {
	return c.Call("data_write", args{"backend_id": 1, "sql": sql})
}

func on1(sql string) args { return args{"backend_id": 1, "sql": sql} }

func TestReads(t *testing.T) {
	c := start(t)
	c.Want(c.Call("data_list_databases", nil), "Bird count/2027", "Marsh", "connected")
	c.Want(c.Call("data_schema", args{"backend_id": 1}), "birds", "4 rows", "credit_limit")
	c.Want(c.Call("data_query", on1(byKind+";")), "3 rows", "kind | total\n--- | ---\n", "rook | 7", "tit | NULL")
	c.Want(c.Call("data_query", args{"backend_id": 1, "sql": "SELECT credit_limit FROM birds", "limit": 2}), "2 rows", "There are more")
	c.Want(c.Call("data_query", on1("PRAGMA table_info(birds)")), "seen")
	c.Want(c.Call("data_query", on1("SELECT * FROM birds WHERE 0")), "0 rows")
	write(c, `CREATE TABLE "odd ""name" AS SELECT printf('%.80c', 'x') AS long`)
	c.Want(c.Call("data_preview", args{"backend_id": 1, "table": `odd "name`}), "1 row", "xx…")
	c.Want(c.Fail(crow.Invalid, "data_preview", args{"backend_id": 1, "table": "birds; --"}), "no such table")
	c.Fail(crow.NotFound, "data_schema", args{"backend_id": 9})
}

func TestWritesGoOnlyToItsOwnDatabases(t *testing.T) {
	c := start(t)
	if _, err := c.Try("data_query", on1("WITH x AS (SELECT 1) DELETE FROM birds RETURNING kind")); err == nil {
		t.Error("a query deleted rows")
	}
	c.Fail(crow.Conflict, "data_create_database", args{"project_id": 1, "name": "Bird count 2027"})
	c.Want(c.Call("data_query", on1("SELECT * FROM birds")), "4 rows")

	var made struct{ Path string }
	c.Data("data_create_database", args{"project_id": 1, "name": "鳥"}, &made)
	c.Call("data_create_database", args{"project_id": 1, "name": "魚"})
	path := filepath.Join(filepath.Dir(made.Path), "brought.db")
	if err := os.Rename(made.Path, path); err != nil {
		t.Fatal(err)
	}
	ref, _ := json.Marshal(args{"path": path})
	id := c.Create("register_backend", args{"project_id": 1, "name": "brought", "backend_type": "sqlite", "connection_ref": string(ref)})
	c.Want(c.Fail(crow.Denied, "data_write", args{"backend_id": id, "sql": "CREATE TABLE t (a)"}), "read-only")
}

func TestSavedQueries(t *testing.T) {
	c := start(t)
	item := func(kind, sql, config string) args {
		return args{"backend_id": 1, "name": "Totals", "item_type": kind, "sql": sql, "config": config}
	}
	c.Want(c.Fail(crow.Invalid, "data_save_query", item("query", "", "")), "sql is needed")
	c.Want(c.Fail(crow.Invalid, "data_save_query", item("query", "SELECT * FROM fish", "")), "fish")
	c.Want(c.Fail(crow.Invalid, "data_save_query", item("chart", byKind, `{"yCol":"sum"}`)), `no column "sum"`)
	c.Want(c.Call("data_list_saved", nil), "0 saved items")

	id := c.Create("data_save_query", item("chart", byKind, `{"type":"bar"}`))
	c.Want(c.Call("data_list_saved", args{"project_id": 1, "item_type": "chart"}), "[chart #1]", "Totals", byKind)
	c.WantNo(c.Call("data_list_saved", args{"item_type": "query"}), "Totals")
	c.Want(c.Call("data_list_saved", args{"id": id}), byKind, "bar")
	c.Call("data_delete_saved", args{"id": id})
	c.Fail(crow.NotFound, "data_list_saved", args{"id": id})
	c.Call("undo", args{"kind": "saved_query", "id": id})
	c.Want(c.Call("data_list_saved", args{"id": id, "run": true}), "rook | 7")

	c.Confirm("delete_research", args{"kind": "project", "id": 1})
	c.Want(c.Call("data_list_saved", nil), "0 saved items")
	c.Call("undo", args{"kind": "project", "id": 1})
	c.Want(c.Call("data_list_saved", args{"id": id, "run": true}), "rook | 7")
}

func chartOf(sql string) args {
	return args{"section_type": "chart", "title": "Seen", "sql": sql, "config": `{"backend_id":1}`}
}

func TestCaseStudies(t *testing.T) {
	c := start(t)
	study := func(sections ...args) args { return args{"title": "Spring", "sections": sections} }
	text := args{"section_type": "text", "content": "Rooks lead."}
	c.Want(c.Fail(crow.Invalid, "data_case_study_create", study(text, args{"section_type": "map"})), "section 2", "map sections")
	c.Want(c.Fail(crow.Invalid, "data_case_study_create", study(args{"section_type": "chart", "sql": byKind})), "section 1", "backend_id")
	write(c, "CREATE TABLE sites AS SELECT 'reeds' AS site, 2 AS nests")
	one := args{"case_study_id": c.Create("data_case_study_create", study(text, chartOf(byKind), chartOf("SELECT * FROM sites")))}
	c.Want(c.Call("data_list_saved", one), "Rooks lead.", byKind)
	c.Want(c.Fail(crow.Unavailable, "data_case_study_publish", one), "without the blog")

	const redraw = "data_case_study_rerender_figures"
	c.Want(c.Call(redraw, one), "0 rendered, 2 cached, 0 failed")
	c.Want(c.Call(redraw, args{"case_study_id": 1, "force": true}), "2 rendered, 0 cached")
	write(c, "UPDATE birds SET seen = 50 WHERE kind = 'tit'")
	write(c, "DROP TABLE sites")
	c.Want(c.Fail(crow.Invalid, redraw, one), "1 rendered, 0 cached, 1 failed", "section 3", "sites")
	page := c.Page("/dashboard/data/saved").Click("Spring")
	c.Want(page.HTML, "tit: 50", "reeds: 2", "&lt;b&gt;wren")
	page.Submit("Delete", nil).Submit("Undo", nil)
	c.Want(c.Page("/dashboard/data/studies/1").Text, "Rooks lead.", "not drawn")
}

func TestPermissions(t *testing.T) {
	c := start(t)
	save := args{"backend_id": 1, "name": "Totals", "item_type": "query", "sql": byKind}
	c.Call("data_save_query", save)
	c.Call("data_case_study_create", args{"project_id": 1, "title": "Spring"})
	other := c.Create("create_project", args{"name": "Other"})
	c.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": "viewer"})
	for _, caller := range []crow.Caller{{Projects: []crow.ID{other}}, {Contact: 7}} {
		stranger := c.As(caller)
		stranger.WantNo(stranger.Call("data_list_databases", nil)+stranger.Call("data_list_saved", nil), "Bird", "Totals", "Spring")
		for tool, a := range map[string]args{
			"data_schema": {"backend_id": 1}, "data_query": on1(byKind), "data_write": on1("DROP TABLE birds"), "data_save_query": save,
			"data_preview": {"backend_id": 1, "table": "birds"}, "data_create_database": {"project_id": 1, "name": "new"},
			"data_list_saved": {"case_study_id": 1}, "data_delete_saved": {"case_study_id": 1},
			"data_case_study_publish": {"case_study_id": 1}, "data_case_study_rerender_figures": {"case_study_id": 1},
			"data_case_study_create": {"project_id": other, "title": "Borrowed", "sections": []args{chartOf(byKind)}},
		} {
			stranger.Fail(crow.Denied, tool, a)
		}
	}
	c.Call("add_member", args{"project_id": 1, "contact_id": 8, "role": "editor", "capabilities": `{"query_backend:1": false}`})
	c.WantNo(c.As(crow.Caller{Contact: 8}).Call("data_list_saved", nil), "Totals")
	c.As(crow.Caller{Contact: 8}).Fail(crow.NotFound, "data_list_saved", args{"id": 1})
}

func TestPage(t *testing.T) {
	c := start(t)
	page := c.Page("/dashboard/data").Click("Bird count")
	c.Want(page.Text, "birds", "4 rows", "Default 5")
	page = page.Submit("Apply", args{"sql": "INSERT INTO birds (kind, seen) VALUES ('=1+1', 2)"}).Click("Preview")
	c.Want(page.Text, "5 rows", "<b>wren")
	c.Want(page.Submit("Run", args{"sql": "SELECT nope"}).Text, "no such column")
	c.Want(page.Submit("Run", args{"sql": "SELECT *, *, * FROM birds"}).Text, "kind rook seen 4")
	c.WantNo(c.Page("/dashboard/data/db/1/sql?sql=SELECT+6*7").Text, "Result")
	c.Want(page.Submit("Download CSV", nil).HTML, "kind,seen,credit_limit", "'=1+1,2,5")
	endless := "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
	c.Want(page.Submit("Download CSV", args{"sql": endless}).Text, "more than a download holds")

	page = page.Submit("Run", args{"sql": "SELECT kind, max(seen, 2), seen FROM birds", "type": "line", "y": "max(seen, 2), seen"})
	c.Want(page.HTML, "line chart of max(seen, 2), seen by kind")
	page = page.Submit("Save", args{"name": "Counts"})
	c.Want(page.HTML, "Counts: line chart")
	c.Confirm("remove_backend", args{"id": 1})
	page = c.Page("/dashboard/data/saved").Click("Counts")
	c.Want(page.Text, "FROM birds")
	c.Want(page.Submit("Delete", nil).Text, "Nothing is saved yet")
}
