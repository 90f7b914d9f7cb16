package projects

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func TestRemovingAndAddingGivesTheNewRows(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.StringMatching(`[ab]{0,2}`))
		was, is := rows.Draw(t, "was"), rows.Draw(t, "is")
		removed, added := without(was, is), without(is, was)
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(was, added))), slices.Sorted(slices.Values(slices.Concat(is, removed)))) {
			t.Fatalf("removed %q, added %q", removed, added)
		}
		if slices.ContainsFunc(added, func(row string) bool { return slices.Contains(removed, row) }) {
			t.Fatalf("a row is both in %q and in %q", removed, added)
		}
	})
}

func TestJSONOnOneLineIsComparedByValue(t *testing.T) {
	d := compare(`{"high":"06:10","low":"12:20"}`, `{"high":"06:10","low":"12:45"}`, false)
	if d.Added != 1 || d.Removed != 1 || !strings.Contains(d.Sample, "\n+\"low\": \"12:45\"") {
		t.Errorf("got %+v", d)
	}
}
