package backup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/database"
)

func (h home) wantKept(pattern string, want int) []string {
	h.t.Helper()
	found, _ := filepath.Glob(filepath.Join(apptest.Of(h).Backups.Folder(), pattern))
	if len(found) != want {
		h.t.Fatalf("want %d of %s, have %v", want, pattern, found)
	}
	return found
}

func TestDailyBackupsRotateAndShareTheirFiles(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	photo, draft := strings.Repeat("photo", 10_000), strings.Repeat("draft", 10_000)
	h.write("data/files/photo", photo)
	h.write("data/projects/p/workspace/draft", draft)
	job := apptest.Of(h).Backups.Job()
	for _, want := range []int{0, 1, 1} {
		must(t, job.Run(t.Context()))
		h.wantKept("*_daily.*", want)
	}
	must(t, os.Remove(h.path("data/files/photo")))
	nextDay := func() {
		h.Advance(24 * time.Hour)
		must(t, job.Run(t.Context()))
	}
	for range 6 {
		nextDay()
	}
	h.wantKept("pool/*", 2)
	checked, err := apptest.Of(h).Backups.Check(t.Context(), h.wantKept("*_daily.*", 7)[0], backup.Options{})
	must(t, err)
	checked.Close()
	nextDay()
	object, kept := h.wantKept("pool/*", 1)[0], h.wantKept("*_daily.*", 7)

	h.write("data/projects/p/workspace/draft", "spoilt")
	h.restore(kept[0])
	h.wantFiles(map[string]string{"data/projects/p/workspace/draft": draft})
	must(t, os.WriteFile(object, []byte(photo), 0o600))
	h.refuse(kept[0], "its copy of data/projects/p/workspace/draft")
}

func TestAFailureIsShownUntilABackupSucceeds(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.Setenv("CROW_BACKUP_RECIPIENT", "AGE-SECRET-KEY-1MISTAKEN")
	_, failure := apptest.Of(h).Backups.Daily(t.Context())
	_, shown := apptest.Of(h).Backups.Status()
	if failure == nil || shown == nil {
		t.Fatalf("the errors are %v and %v", failure, shown)
	}
	h.Want(shown.Error(), "must hold public keys")
	h.WantNo(shown.Error(), "MISTAKEN")
	h.Setenv("CROW_BACKUP_RECIPIENT", "")
	h.daily()
	status, err := apptest.Of(h).Backups.Status()
	must(t, err)
	h.Want(status, "2027-03-10 12:00")
}

func TestABackupComesBeforeAMigration(t *testing.T) {
	t.Parallel()
	birds := func(scripts ...string) crow.Factory {
		files := fstest.MapFS{}
		for i, script := range scripts {
			files["migrations/"+string(rune('a'+i))+".sql"] = &fstest.MapFile{Data: []byte(script)}
		}
		return func(*crow.Env) crow.Server { return crow.Server{Name: "birds", Summary: "Birds.", Files: files} }
	}
	const first = "CREATE TABLE birds (name); INSERT INTO birds VALUES ('rook')"
	h := newHome(t, birds(first))
	h.wantKept("*", 0)
	newer, err := app.New(apptest.Of(h).Config, database.New(apptest.Of(h).DB.Path(), h.Env.Log), h.Env.Log, h.Env.Now, []crow.Factory{birds(first, "DELETE FROM birds")})
	must(t, err)
	must(t, newer.Open(t.Context()))
	must(t, newer.Close())
	h.wantValue("SELECT name FROM birds", "")

	h.write("skills/jam.md", "kept")
	h.restore(h.wantKept("*_before-migration.*", 1)[0])
	h.wantValue("SELECT name FROM birds", "rook")
	h.wantFiles(map[string]string{"skills/jam.md": "kept"})
}

func TestABackupThatWouldFillTheDiskIsRefused(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.daily()
	h.write("data/media/audio/endless", "")
	must(t, os.Truncate(h.path("data/media/audio/endless"), 15<<40)) // sparse, so it takes no room
	dir := t.TempDir()
	_, saving := apptest.Of(h).Backups.Save(t.Context(), filepath.Join(dir, "full.crowbackup"))
	_, daily := apptest.Of(h).Backups.Daily(t.Context())
	_, shown := apptest.Of(h).Backups.Status()
	for _, err := range []error{saving, daily, shown} {
		h.Want(fmt.Sprint(err), "free, and this needs 16 TB")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	h.wantKept("*_daily.*", 1)
}
