package fetch_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/addon/fetch"
	"github.com/crow-mcp/crow/internal/property"
)

// An entry is a link if it has a target.
type entry struct{ name, text, target string }

func pack(format string, entries []entry) []byte {
	var out bytes.Buffer
	zipped, gzipped := zip.NewWriter(&out), gzip.NewWriter(&out)
	tarred := tar.NewWriter(gzipped)
	for _, e := range entries {
		z, h := &zip.FileHeader{Name: e.name, Method: zip.Deflate}, &tar.Header{Name: e.name, Size: int64(len(e.text)), Mode: 0o644}
		if e.target != "" {
			z.SetMode(fs.ModeSymlink)
			h.Typeflag, h.Linkname = tar.TypeSymlink, e.target
		}
		if format == "zip" {
			w, _ := zipped.CreateHeader(z)
			_, _ = w.Write([]byte(e.text + e.target))
		} else {
			_ = tarred.WriteHeader(h)
			_, _ = tarred.Write([]byte(e.text))
		}
	}
	if format == "zip" {
		_ = zipped.Close()
	} else {
		_ = errors.Join(tarred.Close(), gzipped.Close())
	}
	return out.Bytes()
}

// unpack also checks that nothing has appeared beside the bundle's folder.
func unpack(t *testing.T, format string, data []byte) (string, error) {
	t.Helper()
	top := t.TempDir()
	archive, dir := filepath.Join(top, "a."+format), filepath.Join(top, "new")
	if err := os.WriteFile(archive, data, 0o600); err != nil {
		t.Fatal(err)
	}
	err := fetch.Into(t.Context(), dir, archive, fetch.Limits{Bytes: 1 << 20, Entries: 20})
	if beside, _ := os.ReadDir(top); len(beside) != 2 {
		t.Fatalf("it wrote outside its folder: %v", beside)
	}
	return dir, err
}

func TestArchives(t *testing.T) {
	for _, format := range []string{"zip", "tar.gz"} {
		good := pack(format, []entry{{name: "a/b.txt", text: "tide"}, {name: "c", target: "a/b.txt"}})
		dir, err := unpack(t, format, good)
		if text, _ := os.ReadFile(filepath.Join(dir, "c")); err != nil || string(text) != "tide" {
			t.Errorf("%s: got %q, %v", format, text, err)
		}
		if _, err := unpack(t, format, good[:len(good)-5]); err == nil {
			t.Errorf("%s: a cut archive was accepted", format)
		}
		for want, entries := range map[string][]entry{
			"would be written outside": {{name: "../x", text: "x"}},
			"link that leads outside":  {{name: "up", target: ".."}, {name: "up/x", text: "x"}},
			"escapes":                  {{name: "bin/python", target: "../.."}, {name: "bin/python/x", text: "x"}},
			"more than 1 MiB":          {{name: "big", text: strings.Repeat("0", 3<<20)}},
			"may have 20 files":        {{name: strings.Repeat("d/", 30) + "x"}},
		} {
			if _, err := unpack(t, format, pack(format, entries)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", format, err, want)
			}
		}
	}
}

func TestNoArchiveWritesOutsideItsFolder(t *testing.T) {
	path := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", ".", "..", "bin/python"}), 1, 2), func(p []string) string { return strings.Join(p, "/") })
	property.Check(t, func(r *rapid.T) {
		var entries []entry
		for range 3 {
			entries = append(entries, entry{name: path.Draw(r, "link"), target: path.Draw(r, "target")})
		}
		_, _ = unpack(t, "zip", pack("zip", append(entries, entry{name: path.Draw(r, "folder") + "/x", text: "x"})))
	})
}

func TestAnOptionNeverReachesGit(t *testing.T) {
	for source, want := range map[string]string{"--upload-pack=x@y:z": "is not a folder", "ext::true": "is not a folder", "file://" + t.TempDir() + "#--all": "not the name of a branch"} {
		if err := fetch.Into(t.Context(), filepath.Join(t.TempDir(), "new"), source, fetch.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestAFolderPastTheLimitsIsNotCopied(t *testing.T) {
	source := t.TempDir()
	for _, name := range []string{"a", "b", "c"} {
		if err := os.WriteFile(filepath.Join(source, name), make([]byte, 1<<19), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for want, limits := range map[string]fetch.Limits{"more than 1 MiB": {Bytes: 1 << 20, Entries: 20}, "3 files": {Bytes: 2 << 20, Entries: 3}} {
		dir := filepath.Join(t.TempDir(), "new")
		err := fetch.Into(t.Context(), dir, source, limits)
		if copied, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(copied) > 0 {
			t.Errorf("got %v after %v, want %q", err, copied, want)
		}
	}
}
