package dataset_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

const (
	birds = `CREATE TABLE birds (id INTEGER PRIMARY KEY, name TEXT NOT NULL DEFAULT 'crow', seen DATETIME);
		INSERT INTO birds VALUES (1, 'rook', '2024-03-01 10:00:00'), (2, 'jay', NULL), (3, 'chough', '2024-03-02');`
	endless = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) `
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, kind crow.Kind, text string) {
	t.Helper()
	if crow.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v (%s), want %s with %q", err, crow.KindOf(err), kind, text)
	}
}

// open opens a database as another program would.
func open(t testing.TB, path, statements string) *sql.DB {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(statements)
	must(t, err)
	return db
}

func fixture(t testing.TB, statements string) (source dataset.Source, path string) {
	t.Helper()
	dir := t.TempDir()
	path = filepath.Join(dir, "datasets", "100% bird #1.db")
	must(t, open(t, path, statements).Close())
	return dataset.File(dir, nil, path), path
}

func query(t testing.TB, source dataset.Source, sql string) dataset.Result {
	t.Helper()
	result, err := dataset.Query(t.Context(), source, sql, dataset.Limits{})
	must(t, err)
	return result
}

func wantAlone(t *testing.T, path string) {
	t.Helper()
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestValuesAreExact(t *testing.T) {
	source, _ := fixture(t, birds)
	result := query(t, source, `SELECT 9223372036854775807 a, 0.1 + 0.2 b, 2.0 c, seen, x'00ff' e, NULL f, 'NULL' g,
		'a|b' || char(10, 0) h, 9e999 i, '007' j, '' k FROM birds WHERE id = 1; -- the first`)
	want := `9223372036854775807 | 0.30000000000000004 | 2.0 | 2024-03-01 10:00:00 | x'00ff' | NULL | "NULL" | a\|b\n\x00 | Inf | 007 | `
	if got := strings.Split(result.Text(0), "\n"); len(got) != 3 || got[2] != want {
		t.Errorf("got %q", got)
	}
	data, err := json.Marshal(result.Rows)
	must(t, err)
	if want := `[[9223372036854775807,0.30000000000000004,2.0,"2024-03-01 10:00:00",{"hex":"00ff"},null,"NULL","a|b\n\u0000","Inf","007",""]]`; string(data) != want {
		t.Errorf("got %s", data)
	}
}

func TestQueryChangesNothing(t *testing.T) {
	for _, mode := range []string{"DELETE", "WAL"} {
		source, path := fixture(t, "PRAGMA journal_mode = "+mode+";"+birds)
		before, _ := os.ReadFile(path)
		other := filepath.Join(filepath.Dir(path), "other.db")
		for sql, want := range map[string]string{
			"DELETE FROM birds": "read-only",
			"WITH x AS (SELECT 1) DELETE FROM birds RETURNING id": "read-only",
			"CREATE TEMP TABLE t (a)":                             "read-only",
			"BEGIN":                                               "read-only",
			"VACUUM INTO '" + other + "'":                         "read-only",
			"ATTACH '" + other + "' AS o":                         "not allowed",
			"PRAGMA journal_mode = WAL":                           "not allowed",
			"PRAGMA hard_heap_limit = 1":                          "not allowed",
			"SELECT 1; DELETE FROM birds":                         "more than one",
			"SELECT 1;; SELECT 2":                                 "more than one",
			"SELECT 1\x00; SELECT 2":                              "NUL",
			"-- nothing":                                          "no statement",
			"SELECT ?":                                            "placeholder",
			`SELECT "wings" FROM birds`:                           "no such column",
			"SELECT load_extension('x')":                          "SQL error",
		} {
			_, err := dataset.Query(t.Context(), source, sql, dataset.Limits{})
			wantError(t, err, crow.Invalid, want)
		}
		for _, sql := range []string{"SELECT * FROM birds", "PRAGMA table_info(birds)", "SELECT ';' credit_limit FROM birds;"} {
			if got := query(t, source, sql); len(got.Rows) != 3 {
				t.Errorf("%s: got %v", sql, got)
			}
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Error("the file changed")
		}
		wantAlone(t, path)
	}
}

func TestLogWithChangesIsAnError(t *testing.T) {
	source, path := fixture(t, "PRAGMA journal_mode = WAL;"+birds)
	writer := open(t, path, "DELETE FROM birds")
	_, err := dataset.Query(t.Context(), source, "SELECT * FROM birds", dataset.Limits{})
	wantError(t, err, crow.Unavailable, "write-ahead log")
	must(t, writer.Close())
	if got := query(t, source, "SELECT * FROM birds"); len(got.Rows) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestLimits(t *testing.T) {
	source, _ := fixture(t, birds)
	for _, c := range []struct {
		sql    string
		limits dataset.Limits
		rows   int
		cut    dataset.Cut
	}{
		{"SELECT * FROM birds", dataset.Limits{Rows: 3}, 3, ""},
		{"SELECT * FROM birds", dataset.Limits{Rows: 2}, 2, dataset.CutRows},
		{endless + "SELECT i FROM n", dataset.Limits{}, dataset.DefaultRows, dataset.CutRows},
		{endless + "SELECT zeroblob(400) FROM n", dataset.Limits{Bytes: 1000}, 2, dataset.CutBytes},
		{"SELECT zeroblob(2000)", dataset.Limits{Bytes: 1000}, 0, dataset.CutBytes},
	} {
		got, err := dataset.Query(t.Context(), source, c.sql, c.limits)
		if err != nil || len(got.Rows) != c.rows || got.Cut != c.cut {
			t.Errorf("%s: got %d rows, cut %q, %v", c.sql, len(got.Rows), got.Cut, err)
		}
	}
	_, err := dataset.Query(t.Context(), source, endless+"SELECT max(i) FROM n", dataset.Limits{Time: 100 * time.Millisecond})
	wantError(t, err, crow.Invalid, "time limit")
	_, err = dataset.Query(t.Context(), source, "SELECT length(randomblob(400000000))", dataset.Limits{})
	wantError(t, err, crow.Invalid, "memory limit")
	_, err = dataset.Query(t.Context(), source, "SELECT 1"+strings.Repeat(" ", 1<<20), dataset.Limits{})
	wantError(t, err, crow.Invalid, "1 MiB")
}

func TestConcurrentQueriesGetTheirOwnAnswers(t *testing.T) {
	source, _ := fixture(t, birds)
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			got, err := dataset.Query(t.Context(), source, fmt.Sprint("SELECT ", i), dataset.Limits{Time: time.Minute})
			if err != nil || got.Rows[0][0].Raw != fmt.Sprint(i) {
				t.Errorf("%d: got %v, %v", i, got, err)
			}
		})
	}
	group.Wait()
}

func TestCheckPath(t *testing.T) {
	dir := t.TempDir()
	at := func(path string) string { return filepath.Join(dir, path) }
	for _, path := range []string{"crow.db", "tasks.db", "loose.db", "datasets/a.db", "datasets/b.db", "datasets/moved.db", "datasets-old/a.db", "projects/7/databases/a.db", "projects/7/a.db"} {
		open(t, at(path), "PRAGMA journal_mode = WAL; CREATE TABLE t (a)")
	}
	must(t, os.Symlink(at("crow.db"), at("datasets/soft.db")))
	must(t, os.Symlink(dir, at("datasets/up")))
	must(t, os.Symlink(at("datasets/a.db"), at("datasets/alias.db")))
	must(t, os.Link(at("crow.db"), at("datasets/hard.db")))
	must(t, os.Link(at("tasks.db-wal"), at("datasets/log.db")))
	must(t, os.Link(at("crow.db"), at("datasets/b.db-journal")))
	for path, want := range map[string]crow.Kind{
		"datasets/a.db": "", "datasets/alias.db": "", "projects/7/databases/a.db": "", "datasets/none.db": crow.NotFound,
		"crow.db": crow.Denied, "loose.db": crow.Denied, "none.db": crow.Denied, "datasets-old/a.db": crow.Denied,
		"projects/7/a.db": crow.Denied, "datasets/soft.db": crow.Denied, "datasets/up/loose.db": crow.Denied,
		"datasets/hard.db": crow.Denied, "datasets/log.db": crow.Denied, "datasets/b.db": crow.Denied, "datasets/moved.db": crow.Denied,
	} {
		if _, err := dataset.CheckPath(dir, []string{at("datasets/moved.db")}, at(path)); crow.KindOf(err) != want {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	_, err := dataset.CheckPath(dir, nil, "datasets/a.db")
	wantError(t, err, crow.Invalid, "absolute")
}

func TestPathIsCheckedAtEachQuery(t *testing.T) {
	source, path := fixture(t, birds)
	query(t, source, "SELECT 1")
	own := filepath.Join(path, "..", "..", "crow.db")
	open(t, own, birds)
	must(t, os.Remove(path))
	must(t, os.Link(own, path))
	_, err := dataset.Query(t.Context(), source, "SELECT 1", dataset.Limits{})
	wantError(t, err, crow.Denied, "own databases")
}

func TestSchema(t *testing.T) {
	source, _ := fixture(t, birds+`CREATE INDEX by_name ON birds (name); CREATE TABLE "it's ""odd""?" (bird REFERENCES birds (id));
		CREATE VIEW names AS SELECT name FROM birds; CREATE VIEW broken AS SELECT * FROM gone; CREATE VIRTUAL TABLE words USING fts5(body)`)
	tables, err := dataset.Schema(t.Context(), source)
	must(t, err)
	want := []string{
		"birds (3 rows): id INTEGER PRIMARY KEY, name TEXT NOT NULL DEFAULT 'crow', seen DATETIME; indexes: by_name",
		"broken (view): ", `it's "odd"? (0 rows): bird REFERENCES birds(id)`, "names (view): name TEXT", "words (0 rows): body",
	}
	if got := crow.Map(tables, dataset.Table.String); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNotADatabase(t *testing.T) {
	source, path := fixture(t, birds)
	must(t, os.WriteFile(path, bytes.Repeat([]byte("a,b\n"), 100), 0o600))
	_, err := dataset.Schema(t.Context(), source)
	wantError(t, err, crow.Invalid, "not a SQLite database")
}

