package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
)

// However writes, indexing and searches in two processes interleave, each
// finds exactly the live rows, ranked as a new process ranks them.
func TestIndexFollowsTheTable(t *testing.T) {
	first := newDeck(t)
	decks := []deck{first, {first.Another(), t}}
	word := rapid.SampledFrom([]string{"heron", "otter", "badger", "newt"})
	body := rapid.Map(rapid.SliceOfN(word, 1, 4), func(words []string) string { return strings.Join(words, " ") })
	id := rapid.SampledFrom([]int{1, 2, 3, 255, 256, 900_000_000})
	property.Check(t, func(t *rapid.T) {
		some := func(t *rapid.T) deck { return deck{rapid.SampledFrom(decks).Draw(t, "process").Crow, t} }
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				some(t).exec("INSERT OR REPLACE INTO cards (id, body) VALUES (?, ?)", id.Draw(t, "id"), body.Draw(t, "body"))
			},
			"edit": func(t *rapid.T) {
				some(t).exec("UPDATE cards SET body = ? WHERE id = ?", body.Draw(t, "body"), id.Draw(t, "id"))
			},
			"trash": func(t *rapid.T) {
				some(t).exec("UPDATE cards SET trashed = iif(trashed, NULL, 1) WHERE id = ?", id.Draw(t, "id"))
			},
			"delete": func(t *rapid.T) { some(t).exec("DELETE FROM cards WHERE id = ?", id.Draw(t, "id")) },
			"settle": func(t *rapid.T) { some(t).Settle() },
			"find": func(t *rapid.T) {
				d, asked := some(t), word.Draw(t, "word")
				want, err := crow.All[crow.ID](t.Context(), d.Env.DB, "SELECT id FROM cards WHERE instr(body, ?) AND trashed IS NULL", asked)
				got := d.find(asked)
				if err != nil || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
					t.Fatalf("found %v, want %v (%v)", got, want, err)
				}
				if a, b := decks[0].find(asked), decks[1].find(asked); rapid.Bool().Draw(t, "compare") && !slices.Equal(a, b) {
					t.Fatalf("one process ranks %v, the other %v", a, b)
				}
			},
		})
	})
}

func (d deck) fill(n int, body string) {
	d.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO cards (body, seen) SELECT ? || ' number' || i, i FROM n`, n, body)
}

func TestAViewThatFellFarBehind(t *testing.T) {
	d := newDeck(t, "an early heron")
	other := deck{d.Another(), t}
	other.find("heron")
	d.exec("DELETE FROM cards")
	d.fill(3000, "late heron")
	d.Settle()
	if got := other.find("heron"); len(got) != 3000 || slices.Contains(got, 1) {
		t.Errorf("found %d cards", len(got))
	}
}

func TestFiltersApplyBeforeTheCut(t *testing.T) {
	d := newDeck(t, "one heron, somewhere in a long and rambling account of a walk by the river")
	d.fill(2000, "heron")
	hits := d.query(crow.Query{Text: "heron", Limit: 5, Filter: crow.Filter{}.And("seen IS NULL")})
	if !slices.Equal(hits.IDs, []crow.ID{1}) || hits.Total != 1 {
		t.Errorf("got %+v", hits)
	}
}

func TestPagesCoverTheHitsOnce(t *testing.T) {
	d := newDeck(t)
	d.fill(2600, "heron")
	for want, filter := range map[int]crow.Filter{2600: {}, 1300: crow.Filter{}.And("seen % ? = 0", 2)} {
		seen := map[crow.ID]bool{}
		for offset, total := 0, 1; offset < total; offset += 100 {
			hits := d.query(crow.Query{Text: "heron", Limit: 100, Offset: offset, Filter: filter})
			total = hits.Total
			for _, id := range hits.IDs {
				seen[id] = true
			}
		}
		if len(seen) != want {
			t.Errorf("the pages held %d cards, want %d", len(seen), want)
		}
	}
}

func TestAChangedDeclarationIsIndexedAnew(t *testing.T) {
	collection := crow.Collection{Table: "cards", Text: []string{"body"}}
	d := deck{crowtest.New(t, cardsAs(&collection)), t}
	d.exec("INSERT INTO cards (body, tags) VALUES ('heron', 'wader')")
	d.Settle()
	collection.Labels = []string{"tags"}
	if before, after := d.find("wader"), (deck{d.Another(), t}).find("wader"); len(before) != 0 || len(after) != 1 {
		t.Errorf("found %v before and %v after", before, after)
	}
}

func TestSearchDuringAnotherProcessesWrite(t *testing.T) {
	d := newDeck(t, "heron")
	err := d.Env.DB.Write(t.Context(), func(crow.Tx) error {
		if got := (deck{d.Another(), t}).find("heron"); len(got) != 1 {
			return fmt.Errorf("found %v", got)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestATotalIsExactOrSaysThatItIsNot(t *testing.T) {
	d := newDeck(t)
	some := crow.Query{Text: "heron", Limit: 10, Filter: crow.Filter{}.And("seen % 2 = 0")}
	d.fill(900, "heron")
	if hits := d.query(some); hits.Total != 450 || hits.More {
		t.Errorf("of 450, got %d, more %v", hits.Total, hits.More)
	}
	d.fill(3000, "heron")
	if hits := d.query(some); hits.Total < 450 || !hits.More {
		t.Errorf("of 1950, got %d, more %v", hits.Total, hits.More)
	}
	counted := d.query(some)
	some.NoTotal = true
	if hits := d.query(some); !slices.Equal(hits.IDs, counted.IDs) || hits.Total >= counted.Total || !hits.More {
		t.Errorf("without a total, got %+v; with one, %+v", hits, counted)
	}
}

func TestLongTextsAreFoundWholeByEveryProcess(t *testing.T) {
	d := newDeck(t, "an early heron")
	other := deck{d.Another(), t}
	other.find("heron")
	d.fill(5, strings.Repeat("reed beds ", 1638)+"great crested grebe "+strings.Repeat("mud-flats ", 30_000))
	d.exec("UPDATE cards SET body = body || ' otter' WHERE id IN (1, 2, 6)")
	check := func(d deck) {
		t.Helper()
		for text, want := range map[string]int{`"great crested grebe"`: 5, "otter": 3, "mudflats": 5, "heron": 1} {
			if got := d.find(text); len(got) != want {
				t.Errorf("%s found %v, want %d cards", text, got, want)
			}
		}
	}
	check(d)
	d.Settle()
	check(other)
}

func BenchmarkFindAfterALongText(b *testing.B) {
	d, text := newDeck(b, "heron"), strings.Repeat("Rooks gather in large flocks at dusk. ", 26_000)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		d.exec("UPDATE cards SET body = ? || ?", text, i)
		d.find("rooks")
	}
}
