package aside_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/aside"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func occupy(t *testing.T, home, dir, content string) aside.Place {
	p := aside.Place{Home: home, DataDir: dir, DBPath: filepath.Join(dir, "crow.db")}
	must(t, os.MkdirAll(dir, 0o700))
	must(t, os.WriteFile(p.DBPath, []byte(content), 0o600))
	return p
}

func TestNoEarlierFolderIsReplaced(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"data-node", "data-node-2"} {
		p := occupy(t, home, filepath.Join(home, "data"), name)
		must(t, p.Move())
		moved, err := p.Moved()
		must(t, err)
		if content, _ := os.ReadFile(moved); string(content) != name || filepath.Base(filepath.Dir(moved)) != name {
			t.Errorf("%s holds %q, want %s", moved, content, name)
		}
	}
}

func TestAFolderThatMayHoldOtherThingsStays(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{home, filepath.Join(t.TempDir(), "Documents")} {
		if err := occupy(t, home, dir, "").Move(); crow.KindOf(err) != crow.Conflict {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
