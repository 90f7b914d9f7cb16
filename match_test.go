package crow_test

import (
	"database/sql"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
)

func memoryDB(t *testing.T) *sql.DB {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func TestMatchFindsTheRowsWithEveryWord(t *testing.T) {
	db := memoryDB(t)
	if _, err := db.Exec("CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('salt and pepper, not café')"); err != nil {
		t.Fatal(err)
	}
	finds := func(t *rapid.T, text string) (found bool) {
		if err := db.QueryRow("SELECT count(*) FROM notes WHERE notes MATCH ?", crow.Match(text)).Scan(&found); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		return found
	}
	present, absent := []string{"salt", "AND", "NOT", "café"}, []string{"OR", "NEAR", "body", "pep"}
	marks := rapid.StringOfN(rapid.RuneFrom([]rune("\"'*^:(){}+-,\\ \t\x00")), 0, 3, -1)
	property.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom(slices.Concat(present, present, absent)), 0, 4).Draw(t, "words")
		text := marks.Draw(t, "start")
		for _, word := range words {
			text += word + marks.Draw(t, "after") + " " + marks.Draw(t, "before")
		}
		want := len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return slices.Contains(absent, w) })
		if got := finds(t, text); got != want {
			t.Fatalf("%q: found is %v, want %v", text, got, want)
		}
		finds(t, rapid.String().Draw(t, "any text"))
	})
}

func TestEscapeLikeAgreesWithContains(t *testing.T) {
	db := memoryDB(t)
	letters := rapid.RuneFrom([]rune(`aé%_\'`))
	property.Check(t, func(t *rapid.T) {
		text, part := rapid.StringOfN(letters, 0, 8, -1).Draw(t, "text"), rapid.StringOfN(letters, 0, 3, -1).Draw(t, "part")
		for _, text := range []string{text, text + part + text} {
			var got bool
			err := db.QueryRow(`SELECT ? LIKE ? ESCAPE '\'`, text, "%"+crow.EscapeLike(part)+"%").Scan(&got)
			if want := strings.Contains(text, part); err != nil || got != want {
				t.Fatalf("%q in %q: got %v and error %v, want %v", part, text, got, err, want)
			}
		}
	})
}
