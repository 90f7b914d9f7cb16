package node

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/crow-mcp/crow"
)

// A draft is an unpacked archive of format 1 as it is written. The same source
// always gives the same bytes, by which a later import knows where to go on.
type draft struct {
	dir     string
	sheets  map[string]*sheet // by the name of their entry
	files   map[string]entry
	lastIDs map[string]int64
}

// A sheet is the JSON Lines of one table.
type sheet struct {
	file    *os.File
	lines   *bufio.Writer
	origins []place
}

// A place names a row of Node's.
type place struct {
	table string
	id    int64
}

func (p place) String() string { return p.table + crow.FactIf(p.id > 0, fmt.Sprint(" #", p.id)) }

type entry struct {
	SHA256     string    `json:"sha256"`
	Lines      int       `json:"lines,omitempty"`
	Modified   crow.Time `json:"modified_at,omitempty"`
	Executable bool      `json:"executable,omitempty"`
}

func newDraft(dir string) *draft {
	return &draft{dir: dir, sheets: map[string]*sheet{}, files: map[string]entry{}, lastIDs: map[string]int64{}}
}

func (d *draft) onDisk(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

// add writes a record without its nulls, which would hide the table's defaults.
func (d *draft) add(table string, r crow.Record, from place) error {
	maps.DeleteFunc(r, func(_ string, value any) bool { return value == nil })
	return d.addExactly(table, r, from)
}

func (d *draft) addExactly(table string, r crow.Record, from place) error {
	name := "tables/" + table + ".jsonl"
	s := d.sheets[name]
	if s == nil {
		file, err := create(d.onDisk(name))
		if err != nil {
			return err
		}
		s = &sheet{file: file, lines: bufio.NewWriter(file)}
		d.sheets[name] = s
	}
	s.origins, d.lastIDs[table] = append(s.origins, from), max(d.lastIDs[table], r.Int("id"))
	return json.NewEncoder(s.lines).Encode(r)
}

// origin returns the row of Node's for a place in an account, such as "tables/memories.jsonl line 7".
func (d *draft) origin(where string) string {
	var name string
	var line int
	if _, err := fmt.Sscanf(where, "%s line %d", &name, &line); err != nil || d.sheets[name] == nil {
		return where
	}
	return d.sheets[name].origins[line-1].String()
}

// seal ends the draft with its manifest.
func (d *draft) seal() error {
	entries := maps.Clone(d.files)
	for name, s := range d.sheets {
		if err := s.lines.Flush(); err != nil {
			return err
		}
		entries[name] = entry{Lines: len(s.origins)}
	}
	for name, e := range entries {
		file, err := os.Open(d.onDisk(name))
		if err != nil {
			return err
		}
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		e.SHA256 = fmt.Sprintf("%x", sum.Sum(nil))
		entries[name] = e
	}
	manifest := []byte(compact(map[string]any{"format": 1, "crow": "for Node", "last_ids": d.lastIDs, "entries": entries}))
	return errors.Join(
		os.MkdirAll(d.dir, 0o700), os.WriteFile(d.onDisk("crow-export.json"), manifest, 0o600),
		os.WriteFile(d.onDisk("crow-export.sha256"), fmt.Appendf(nil, "%x  crow-export.json\n", sha256.Sum256(manifest)), 0o600),
	)
}

func (d *draft) close() {
	for _, s := range d.sheets {
		_ = s.file.Close() // the import has checked what it holds
	}
}

func create(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

func copyFile(folder fs.FS, name, to string) error {
	content, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
