package fetch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A found is an entry of a folder, by its path within that.
type found struct {
	name string
	mode fs.FileMode
}

func (w *writer) folder(source string) error {
	source, err := filepath.Abs(source)
	if err == nil {
		source, err = filepath.EvalSymlinks(source)
	}
	if err != nil {
		return err
	}
	entries, err := w.survey(source)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.copy(source, entry); err != nil {
			return err
		}
	}
	return nil
}

// survey lists what is to be copied, so that a folder past the limits is refused before any of it is.
func (w *writer) survey(source string) (entries []found, err error) {
	self, err := os.Stat(filepath.Dir(w.root.Name()))
	if err != nil {
		return nil, err
	}
	var size int64
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(source, path) // it is below source
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || os.SameFile(info, self)):
			return fs.SkipDir
		case entry.Type().IsRegular():
			size += info.Size()
		case !entry.IsDir() && entry.Type() != fs.ModeSymlink: // such as an editor's socket
			return nil
		}
		if entries = append(entries, found{name, info.Mode()}); len(entries) > w.limits.Entries {
			return w.tooMany()
		}
		if size > w.limits.Bytes {
			return w.tooLarge()
		}
		return w.ctx.Err()
	})
	return entries, err
}

func (w *writer) copy(source string, entry found) error {
	switch entry.mode.Type() {
	case fs.ModeDir:
		return w.put(entry.name, fs.ModeDir, nil)
	case fs.ModeSymlink:
		target, err := linkTarget(source, entry.name)
		return errors.Join(err, w.put(entry.name, fs.ModeSymlink, strings.NewReader(target)))
	}
	f, err := os.Open(filepath.Join(source, entry.name))
	if err != nil {
		return err
	}
	defer f.Close()
	return w.put(entry.name, entry.mode, f)
}

// linkTarget returns a target with which the copy of a link means what the link
// does: relative inside the folder, and absolute outside it.
func linkTarget(folder, name string) (string, error) {
	dir := filepath.Join(folder, filepath.Dir(name))
	target, err := os.Readlink(filepath.Join(folder, name))
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	if inside, _ := filepath.Rel(folder, target); err == nil && filepath.IsLocal(inside) {
		return filepath.Rel(dir, target)
	}
	return target, err
}
