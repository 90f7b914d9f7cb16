package projects_test

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
)

// fill imports n sources into a new project.
func fill(b *testing.B, c *crowtest.Crow, n int) crow.ID {
	id := c.Create("create_project", args{"name": "Library"})
	_, err := c.Server("projects").Importers[1].Import(c.Context(), crow.ImportRequest{File: strings.NewReader(library(0, n)), Project: id})
	must(b, err)
	return id
}

func BenchmarkTenThousand(b *testing.B) {
	c := start(b)
	var id crow.ID
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			id = fill(b, c, 10_000)
		}
	})
	c.Settle()
	for _, format := range []string{"apa", "bibtex"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				c.Call("save_bibliography", args{"project_id": id, "format": format})
			}
		})
	}
	b.Run("delete and undo", func(b *testing.B) {
		for b.Loop() {
			c.Call("delete_research", args{"kind": "project", "id": id})
			c.Call("undo", args{"kind": "project", "id": id})
		}
	})
}

func BenchmarkListsOfAHundredThousand(b *testing.B) {
	c := start(b)
	id := fill(b, c, 100_000)
	c.Settle()
	for name, call := range map[string]struct {
		action string
		in     args
	}{
		"recent": {"list_sources", nil}, "title": {"list_sources", args{"project_id": id, "sort_by": "title"}},
		"small project": {"list_sources", args{"project_id": 1}}, "verified": {"list_sources", args{"verified_only": true}},
		"projects": {"list_projects", nil}, "stats": {"project_stats", nil}, "search": {"search_sources", args{"query": "zone 777"}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.Call(call.action, call.in)
			}
		})
	}
}

// BenchmarkBackendGuard times what projects add to each call of a backend's tool.
func BenchmarkBackendGuard(b *testing.B) {
	c := start(b)
	c.Create("register_backend", args{"name": "Tides", "project_id": 1, "connection_ref": `{"command":"npx"}`})
	for b.Loop() {
		must(b, apptest.Of(c).Outside.Allowed(c.Context(), crow.Registration{Name: "backend-1", Project: 1}))
	}
}
