package archive

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// format is the version of the layout that this build writes, and the highest that it reads.
const format = 1

const (
	manifestName = "crow-export.json"
	sealName     = "crow-export.sha256"
	historyName  = "history.jsonl"
	maxManifest  = 64 << 20
)

func tableName(table string) string { return "tables/" + table + ".jsonl" }

func contentName(table string, id int64) string { return fmt.Sprintf("content/%s/%d", table, id) }

// A manifest says what an archive holds.
type manifest struct {
	Format  int       `json:"format"`
	Crow    string    `json:"crow"`
	Created crow.Time `json:"created_at"`
	// Schemas counts the migrations of each server.
	Schemas map[string]int `json:"schemas"`
	// LastIDs has the highest id that each table had used.
	LastIDs map[string]int64 `json:"last_ids"`
	Entries map[string]entry `json:"entries"`

	// sum is the manifest's own SHA-256, by which an archive is known.
	sum string
}

type entry struct {
	SHA256     string    `json:"sha256"`
	Lines      int       `json:"lines,omitempty"`
	Modified   crow.Time `json:"modified_at,omitempty"`
	Executable bool      `json:"executable,omitempty"`
}

func (m *manifest) names() []string { return slices.Sorted(maps.Keys(m.Entries)) }

func refused(why string, args ...any) error {
	return crow.Errorf(crow.Invalid, "the archive is refused: "+why, args...)
}

func seal(sum string) string { return sum + "  " + manifestName + "\n" }

// verify returns the manifest of an archive that is whole, unaltered and no newer than this build.
func verify(ctx context.Context, folder fs.FS, ours map[string]int) (*manifest, error) {
	m, err := readManifest(folder)
	if err != nil {
		return nil, err
	}
	for server, version := range m.Schemas {
		if have, known := ours[server]; known && version > have {
			return nil, refused("a newer Crow (%.40s) wrote its %s data; update Crow to import it", m.Crow, server)
		}
	}
	for _, name := range m.names() {
		if !isPlain(name) {
			return nil, refused("%.100q is a path outside its folder", name)
		}
		sum, err := sumOf(openEntry(folder, name))
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, bufio.ErrTooLong):
			return nil, refused("%.100q has a row of over %d MiB", name, maxLine>>20)
		case err != nil:
			return nil, refused("%.100q is missing or damaged: %w", name, err)
		case sum != m.Entries[name].SHA256:
			return nil, refused("%.100q has been altered", name)
		}
	}
	return m, fs.WalkDir(folder, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil {
			return refused("%w", err)
		}
		if _, listed := m.Entries[name]; listed || file.IsDir() || name == manifestName || name == sealName || file.Name()[0] == '.' {
			return nil // file managers leave hidden files in an unpacked one
		}
		return refused("%.100q has been added to it", name)
	})
}

func readManifest(folder fs.FS) (*manifest, error) {
	text, err := readSmall(folder, manifestName)
	m := &manifest{}
	if err == nil {
		err = json.Unmarshal(text, m)
	}
	if m.Format > format { // whatever else a newer manifest has
		return nil, refused("it has format %d, and this Crow reads up to %d; update Crow to import it", m.Format, format)
	} else if err != nil {
		return nil, refused("cannot read %s: %w", manifestName, err)
	}
	m.sum = fmt.Sprintf("%x", sha256.Sum256(text))
	if sealed, err := readSmall(folder, sealName); err != nil || string(sealed) != seal(m.sum) || m.Format < 1 {
		return nil, refused("%s has been altered, or %s is missing", manifestName, sealName)
	}
	return m, nil
}

func readSmall(folder fs.FS, name string) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxManifest {
		return nil, fmt.Errorf("it is over %d MiB", maxManifest>>20)
	}
	return io.ReadAll(io.LimitReader(file, maxManifest))
}

// isPlain reports whether a name stays within its folder, and means the same on every system.
func isPlain(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.ContainsAny(name, "\\\x00")
}

// sumOf returns the SHA-256 of a file that was just opened, and closes it.
func sumOf[F io.ReadCloser](file F, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
