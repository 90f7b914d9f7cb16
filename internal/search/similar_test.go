package search_test

import (
	"cmp"
	"context"
	"errors"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
)

// like returns the card that a new one is close to, and takes the new one away again.
func (d deck) like(body string) crow.ID { return d.likeAs(9999, body) }

func (d deck) likeAs(id crow.ID, body string) crow.ID {
	d.t.Helper()
	var near crow.Item
	var added crow.ID
	err := d.Env.DB.Write(context.Background(), func(tx crow.Tx) (err error) {
		if added, err = tx.Insert(context.Background(), "INSERT INTO cards (id, body) VALUES (?, ?)", id, body); err == nil {
			near, err = d.Env.Search.Similar(context.Background(), tx, "cards", added, crow.Filter{})
		}
		return err
	})
	if err != nil {
		d.t.Fatal(err)
	}
	d.exec("DELETE FROM cards WHERE id = ?", added)
	return near.ID
}

func TestSimilarSurvivesAWriteThatIsRolledBack(t *testing.T) {
	d := newDeck(t, "The boiler is serviced in October")
	failure := errors.New("the disk is full")
	err := d.Env.DB.Write(t.Context(), func(tx crow.Tx) error {
		added, err := tx.Insert(t.Context(), "INSERT INTO cards (body) VALUES ('Swifts nest under the eaves')")
		if err == nil {
			_, err = d.Env.Search.Similar(t.Context(), tx, "cards", added, crow.Filter{})
		}
		return cmp.Or(err, failure)
	})
	if !errors.Is(err, failure) {
		t.Fatal(err)
	}
	if got := d.like("The boiler is serviced in March"); got != 1 {
		t.Errorf("it is like %v, want 1", got)
	}
}

func TestSimilarLooksOnlyAtRecentItems(t *testing.T) {
	d := newDeck(t, "The boiler is serviced in October")
	d.exec("INSERT INTO cards (id, body) VALUES (9000, 'Swifts nest under the eaves')")
	d.freshAndStored(func(d deck) {
		if boiler, swifts := d.likeAs(135_000, "The boiler is serviced in March"), d.likeAs(135_000, "Swifts nest under the roof"); boiler != 0 || swifts != 9000 {
			t.Errorf("they are like %v and %v, want none and 9000", boiler, swifts)
		}
	})
}

func TestSimilarFollowsEveryChange(t *testing.T) {
	d := newDeck(t)
	other := deck{d.Another(), t}
	want := func(after string, id crow.ID) {
		t.Helper()
		if got := d.like("The boiler is serviced in March"); got != id {
			t.Fatalf("after %s, it is like %v, want %v", after, got, id)
		}
	}
	const like, unlike = "The boiler is serviced in October", "Swifts nest under the eaves"
	want("nothing", 0)
	d.exec("INSERT INTO cards (id, body) VALUES (1, ?), (2, ?)", like, unlike)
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
