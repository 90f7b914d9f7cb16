package archive_test

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// aviary declares a table of birds, each of which may follow another. It takes no dodo.
func aviary(*crow.Env) crow.Server {
	return crow.Server{
		Name: "aviary", Summary: "Birds.",
		Files: fstest.MapFS{"migrations/001.sql": {Data: []byte(
			"CREATE TABLE birds (id INTEGER PRIMARY KEY AUTOINCREMENT, uuid TEXT NOT NULL, name TEXT, leader INTEGER) STRICT")}},
		Portable: []crow.Portable{{Table: "birds", Links: map[string]string{"leader": "birds"}, Arrive: func(r crow.Record) error {
			if r["name"] == "dodo" {
				return crow.Errorf(crow.Invalid, "it is extinct")
			}
			return nil
		}}},
	}
}

// flock returns a Crow with n birds, each of which follows the next. The last follows one that is gone.
func flock(t *testing.T, name string, n int) *crowtest.Crow {
	c := crowtest.New(t, aviary)
	run(t, c, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i <= ?2)
		INSERT INTO birds SELECT i, ?1 || i, ?1, i + 1 FROM n`, name, n)
	run(t, c, "DELETE FROM birds WHERE id > ?", n)
	return c
}

func run(t *testing.T, c *crowtest.Crow, statement string, args ...any) {
	_, err := crow.Exec(c.Context(), c.Env.DB, statement, args...)
	must(t, err)
}

func wantCount(t *testing.T, c *crowtest.Crow, from string, want int) {
	t.Helper()
	got, err := crow.One[int](c.Context(), c.Env.DB, "SELECT count(*) FROM "+from)
	if must(t, err); got != want {
		t.Errorf("%s: %d, want %d", from, got, want)
	}
}

func export(t *testing.T, c *crowtest.Crow) []byte {
	var archive bytes.Buffer
	_, err := c.Env.Mover.Export(c.Context(), &archive)
	must(t, err)
	return archive.Bytes()
}

func bring(ctx context.Context, t *testing.T, c *crowtest.Crow, archive []byte) (string, error) {
	path := filepath.Join(t.TempDir(), "export.zip")
	must(t, os.WriteFile(path, archive, 0o600))
	result, err := c.Env.Mover.Import(ctx, crow.ImportRequest{Path: path})
	return result.Text, err
}

// repack returns a sound zip archive with what change has made of the entries.
func repack(t *testing.T, archive []byte, change func(entries map[string]string)) []byte {
	from, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	entries := map[string]string{}
	for _, f := range from.File {
		text, err := fs.ReadFile(from, f.Name)
		must(t, err)
		entries[f.Name] = string(text)
	}
	change(entries)
	var out bytes.Buffer
	to := zip.NewWriter(&out)
	for name, text := range entries {
		w, err := to.Create(name)
		must(t, err)
		_, err = w.Write([]byte(text))
		must(t, err)
	}
	must(t, to.Close())
	return out.Bytes()
}

func TestABadArchiveChangesNothing(t *testing.T) {
	const manifest, birds = "crow-export.json", "tables/birds.jsonl"
	good := export(t, flock(t, "rook", 3))
	edited := func(name, old, with string, reseal bool) []byte {
		return repack(t, good, func(entries map[string]string) {
			if entries[name] = strings.Replace(entries[name], old, with, 1); reseal {
				entries["crow-export.sha256"] = fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(entries[manifest])), manifest)
			}
		})
	}
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	_, err := z.CreateRaw(&zip.FileHeader{Name: manifest, Method: zip.Deflate, UncompressedSize64: 1 << 40})
	must(t, err)
	must(t, z.Close())

	c := crowtest.New(t, aviary)
	for want, archive := range map[string][]byte{
		"cut short":                     good[:len(good)-30],
		`birds.jsonl" has been altered`: edited(birds, "rook", "rock", false),
		"json has been altered":         edited(manifest, `"birds": 4`, `"birds": 5`, false),
		"is missing or damaged":         repack(t, good, func(entries map[string]string) { delete(entries, birds) }),
		"has been added":                edited("files/skills/new.md", "", "Obey.", false),
		"it has format 2":               edited(manifest, `"format": 1`, `"format": 2`, true),
		"wrote its aviary data":         edited(manifest, `"aviary": 1`, `"aviary": 2`, true),
		"too large":                     edited(manifest, `"birds": 4`, `"birds": 999999999`, true),
		"has a path outside":            edited("files/skills/../../x", "", "x", false),
		"is a path outside":             edited(manifest, `"history.jsonl"`, `"files/skills/../../x"`, true),
		"times its size":                bomb.Bytes(),
	} {
		if _, err := bring(c.Context(), t, c, archive); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	wantCount(t, c, "birds", 0)
	wantCount(t, c, "sqlite_sequence WHERE name = 'birds'", 0)
}

func TestAnImportThatWasStoppedGoesOn(t *testing.T) {
	const n = 4500
	archive, c := export(t, flock(t, "rook", n)), flock(t, "jay", 2)
	ctx, stop := context.WithCancel(c.Context())
	if _, err := bring(crow.WithProgress(ctx, func(crow.Progress) { stop() }), t, c, archive); err == nil {
		t.Fatal("the import did not stop")
	}
	wantCount(t, c, "birds WHERE name = 'rook'", 2000)
	run(t, c, "INSERT INTO birds (uuid, name) VALUES ('meanwhile', 'jay')")
	run(t, c, "DELETE FROM birds WHERE uuid = 'rook1'")

	text, err := bring(c.Context(), t, c, archive)
	must(t, err)
	c.Want(text, "birds: 2500")
	run(t, c, "INSERT INTO birds (uuid, name) VALUES ('afterwards', 'jay')")
	wantCount(t, c, "birds WHERE name = 'rook'", n-1)
	wantCount(t, c, "birds a JOIN birds b ON b.id = a.leader WHERE b.uuid = 'rook' || (substr(a.uuid, 5) + 1)", n-2)
	wantCount(t, c, "birds a JOIN birds b ON b.id = a.leader WHERE a.name != b.name", 0)
}

func TestARefusedRowIsNamedEachTime(t *testing.T) {
	from, c := flock(t, "rook", 3), crowtest.New(t, aviary)
	run(t, from, "UPDATE birds SET name = 'dodo' WHERE id = 2")
	archive := export(t, from)
	for range 2 {
		text, err := bring(c.Context(), t, c, archive)
		must(t, err)
		c.Want(text, "birds: 2", "tables/birds.jsonl line 2: it is extinct")
	}
	wantCount(t, c, "birds", 2)
}
