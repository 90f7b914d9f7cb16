package journal_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/journal"
)

func library(*crow.Env) crow.Server {
	const tables = `
		CREATE TABLE shelves (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, photo BLOB, width REAL) STRICT;
		CREATE TABLE books (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT, shelf INTEGER REFERENCES shelves ON DELETE CASCADE) STRICT;
		CREATE TABLE lamps (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, shelf INTEGER REFERENCES shelves ON DELETE SET NULL) STRICT;
		INSERT INTO shelves VALUES (1, 'top', x'00ff', 0.1 + 0.2), (2, 'low', NULL, NULL);
		INSERT INTO books VALUES (1, '["Atlas"]', 1), (2, 'Herbal', 2);
		INSERT INTO lamps VALUES (1, 'brass', 1);`
	return crow.Server{
		Name: "library", Summary: "Books on shelves.", Files: fstest.MapFS{"migrations/1.sql": {Data: []byte(tables)}},
		Undoable: []crow.Undoable{
			{Table: "shelves", Kind: "shelf", Text: "name"}, {Table: "books", Kind: "book", Text: "title"}, {Table: "lamps", Kind: "lamp", Text: "name"},
		},
	}
}

type fixture struct {
	*crow.Env
	t *testing.T
}

func start(t *testing.T) fixture { return fixture{crowtest.New(t, library).Env, t} }

func (f fixture) want(kind crow.Kind, err error) {
	f.t.Helper()
	if crow.KindOf(err) != kind {
		f.t.Fatalf("got %v, want the error kind %q", err, kind)
	}
}

func (f fixture) change(statement string) crow.Act {
	f.t.Helper()
	id, err := f.Journal.Change(f.t.Context(), "Tidied", func(tx crow.Edit) error {
		_, err := tx.Exec(f.t.Context(), statement)
		return err
	})
	f.want("", err)
	return crow.Act{Change: id}
}

func (f fixture) undo(kind crow.Kind, act crow.Act) {
	f.t.Helper()
	_, err := f.Journal.Undo(f.t.Context(), act)
	f.want(kind, err)
}

func (f fixture) revert(kind crow.Kind, item crow.Ref) {
	f.t.Helper()
	_, err := f.Journal.Revert(f.t.Context(), item)
	f.want(kind, err)
}

func (f fixture) wantRows(want ...string) {
	f.t.Helper()
	got, err := crow.All[string](f.t.Context(), f.DB, `
		SELECT concat_ws(' ', name, quote(photo), width = 0.1 + 0.2) FROM shelves
		UNION ALL SELECT concat_ws(' ', title, shelf) FROM books UNION ALL SELECT concat_ws(' ', name, shelf) FROM lamps ORDER BY 1`)
	f.want("", err)
	if !slices.Equal(got, want) {
		f.t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChangeSpansTablesAndAnItemReturnsWithWhatWentAlong(t *testing.T) {
	f := start(t)
	cleared := f.change("DELETE FROM shelves")
	f.wantRows("brass")
	f.revert(crow.Conflict, crow.Ref{Kind: "book", ID: 1})
	f.revert("", crow.Ref{Kind: "shelf", ID: 1})
	f.wantRows(`["Atlas"] 1`, "brass 1", "top X'00FF' 1")
	f.undo("", cleared)
	f.wantRows("Herbal 2", `["Atlas"] 1`, "brass 1", "low NULL", "top X'00FF' 1")
}

func TestAConflictUndoesNothing(t *testing.T) {
	f := start(t)
	cleared := f.change("DELETE FROM shelves")
	rival := f.change("INSERT INTO shelves (name) VALUES ('top')")
	f.undo(crow.Conflict, cleared)
	f.wantRows("brass", "top NULL")
	f.undo("", rival)
	_, err := crow.Exec(t.Context(), f.DB, "UPDATE lamps SET name = 'tin'")
	f.want("", err)
	f.undo(crow.Conflict, cleared)
	f.wantRows("tin")
}

func TestUndoOutlivesAMigration(t *testing.T) {
	f := start(t)
	renamed := f.change("UPDATE books SET title = 'Lost' WHERE id = 1; DELETE FROM books WHERE id = 2")
	_, err := crow.Exec(t.Context(), f.DB, "ALTER TABLE books ADD COLUMN pages INTEGER NOT NULL DEFAULT 1")
	f.want("", err)
	f.undo("", renamed)
	f.wantRows("Herbal 2", `["Atlas"] 1`, "brass 1", "low NULL", "top X'00FF' 1")
}

func TestEraseTakesWhatWentAlong(t *testing.T) {
	f := start(t)
	f.want("", f.Journal.Erase(t.Context(), crow.Ref{Kind: "shelf", ID: 1}))
	f.wantRows("Herbal 2", "brass", "low NULL")
	f.revert(crow.NotFound, crow.Ref{Kind: "book", ID: 1})
}

// scrubCounter counts how often the files are cleared.
type scrubCounter struct {
	crow.Searcher
	scrubs *int
}

func (c scrubCounter) Forget(context.Context, ...string) error {
	*c.scrubs++
	return nil
}

func TestErasingSeveralItemsScrubsOnce(t *testing.T) {
	f, scrubs := start(t), 0
	env := *f.Env
	env.Search = scrubCounter{env.Search, &scrubs}
	j := journal.New(&env)
	f.want("", j.Declare(library(f.Env).Undoable...))
	f.want("", j.Erase(t.Context()))
	f.want(crow.NotFound, j.Erase(t.Context(), crow.Ref{Kind: "book", ID: 1}, crow.Ref{Kind: "book", ID: 2}, crow.Ref{Kind: "book", ID: 3}))
	if left, err := crow.One[int](t.Context(), f.DB, "SELECT count(*) FROM books"); err != nil || left != 0 || scrubs != 1 {
		t.Errorf("%d books are left after %d scrubs, %v", left, scrubs, err)
	}
}

func TestEraseScrubsATableThatIsNotSearched(t *testing.T) {
	f := start(t)
	f.change("UPDATE lamps SET name = 'zqsecret'")
	f.want("", f.Journal.Erase(t.Context(), crow.Ref{Kind: "lamp", ID: 1}))
	for _, file := range []string{"crow.db", "crow.db-wal"} {
		data, err := os.ReadFile(filepath.Join(f.DataDir, file))
		if f.want("", err); bytes.Contains(data, []byte("zqsecret")) {
			t.Errorf("%s has the text", file)
		}
	}
}

func TestARowReturnsAfterAllThatItRefersTo(t *testing.T) {
	for range 10 { // a wrong order may depend on a map's
		f := start(t)
		_, err := crow.Exec(t.Context(), f.DB, `ALTER TABLE lamps ADD COLUMN book INTEGER REFERENCES books ON DELETE CASCADE;
			UPDATE lamps SET book = 1`)
		f.want("", err)
		f.change("DELETE FROM shelves WHERE id = 1")
		f.revert("", crow.Ref{Kind: "shelf", ID: 1})
		f.wantRows("Herbal 2", `["Atlas"] 1`, "brass 1", "low NULL", "top X'00FF' 1")
	}
}
