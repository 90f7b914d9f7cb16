package discovery_test

import (
	"context"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
)

func server(name string, summaries map[string]string) crow.Factory {
	return func(*crow.Env) crow.Server {
		s := crow.Server{Name: name, Summary: "Things."}
		for tool, summary := range summaries {
			s.Tools = append(s.Tools, crow.NewTool("crow_"+tool, summary, crow.Reads,
				func(context.Context, struct{}) (crow.Result, error) { return crow.Result{}, nil }))
		}
		return s
	}
}

func TestFindFollowsTheCatalog(t *testing.T) {
	garden := map[string]string{"water_bed": "Give plants a drink.", "prune_tree": "Cut branches back."}
	c := crowtest.New(t, server("garden", garden), server("kitchen", map[string]string{"boil": "Heat water."}))
	want := func(request string, servers int, want string) {
		t.Helper()
		found, err := apptest.Of(c).Finder.Find(t.Context(), request, apptest.Of(c).Catalog.Servers()[:servers], 5)
		got := ""
		for _, a := range found {
			got += a.Short + " "
		}
		if err != nil || got != want {
			t.Errorf("%q found %q (%v), want %q", request, got, err, want)
		}
	}
	want("heat some water for a long slow soak after work", 2, "boil water_bed ")
	want("heat some water", 1, "water_bed ")
	want("boil", 1, "")

	delete(garden, "water_bed")
	garden["prune_tree"] = "Trim a hedge."
	c = c.Another()
	want("water the hedge", 1, "prune_tree ")
	want("branches", 1, "")
	if listed := c.Env.Search.Collections(); len(listed) != 0 {
		t.Errorf("deep recall would search %v", listed)
	}
}

func TestANamedActionComesFirst(t *testing.T) {
	c := crowtest.New(t, server("garden", map[string]string{
		"water_bed": "Give the plants in one raised box a long, slow drink.", "bed_water_level": "Water in a bed, and the bed's water use.",
	}))
	found, err := apptest.Of(c).Finder.Find(t.Context(), "water_bed", apptest.Of(c).Catalog.Servers(), 1)
	if err != nil || len(found) != 1 || found[0].Short != "water_bed" {
		t.Errorf("found %v (%v)", found, err)
	}
}
