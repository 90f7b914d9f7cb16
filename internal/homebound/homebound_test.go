package homebound

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAMoveKeepsTheValueAndACopyDoesNot(t *testing.T) {
	value := func(home string) string {
		text, err := Value(filepath.Join(home, "id"), rand.Text)
		must(t, err)
		return text
	}
	home, moved, copied, other := t.TempDir(), filepath.Join(t.TempDir(), "moved"), t.TempDir(), t.TempDir()
	first := value(home)
	must(t, os.Rename(home, moved))
	must(t, os.CopyFS(copied, os.DirFS(moved)))
	value(other)
	must(t, os.WriteFile(filepath.Join(other, "id"), []byte(first), 0o600))

	if ofCopy := value(copied); ofCopy == first || value(copied) != ofCopy {
		t.Error("the copied home has no lasting value of its own")
	}
	if value(other) == first {
		t.Error("a file that was copied over another kept its value")
	}
	if value(moved) != first {
		t.Error("the moved home lost its value")
	}
}

func TestWhatCountsAsTheSamePlace(t *testing.T) {
	was := place{"sum", 1, "attic", "/data/id", "one"}
	for name, c := range map[string]struct {
		now  place
		same bool
	}{
		"a new container":              {place{"sum", 1, "f3a9", "/volume/id", ""}, true},
		"files that were put back":     {place{"sum", 2, "attic", "/data/id", "one"}, true},
		"a copy on another host":       {place{"sum", 2, "laptop", "/data/id", ""}, false},
		"a copy on a namesake":         {place{"sum", 2, "attic", "/data/id", "two"}, false},
		"a disk's clone, set up again": {place{"sum", 1, "attic", "/data/id", "two"}, false},
	} {
		if c.now.continues(was) != c.same {
			t.Errorf("%s: want %v", name, c.same)
		}
	}
}
