package node_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

var localToken = strings.Repeat("5a", 32)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// database makes a file as a killed process leaves it: all its content is in the log.
func database(t testing.TB, path, script string) {
	t.Helper()
	live := filepath.Join(t.TempDir(), "live.db")
	db, err := sql.Open("sqlite", live)
	must(t, err)
	defer db.Close()
	_, err = db.Exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; BEGIN;" + script + "; COMMIT")
	must(t, err)
	for _, suffix := range []string{"", "-wal", "-shm"} {
		write(t, path+suffix, read(t, live+suffix))
	}
}

func keysOf(t testing.TB, seed byte) *wire.Keys {
	keys, err := wire.Derive(bytes.Repeat([]byte{seed}, wire.SeedSize))
	must(t, err)
	return keys
}

func identityOf(seed byte) string {
	return fmt.Sprintf(`{"version":1,"seed":"%x"}`, bytes.Repeat([]byte{seed}, wire.SeedSize))
}

// lateFolder returns a whole data folder, after more statements on its database.
func lateFolder(t testing.TB, more ...string) string {
	dir, friend := filepath.Join(t.TempDir(), "data"), keysOf(t, 2)
	database(t, filepath.Join(dir, "crow.db"), strings.NewReplacer(
		"@CROW_ID@", friend.CrowID, "@ED25519@", friend.Ed25519, "@SECP256K1@", friend.Secp256k1,
		"@TOKEN_HASH@", fmt.Sprintf("%x", sha256.Sum256([]byte(localToken))),
	).Replace(read(t, "testdata/new.sql"))+strings.Join(more, ";"))
	database(t, filepath.Join(dir, "datasets", "weights.db"), "CREATE TABLE weights (kg); INSERT INTO weights VALUES (41.5)")
	write(t, filepath.Join(dir, "instance-id"), "shed\n")
	write(t, filepath.Join(dir, "identity.json"), identityOf(1))
	write(t, filepath.Join(dir, "projects", "apiary-2", "workspace", "plan.md"), "Split in May.")
	return dir
}

func start(t testing.TB) *crowtest.Crow { return crowtest.New(t, servers.All()...) }

func bring(t testing.TB, c *crowtest.Crow, path string, dryRun bool) string {
	t.Helper()
	result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: path, DryRun: dryRun})
	must(t, err)
	return result.Text
}

// wantRows checks queries that each give one column, whose rows "|" joins.
func wantRows(t testing.TB, c *crowtest.Crow, wanted map[string]string) {
	t.Helper()
	for query, want := range wanted {
		rows, err := crow.All[string](c.Context(), c.Env.DB, query)
		if got := strings.Join(rows, "|"); err != nil || got != want {
			t.Errorf("%s\n got %q, %v\nwant %q", query, got, err, want)
		}
	}
}

// fingerprint covers the names, times and bytes of all that is in a folder.
func fingerprint(t testing.TB, dir string) string {
	sum := sha256.New()
	must(t, filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		must(t, err)
		info, err := file.Info()
		must(t, err)
		if fmt.Fprint(sum, path, info.ModTime(), info.Mode()); !file.IsDir() {
			fmt.Fprint(sum, read(t, path))
		}
		return nil
	}))
	return fmt.Sprintf("%x", sum.Sum(nil))
}
