package backup_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/database"
)

func TestACustomServersFilesAreKept(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	taken := map[string]string{"data/birds/rook.txt": "caw", "data/birds.json": "{}"}
	spared := []string{"data/machine.key", "data/.upload/half", "data/exports/site.zip", "data/old.crowbackup", "data/crow.db.damaged-1"}
	for name, text := range taken {
		h.write(name, text)
	}
	for _, name := range spared {
		h.write(name, "x")
		taken[name] = ""
	}
	must(t, database.Copy(t.Context(), apptest.Of(h).DB.Path(), h.path("data/work.db")))
	taken["data/work.db"] = ""

	other := newHome(t)
	other.write("data/birds.json", "replaced")
	other.write("data/shopping.txt", "eggs")
	taken["data/shopping.txt"] = "eggs"
	other.restore(h.save())
	other.wantFiles(taken)
}

func TestOthersFilesBesideTheDatabaseAreLeftAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	h, theirs := home{crowtest.NewWith(t, map[string]string{"CROW_DB_PATH": filepath.Join(dir, "crow.db")}), t}, filepath.Join(dir, "taxes.txt")
	must(t, os.WriteFile(theirs, []byte("theirs"), 0o600))
	s, err := apptest.Of(h).Backups.Daily(t.Context())
	if err != nil || s.Files != 0 || !slices.Equal(s.LeftOut, []string{theirs}) {
		t.Fatalf("got %+v, %v", s, err)
	}
	other := newHome(t)
	other.write("data/taxes.txt", "the backup's")
	h.Want(strings.Join(h.restore(other.save()).Notes, " "), "taxes.txt.from-backup")
	if text, _ := os.ReadFile(theirs); string(text) != "theirs" {
		t.Errorf("the file holds %q", text)
	}
}

// rot changes a byte of every object in the pool, and leaves its size and time.
func (h home) rot(objects int) {
	h.t.Helper()
	for _, object := range h.wantKept("pool/*", objects) {
		info, err := os.Stat(object)
		must(h.t, err)
		content, err := os.ReadFile(object)
		must(h.t, err)
		content[len(content)-1] ^= 1
		must(h.t, os.WriteFile(object, content, 0o600))
		must(h.t, os.Chtimes(object, info.ModTime(), info.ModTime()))
	}
}

func TestRotInThePoolIsMendedOrTold(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	long := strings.Repeat("words", 10_000)
	for _, name := range []string{"data/files/photo", "skills/kept.md", "skills/edited.md"} {
		h.write(name, long)
	}
	h.dataset("data/datasets/fruit.db", "CREATE TABLE t (n); INSERT INTO t VALUES (zeroblob(50000))")
	first := h.daily()
	h.write("skills/edited.md", "edited")
	h.rot(4)

	s, err := apptest.Of(h).Backups.Daily(t.Context())
	if want := []string{"data/files/photo", "home/skills/edited.md"}; err != nil || !slices.Equal(s.Damaged, want) {
		t.Fatalf("damaged are %v, %v; want %v", s.Damaged, err, want)
	}
	if _, err = apptest.Of(h).Backups.Status(); err == nil {
		t.Fatal("the status tells of no damage")
	}
	h.Want(err.Error(), "data/files/photo and 1 more")

	h.write("skills/kept.md", "spoilt")
	h.refuse(first, "--skip-damaged")
	checked, err := apptest.Of(h).Backups.Check(t.Context(), first, backup.Options{SkipDamaged: true})
	must(t, err)
	out, err := checked.Restore(t.Context())
	checked.Close()
	must(t, err)
	h.Want(strings.Join(out.Notes, " "), "home/skills/edited.md")
	h.wantFiles(map[string]string{"skills/kept.md": long, "skills/edited.md": "edited"})

	must(t, os.Remove(h.path("data/files/photo")))
	h.Advance(31 * 24 * time.Hour)
	h.daily()
	_, err = apptest.Of(h).Backups.Status()
	must(t, err)
}

func TestARestoreKeepsAGoodCopyOfWhatItReplaces(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	empty, long := h.save(), strings.Repeat("words", 10_000)
	h.write("skills/jam.md", long)
	h.daily()
	h.rot(1)
	h.restore(h.restore(empty).Replaced)
	h.wantFiles(map[string]string{"skills/jam.md": long})
}
