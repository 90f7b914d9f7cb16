package search_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
)

func TestSimilarFollowsEveryChange(t *testing.T) {
	d := newDeck(t)
	other := deck{d.Another(), t}
	want := func(after string, id crow.ID) {
		t.Helper()
		if got, err := d.Env.Search.Similar(t.Context(), "cards", "The boiler is serviced in March", crow.Filter{}); err != nil || got.ID != id {
			t.Fatalf("after %s, it is like %v, want %v (%v)", after, got.ID, id, err)
		}
	}
	const like, unlike = "The boiler is serviced in October", "Swifts nest under the eaves"
	want("nothing", 0)
	d.exec("INSERT INTO cards (body) VALUES (?), (?)", like, unlike)
	want("its own write", 1)
	other.exec("UPDATE cards SET trashed = 1 WHERE id = 1")
	want("another's removal", 0)
	other.exec("UPDATE cards SET body = ? WHERE id = 2", like)
	want("another's edit", 2)

	for _, changes := range []int{200, 1500} { // too many to follow, and more than the log keeps
		other.exec("UPDATE cards SET body = ? WHERE id = 2", unlike)
		want("an edit", 0)
		other.exec("UPDATE cards SET body = ? WHERE id = 2", like)
		other.fill(changes, "filler")
		other.Settle()
		want("many changes", 2)
	}

	other.exec("UPDATE cards SET trashed = nullif(id, 1) WHERE id <= 2")
	if err := apptest.Of(other).Search.Rebuild(t.Context()); err != nil {
		t.Fatal(err)
	}
	want("a rebuild", 1)
}
