package e2e

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

var nodeToken = strings.Repeat("c4", 32)

// runNode makes a database as Crow for Node does, and keeps it open.
func runNode(t *testing.T, dir string, memories int) *sql.DB {
	harness.Must(t, os.MkdirAll(dir, 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "instance-id"), []byte("porch"), 0o600))
	db, err := sql.Open("sqlite", filepath.Join(dir, "crow.db"))
	harness.Must(t, err)
	t.Cleanup(func() { db.Close() })
	_, err = db.Exec(fmt.Sprintf(`PRAGMA journal_mode = WAL;
		CREATE TABLE memories (id INTEGER PRIMARY KEY, content TEXT NOT NULL, category TEXT NOT NULL, importance INTEGER, created_at TEXT);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO memories SELECT 2 * i, 'Ring number ' || i, 'general', 5.5, '2026-03-01 08:30:00' FROM n;
		CREATE TABLE dashboard_settings_overrides (key TEXT, instance_id TEXT, value TEXT NOT NULL);
		INSERT INTO dashboard_settings_overrides VALUES ('mcp_local_token_hash', 'porch', '%x');
		CREATE TABLE oauth_tokens (token TEXT);
		INSERT INTO oauth_tokens VALUES ('unasked')`, memories, sha256.Sum256([]byte(nodeToken))))
	harness.Must(t, err)
	return db
}

func TestMovingFromNodeAtOurOwnPath(t *testing.T) {
	t.Parallel()
	const memories = 8000
	home := harness.NewHome(t)
	dir := filepath.Dir(home.DBPath())
	node := runNode(t, dir, memories)
	harness.Contains(t, home.Fail("import", dir), "still has", fmt.Sprint("process ", os.Getpid()))
	harness.Must(t, node.Close())
	original, err := os.ReadFile(home.DBPath())
	harness.Must(t, err)

	harness.Contains(t, home.Run("import", home.Dir, "--dry-run"), fmt.Sprint("memories: ", memories))
	harness.Contains(t, home.Fail("call", "memory_stats"), "crow import "+home.DBPath())

	killed := harness.Start(t, home.Command(home.Binary, "import", dir))
	harness.Await(t, "the translation", func() bool {
		_, err := os.Stat(filepath.Join(dir, ".node-import", "archive", "crow-export.sha256"))
		return err == nil
	})
	db := home.DB()
	var count, last int
	counted := func() bool {
		harness.Must(t, db.QueryRow("SELECT count(*), ifnull(max(id), 0) FROM memories").Scan(&count, &last))
		return count > 0
	}
	harness.Await(t, "the first memories", counted)
	killed.Kill()
	if killed.Wait(); counted() && count == memories {
		t.Fatal("the import ended before it was killed")
	}

	harness.Contains(t, home.Run("import", dir), fmt.Sprint("memories: ", memories-count), "local token: 1")
	if counted(); count != memories || last != 2*memories {
		t.Errorf("there are %d memories, up to id %d", count, last)
	}
	harness.Contains(t, home.Run("import", dir), "Imported nothing.")
	if kept, _ := os.ReadFile(filepath.Join(dir+"-node", "crow.db")); string(kept) != string(original) {
		t.Error("the original is not intact")
	}
	gateway := home.Serve()
	for token, status := range map[string]int{nodeToken: 200, strings.Repeat("d5", 32): 401} {
		if gateway.Token = token; gateway.Get("/crow.md").Status != status {
			t.Errorf("the token %s did not get %d", token, status)
		}
	}
}

func TestNestImportsAndExports(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "old crow")
	harness.Must(t, runNode(t, dir, 3).Close())
	b := browser.Open(t, harness.NewHome(t))
	b.Press("Import and export")
	b.Screenshot("moving")
	b.Fill("Folder or file", dir)
	b.Press("Check the path")
	b.Expect("Dry run of old crow", "Nothing has changed yet.", "oauth_tokens (1 row)")
	b.Screenshot("moving-dry-run")
	b.Press("Import now")
	b.Expect("The import has ended.")
	b.Row("Memories").Expect("3")

	b.Upload("File or zip", filepath.Join(dir, "crow.db"))
	b.Press("Check the file")
	b.Expect("Dry run of crow.db", "Here already", "zip the whole folder")
	b.Go("/dashboard/memory")
	b.Expect("Ring number 3")
}
