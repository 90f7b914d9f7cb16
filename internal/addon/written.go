package addon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/atomicfile"
)

const (
	// shippedFile, in an installed bundle, lists the files as its author made them.
	shippedFile = ".crow-shipped.json"
	// dependencies are the folders that a package manager or an interpreter fills.
	dependencies = "node_modules .venv venv __pycache__"
	// codeEndings and buildFiles mark what only the author of the new version may supply.
	codeEndings = ".js .mjs .cjs .jsx .ts .mts .cts .tsx .node .wasm .py .pyc .pth .go .rb .php .pl .lua " +
		".sh .bat .cmd .ps1 .jar .so .dylib .dll .exe .lock .dockerfile"
	buildFiles = "package.json package-lock.json npm-shrinkwrap.json .npmrc tsconfig.json deno.json pyproject.toml uv.toml " +
		"requirements.txt go.mod go.sum gemfile makefile dockerfile containerfile"
)

// sums has the checksum of each file and link of a folder, by its path with slashes.
type sums map[string]uint64

// sumsOf reads all of a folder but its dependencies.
func sumsOf(dir string) (sums, error) {
	all, files := sums{}, os.DirFS(dir)
	return all, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && slices.Contains(strings.Fields(dependencies), entry.Name()):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink:
			var target string
			target, err = fs.ReadLink(files, name)
			all[name] = xxhash.Sum64String(target)
		case entry.Type().IsRegular() && name != shippedFile:
			all[name], err = sumOf(files, name)
		}
		if errors.Is(err, fs.ErrNotExist) { // its server may still run
			delete(all, name)
			return nil
		}
		return err
	})
}

func sumOf(files fs.FS, name string) (uint64, error) {
	f, err := files.Open(name)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	sum := xxhash.New()
	_, err = io.Copy(sum, f)
	return sum.Sum64(), err
}

// writtenIn returns the files of a bundle that were made or changed since it was
// installed. For one that Crow did not install, that is all, and known is false.
func writtenIn(dir string) (written sums, known bool, err error) {
	var shipped sums
	text, _ := os.ReadFile(filepath.Join(dir, shippedFile))
	known = json.Unmarshal(text, &shipped) == nil
	all, err := sumsOf(dir)
	written = sums{}
	for name, sum := range all {
		if was, ok := shipped[name]; ok && was == sum {
			continue
		}
		written[name] = sum
		if database, isLog := strings.CutSuffix(name, "-wal"); isLog && all[database] != 0 { // SQLite's, of no use apart
			written[database] = all[database]
		}
	}
	return written, known, err
}

// A handover is what becomes of the files that were written into a bundle when
// another version takes its place. None is lost.
type handover struct {
	from string
	// kept go into the new version. Those aside go to the data folder, since they
	// are code, or the new version has no place for them.
	kept, aside []string
	// shipped are the new version's own files.
	shipped sums
}

func (m *Manager) asideDir(id string) string { return filepath.Join(m.data(id), "set-aside") }

// handover sorts what was written into the bundle that is installed, or was last removed.
func (m *Manager) handover(s *Staged) (h handover, err error) {
	if h.from = m.dir(s.Manifest.ID); !exists(h.from) {
		h.from = m.record(s.Manifest.ID)
	}
	if h.shipped, err = sumsOf(s.dir); err != nil {
		return h, err
	}
	written, known, err := writtenIn(h.from)
	if err != nil {
		return h, err
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return h, err
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		sum, ships := h.shipped[name]
		_, err := root.Lstat(name)
		switch free := errors.Is(err, fs.ErrNotExist); {
		case !isCode(s.Manifest, h.from, name) && (free || ships && known):
			h.kept = append(h.kept, name)
		case name == ".env" && s.Manifest.Docker != nil: // Crow writes it at each start
		case !ships || sum != written[name]:
			h.aside = append(h.aside, name)
		}
	}
	return h, nil
}

// isCode reports whether a file in dir is a program, or has a part in how the bundle runs.
func isCode(man *manifest.Manifest, dir, name string) bool {
	base := strings.ToLower(path.Base(name))
	if slices.Contains(strings.Fields(codeEndings), path.Ext(base)) || slices.Contains(strings.Fields(buildFiles), base) {
		return true
	}
	// The mode counts only without an ending, since some file systems call every file executable.
	if info, err := os.Stat(filepath.Join(dir, name)); err == nil && path.Ext(base) == "" && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		return true
	}
	named := append([]string{manifest.File}, man.Skills...)
	if man.Server != nil {
		named = slices.Concat(named, []string{man.Server.Command}, man.Server.Args)
	}
	if man.Docker != nil {
		named = append(named, man.Docker.Composefile, ".env")
	}
	return slices.ContainsFunc(named, func(word string) bool { return word[strings.LastIndexAny(word, `/\=@`)+1:] == path.Base(name) })
}

// makeFolders makes those of the kept files, so that the staged bundle is inspected as it will be.
func (h handover) makeFolders(staged string) (err error) {
	for _, name := range h.kept {
		err = errors.Join(err, os.MkdirAll(filepath.Join(staged, path.Dir(name)), 0o755))
	}
	return err
}

// carry copies the files, so that the older version stays whole, and notes which of staged's are its own.
func (h handover) carry(staged, aside string) error {
	for _, name := range h.kept {
		for _, own := range []string{name, name + "-wal", name + "-shm", name + "-journal"} { // another database's log would spoil it
			if _, ships := h.shipped[own]; ships {
				delete(h.shipped, own)
				if err := os.Remove(filepath.Join(staged, own)); err != nil {
					return err
				}
			}
		}
	}
	text, _ := json.Marshal(h.shipped) // strings and numbers
	list := filepath.Join(staged, shippedFile)
	if err := os.RemoveAll(list); err != nil { // one that came along may be a link
		return err
	}
	return errors.Join(atomicfile.Write(list, bytes.NewReader(text), 0o600), copyFiles(staged, h.from, h.kept), copyFiles(aside, h.from, h.aside))
}

// copyFiles copies the named files and links to a folder that has none of them.
func copyFiles(to, from string, names []string) error {
	for _, name := range names {
		if err := copyFile(filepath.Join(to, name), filepath.Join(from, name)); err != nil {
			return fmt.Errorf("keep %.200q, which was written into the bundle: %w", name, err)
		}
	}
	return nil
}

func copyFile(to, from string) error {
	if target, err := os.Readlink(from); err == nil {
		return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.Symlink(target, to))
	}
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if err := atomicfile.Write(to, f, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// some names the first few of a list.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