func TestCreateAndWrite(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "projects", "3", "databases", "new.db")
	source := dataset.File(dir, nil, path)
	must(t, dataset.Create(t.Context(), source))
	if data, _ := os.ReadFile(path); !bytes.HasPrefix(data, []byte("SQLite format 3")) {
		t.Errorf("the new file holds %.20q", data)
	}
	wantError(t, dataset.Create(t.Context(), source), crow.Conflict, "exists")
	wantError(t, dataset.Create(t.Context(), dataset.File(dir, nil, filepath.Join(dir, "x.db"))), crow.Denied, "must be")
	for i, sql := range []string{"CREATE TABLE t (a UNIQUE)", "INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (2), (3) RETURNING a", "UPDATE t SET a = a"} {
		if change, err := dataset.Write(t.Context(), source, sql); err != nil || change.Rows != int64(i) {
			t.Errorf("%s: got %v, %v", sql, change, err)
		}
	}
	for _, sql := range []string{
		"INSERT OR FAIL INTO t VALUES (4), (1)", "DELETE FROM t; DELETE FROM t", "SELECT 1", "COMMIT", "ATTACH '" + path + "2' AS o",
		"VACUUM INTO '" + path + "2'", "PRAGMA max_page_count = 999999999", "PRAGMA journal_mode = WAL", "DELETE FROM sqlite_schema",
	} {
		_, err := dataset.Write(t.Context(), source, sql)
		wantError(t, err, crow.Invalid, "")
	}
	if got := query(t, source, "SELECT a FROM t").Text(0); got != "a\n---\n1\n2\n3" {
		t.Errorf("got %q", got)
	}
	wantAlone(t, path)
}

func TestServerErrorsHideThePassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	for _, engine := range []dataset.Engine{dataset.PostgreSQL, dataset.MySQL} {
		for _, form := range []string{"%s://u:sesame@%s/d", "%s://u:12/sesame@%s/d", "%s://u:sesame%%@%s/d", "%s://u:sesame@%s/d?sslmode=x", "%s u:sesame@%s"} {
			source := dataset.Server(engine, fmt.Sprintf(form, engine, listener.Addr()))
			_, err := dataset.Query(t.Context(), source, "SELECT 1", dataset.Limits{})
			if crow.KindOf(err) != crow.Unavailable || strings.Contains(fmt.Sprint(err, source), "sesame") {
				t.Errorf("%s: got %v", form, err)
			}
		}
	}
}

func TestCSVStaysText(t *testing.T) {
	source, _ := fixture(t, birds)
	var out strings.Builder
	must(t, query(t, source, `SELECT '=1+1' "@a", -5 b, ' -x' c, NULL d, 'x,"y"' e`).WriteCSV(&out))
	if want := "\ufeff'@a,b,c,d,e\n'=1+1,-5,' -x,,\"x,\"\"y\"\"\"\n"; out.String() != want {
		t.Errorf("got %q", out.String())
	}
}

func TestAnyTextKeepsItsCell(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a |\\\n\r\x00\u2028\u0085\"é"))).Draw(t, "text")
		result := dataset.Result{Columns: []string{text, "b"}, Rows: [][]dataset.Value{{{Kind: dataset.Text, Raw: text}, {Kind: dataset.Blob, Raw: text}}}}
		if got := result.Text(0); strings.Count(got, "\n") != 2 || strings.Count(got, " | ") != 3 || strings.ContainsAny(got, "\r\u2028\u0085") {
			t.Fatalf("got %q", got)
		}
		var back dataset.Result
		if data, err := json.Marshal(result); err != nil || json.Unmarshal(data, &back) != nil || !reflect.DeepEqual(back, result) {
			t.Fatalf("got %v from %s", back, data)
		}
	})
}

func BenchmarkSmallQuery(b *testing.B) {
	source, _ := fixture(b, birds)
	b.Run("warm", func(b *testing.B) {
		for b.Loop() {
			query(b, source, "SELECT * FROM birds")
		}
	})
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			dataset.StopWarm()
			query(b, source, "SELECT * FROM birds")
		}
	})
}
