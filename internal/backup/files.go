package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/internal/database"
)

// A file is one of the owner's, as it was when it was listed.
type file struct {
	name, path string
	fs.FileInfo
	stamp string
}

// stored reports whether it is a stored file, which is never changed in place.
func (f file) stored() bool { return strings.HasPrefix(f.name, storedName+"/") }

// stampOf returns a word that changes when a file, or its SQLite log, does.
func stampOf(name, path string) string {
	sum := sha256.New()
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(path + suffix); err == nil {
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// files lists what a backup takes, and what it has to leave out.
func (k *Keeper) files() (files []file, leftOut []string, err error) {
	roots, leftOut, err := k.roots()
	if err != nil {
		return nil, nil, err
	}
	files = []file{}
	own, _ := os.Stat(k.DB.Path()) // never opened as a file, which would drop SQLite's locks
	for _, root := range roots {
		top := realPath(k.place(root))
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = entry.Info()
			}
			name := root + filepath.ToSlash(strings.TrimPrefix(path, top))
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case errors.Is(err, fs.ErrPermission):
				leftOut = append(leftOut, path)
			case err != nil:
				return err
			case entry.IsDir() && strings.HasPrefix(entry.Name(), workPrefix):
				return fs.SkipDir
			case entry.IsDir(), isTransient(name, path), os.SameFile(own, info):
			case info.Mode().IsRegular():
				files = append(files, file{name, path, info, stampOf(name, path)})
			default:
				leftOut = append(leftOut, path)
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	return files, leftOut, nil
}

// isTransient reports whether a file is an unfinished upload or import, a
// backup itself, or the journal of a database, whose copy needs none.
func isTransient(name, file string) bool {
	if strings.HasPrefix(name, storedName+"/") {
		return strings.HasPrefix(name, storedName+"/.")
	}
	return isJournal(file) || strings.HasPrefix(path.Base(name), ".import-") || !isOwn(name) && path.Ext(name) == extension
}

var journals = [...]string{"-wal", "-shm", "-journal"}

func isJournal(file string) bool {
	return slices.ContainsFunc(journals[:], func(suffix string) bool {
		main, ok := strings.CutSuffix(file, suffix)
		return ok && sizeOf(main) > 0
	})
}

func isSQLite(path string) bool {
	_, err := database.ApplicationID(path)
	return err == nil
}

// open returns the file's content: for a database, a consistent copy in work,
// which lasts until the next call. A damaged one is taken byte for byte.
func (f file) open(ctx context.Context, work string) (*os.File, error) {
	if !f.stored() && isSQLite(f.path) {
		twin := filepath.Join(work, "dataset.db")
		if err := database.Copy(ctx, f.path, twin); err == nil {
			return os.Open(twin)
		} else if !database.IsDamage(err) && sizeOf(f.path) > 0 {
			return nil, fmt.Errorf("copy %s: %w", f.path, err)
		}
	}
	return os.Open(f.path)
}
