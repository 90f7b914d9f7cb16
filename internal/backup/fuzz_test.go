package backup

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/config"
)

// A backup is refused as invalid, or else fits its checksum and names no file outside the home.
func FuzzRead(f *testing.F) {
	for _, name := range []string{databaseName, "data/projects/a/plan.txt", "data/../../x", "home/secrets/approval.key", "data/machine.key"} {
		var body bytes.Buffer
		archive := tar.NewWriter(&body)
		for _, entry := range [][2]string{{manifestName, `{"format": 1}`}, {name, "text"}} {
			_ = archive.WriteHeader(&tar.Header{Name: entry[0], Size: int64(len(entry[1]))}) // a buffer takes all
			_, _ = io.WriteString(archive, entry[1])
		}
		_ = archive.Close()
		f.Add(body.Bytes(), true)
		f.Add(body.Bytes(), false)
	}
	seal := func(body []byte) []byte { return fmt.Appendf(bytes.Clone(body), "sha256 %x\n", sha256.Sum256(body)) }
	k := &Keeper{Config: &config.Config{Home: "home", DataDir: filepath.Join("home", "data")}}
	f.Fuzz(func(t *testing.T, file []byte, sealed bool) {
		if sealed {
			file = seal(file)
		}
		_, err := read(t.Context(), bytes.NewReader(file), func(header *tar.Header, _ io.Reader) error {
			if way, err := filepath.Rel("home", k.place(header.Name)); err != nil || !filepath.IsLocal(way) || way == filepath.Join("data", "machine.key") {
				t.Errorf("%q was handed over", header.Name)
			}
			return nil
		})
		if err != nil && crow.KindOf(err) != crow.Invalid {
			t.Errorf("the error names no cause: %v", err)
		} else if err == nil && !bytes.Equal(file, seal(file[:len(file)-len(seal(nil))])) {
			t.Error("it was taken without its checksum")
		}
	})
}
