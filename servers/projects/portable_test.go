package projects_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

func records(t *testing.T, c *crowtest.Crow, p crow.Portable) (all []crow.Record) {
	must(t, p.Read(c.Context(), c.Env.DB, crow.Filter{}, func(r crow.Record) error {
		all = append(all, r)
		return nil
	}))
	return all
}

func portable(c *crowtest.Crow, table string) (found crow.Portable) {
	for _, p := range c.Server("projects").Portable {
		if p.Table == table {
			found = p
		}
	}
	return found
}

func arrive(c *crowtest.Crow, table string, r crow.Record) error {
	return c.Env.DB.Write(c.Context(), func(tx crow.Tx) error {
		_, err := portable(c, table).Insert(c.Context(), tx, r)
		return err
	})
}

func TestEveryTableTravels(t *testing.T) {
	from, to := start(t), crowtest.New(t, memory.New, projects.New)
	from.Create("register_backend", args{"name": "Buoys", "project_id": 1, "backend_type": "postgres", "connection_ref": `{"envVar":"BUOYS"}`})
	for _, p := range from.Server("projects").Portable {
		sent := records(t, from, p)
		for _, r := range sent {
			must(t, arrive(to, p.Table, r))
		}
		// Omitting nothing, this compares the derived columns too.
		whole := crow.Portable{Table: p.Table}
		if got, want := records(t, to, whole), records(t, from, whole); len(sent) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s arrived as\n%v, want\n%v", p.Table, got, want)
		}
	}
	to.Want(to.Call("search_sources", args{"query": "Okafor"}), "Parrotfish")
	to.Want(to.Call("list_backends", nil), "pending_approval")

	to.Setenv("BUOYS", "postgres://127.0.0.1:1/buoys")
	to.Approve("backend-1")
	to.WantNo(to.Call("list_backends", nil), "pending_approval")
	backends := portable(to, "data_backends")
	changed := records(t, to, backends)[0]
	changed["connection"] = "OTHER"
	must(t, to.Env.DB.Write(to.Context(), func(tx crow.Tx) error { return backends.Update(to.Context(), tx, 1, changed) }))
	to.Want(to.Call("list_backends", nil), "pending_approval")
}

func TestArrivalsAreChecked(t *testing.T) {
	c := start(t)
	one := int64(1)
	for want, bad := range map[string]struct {
		table string
		crow.Record
	}{
		"name is longer":  {"projects", crow.Record{"name": strings.Repeat("a", 501)}},
		"status must":     {"projects", crow.Record{"name": "A", "status": "gone"}},
		"contact_id must": {"project_members", crow.Record{"project_id": one, "role": "owner"}},
		"there is no":     {"project_members", crow.Record{"project_id": one, "contact_id": one, "overrides": `{"fly":true}`}},
		"name the":        {"data_backends", crow.Record{"project_id": one, "name": "A", "backend_type": "mysql", "connection": "mysql://a:b@c"}},
		"title is":        {"research_sources", crow.Record{}},
		"doi:":            {"research_sources", crow.Record{"title": "A", "work": `{"doi":"none"}`}},
		"relevance_score": {"research_sources", crow.Record{"title": "A", "relevance_score": int64(11)}},
		"note_type must":  {"research_notes", crow.Record{"content": "A", "note_type": "order"}},
	} {
		if err := arrive(c, bad.table, bad.Record); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	must(t, arrive(c, "research_sources", crow.Record{"title": "Bare"}))
	c.Want(c.Call("get_source", args{"id": 2}), "title: Bare")
	must(t, arrive(c, "projects", crow.Record{"id": int64(7), "name": "Kelp", "slug": "../../etc-7"}))
	if slug := records(t, c, portable(c, "projects"))[1]["slug"]; slug != "kelp-7" {
		t.Errorf("the slug is %v", slug)
	}
}
