package backup_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/servers/memory"
)

type args = crowtest.Args

type home struct {
	*crowtest.Crow
	t *testing.T
}

func newHome(t *testing.T, others ...crow.Factory) home {
	return home{crowtest.New(t, append(others, memory.New)...), t}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (h home) save() string {
	h.t.Helper()
	s, err := apptest.Of(h).Backups.Save(h.t.Context(), filepath.Join(h.t.TempDir(), "one.crowbackup"))
	must(h.t, err)
	return s.Path
}

func (h home) daily() string {
	h.t.Helper()
	s, err := apptest.Of(h).Backups.Daily(h.t.Context())
	must(h.t, err)
	return s.Path
}

func (h home) restore(address string) backup.Outcome {
	h.t.Helper()
	checked, err := apptest.Of(h).Backups.Check(h.t.Context(), address, backup.Options{})
	must(h.t, err)
	defer checked.Close()
	out, err := checked.Restore(h.t.Context())
	must(h.t, err)
	return out
}

func (h home) refuse(address, why string) {
	h.t.Helper()
	checked, err := apptest.Of(h).Backups.Check(h.t.Context(), address, backup.Options{})
	if err == nil {
		checked.Close()
		h.t.Fatal("the backup was accepted")
	}
	h.Want(err.Error(), why)
}

func (h home) path(name string) string { return filepath.Join(apptest.Of(h).Config.Home, name) }

func (h home) write(name, text string) {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(text), 0o600))
}

// wantFiles takes "" for a file that must be missing.
func (h home) wantFiles(files map[string]string) {
	h.t.Helper()
	for name, want := range files {
		if got, _ := os.ReadFile(h.path(name)); string(got) != want {
			h.t.Errorf("%s holds %.40q, want %.40q", name, got, want)
		}
	}
}

func (h home) exec(statement string) {
	h.t.Helper()
	_, err := crow.Exec(h.t.Context(), h.Env.DB, statement)
	must(h.t, err)
}

func (h home) wantValue(query, want string) {
	h.t.Helper()
	got, err := crow.One[string](h.t.Context(), h.Env.DB, "SELECT ifnull(("+query+"), '') || ''")
	if err != nil || got != want {
		h.t.Errorf("%s gives %q, %v; want %q", query, got, err, want)
	}
}

func (h home) dataset(name, script string) *sql.DB {
	h.t.Helper()
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	db, err := sql.Open("sqlite", h.path(name))
	must(h.t, err)
	h.t.Cleanup(func() { db.Close() })
	_, err = db.Exec(script)
	must(h.t, err)
	return db
}
