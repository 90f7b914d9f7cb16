//go:build unix

package blob_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

func TestOnlyTheOwnerCanReadTheFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "files")
	store := blob.Disk(dir)
	put(t, store, "a/b/c", []byte("private"))
	must(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", name, info.Mode())
		}
		return err
	}))
	name, err := store.Path("a/b/c")
	must(t, err)
	if got, err := os.ReadFile(name); string(got) != "private" {
		t.Errorf("%s holds %q: %v", name, got, err)
	}
}

func TestALinkDoesNotLeadOutOfTheFolder(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	put(t, blob.Disk(outside), "file", []byte("outside"))
	must(t, os.Symlink(outside, filepath.Join(dir, "door")))
	store := blob.Disk(dir)
	_, putErr := store.Put(t.Context(), "door/file", strings.NewReader("changed"))
	_, openErr := store.Open(t.Context(), "door/file")
	for _, err := range []error{putErr, openErr, store.Delete(t.Context(), "door/file")} {
		wantError(t, err, crow.Unavailable, "escapes")
	}
	wantKeys(t, store, "")
	wantContent(t, blob.Disk(outside), "file", []byte("outside"))
}
