package merge_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/sharing/replica/merge"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "2000") // the command line can override it
	os.Exit(m.Run())
}

// Three machines edit, delete, erase and resolve, with clocks that say
// anything. Any state that one ever had may reach any machine, any number of
// times, and any machine may be put back to a state of its own.
func TestAnyOrderEndsEqualAndLosesNothing(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var machines [3]merge.Item
		var earlier [3][]merge.Item
		wanted := map[string]bool{} // the sums that nobody has knowingly replaced
		for step := range rapid.IntRange(1, 40).Draw(t, "steps") {
			m := rapid.IntRange(0, 2).Draw(t, "machine")
			it := machines[m]
			earlier[m] = append(earlier[m], it)
			v := merge.Version{ID: fmt.Sprint(step), Sum: fmt.Sprint("text ", step), Stamp: rapid.Int64Range(0, 3).Draw(t, "clock")}
			var settled []string
			switch action := rapid.SampledFrom([]string{"edit", "edit", "hear", "hear", "restore", "resolve", merge.Deleted, merge.Erased}).Draw(t, "action"); action {
			case "hear":
				machines[m] = it.Join(rapid.SampledFrom(slices.Concat(earlier[0], earlier[1], earlier[2], machines[:])).Draw(t, "letter"))
				continue
			case "restore":
				machines[(m+1)%3] = machines[(m+1)%3].Join(it) // what never left a machine is lost with it
				machines[m] = rapid.SampledFrom(earlier[m]).Draw(t, "backup")
				continue
			case "resolve", merge.Erased:
				for _, rival := range it.Rivals() {
					settled = append(settled, rival.Sum)
					delete(wanted, rival.Sum)
				}
				if action == merge.Erased {
					v.Sum, settled = action, nil
				}
			case merge.Deleted:
				v.Sum = action
			}
			delete(wanted, it.Shown().Sum)
			wanted[v.Sum] = true
			if machines[m] = it.Edit(v, settled...); machines[m].Shown().ID != v.ID {
				t.Fatalf("an edit is not shown where it was made: %+v", machines[m])
			}
		}
		a, b, c := machines[0], machines[1], machines[2]
		end := a.Join(b).Join(c)
		if !end.Equal(b.Join(c.Join(a))) || !end.Equal(c.Join(b).Join(a).Join(b)) {
			t.Fatalf("the order matters: %+v", machines)
		}
		delete(wanted, merge.Deleted)
		delete(wanted, merge.Erased)
		standing := 0
		for _, v := range append(end.Rivals(), end.Shown()) {
			if !v.Gone() {
				if standing++; !wanted[v.Sum] {
					t.Fatalf("%q was replaced, and is back in %+v", v.Sum, end)
				}
			}
		}
		if standing != len(wanted) || end.Shown().Sum == merge.Erased && standing > 0 {
			t.Fatalf("of %v, something is lost in %+v", wanted, end)
		}
	})
}
