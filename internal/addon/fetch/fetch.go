// Package fetch copies a bundle from a folder, an archive or a git repository.
// It runs nothing of the bundle's, and writes only inside the folder it is given.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/crow-mcp/crow"
)

// maxDepth is the most folders that may lie above a file.
const maxDepth = 100

// Limits bound what a source may expand to.
type Limits struct {
	Bytes   int64
	Entries int
}

// Into copies source to a new folder dir. A folder's .git stays behind.
func Into(ctx context.Context, dir, source string, limits Limits) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	w := &writer{ctx: ctx, root: root, limits: limits}
	switch info, err := os.Stat(source); {
	case err == nil && info.Mode().IsRegular():
		return w.archive(source, info.Size())
	case err == nil && info.IsDir() && !isBareRepository(source):
		w.own = true
		return w.folder(source)
	case isGit(source):
		return w.repository(source)
	}
	return fmt.Errorf("%.200q is not a folder, a .zip or .tar.gz file, or a git URL", source)
}

// A writer puts entries into a folder that none can lead out of.
type writer struct {
	ctx          context.Context
	root         *os.Root
	limits, used Limits
	// own is set for a folder of this machine, whose links may point anywhere.
	own bool
}

// put writes one entry. The content of a link is its target.
func (w *writer) put(name string, mode fs.FileMode, content io.Reader) error {
	if err := w.write(filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))), mode, content); err != nil {
		return fmt.Errorf("%.200q: %w", name, err)
	}
	return w.ctx.Err()
}

func (w *writer) write(name string, mode fs.FileMode, content io.Reader) error {
	depth := strings.Count(name, string(filepath.Separator))
	if w.used.Entries++; w.used.Entries > w.limits.Entries || depth > maxDepth {
		return w.tooMany()
	}
	if !filepath.IsLocal(name) {
		return errors.New("it would be written outside the bundle's folder")
	}
	if err := w.parent(filepath.Dir(name)); err != nil {
		return err
	}
	switch {
	case mode.IsDir():
		return w.root.MkdirAll(name, 0o755)
	case mode&fs.ModeSymlink != 0:
		return w.link(name, content)
	case !mode.IsRegular():
		return errors.New("it is not a file, a folder or a link")
	}
	f, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	n, err := io.Copy(f, io.LimitReader(content, w.limits.Bytes-w.used.Bytes+1))
	if w.used.Bytes += n; w.used.Bytes > w.limits.Bytes {
		err = w.tooLarge()
	}
	return errors.Join(err, f.Close())
}

// parent makes the folders above an entry, which count as entries too.
func (w *writer) parent(dir string) error {
	if _, err := w.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return w.write(dir, fs.ModeDir, nil)
}

func (w *writer) tooMany() error {
	return crow.Errorf(crow.Invalid, "a bundle may have %d files, up to %d folders deep", w.limits.Entries, maxDepth)
}

func (w *writer) tooLarge() error {
	return crow.Errorf(crow.Invalid, "the bundle expands to more than %d MiB", w.limits.Bytes>>20)
}

func (w *writer) link(name string, content io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(content, 4096))
	if err != nil {
		return err
	}
	target := string(text)
	leaves := filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target))
	if leaves && !w.own && !isPython(name) {
		return errors.New("it is a link that leads outside the bundle's folder")
	}
	return w.root.Symlink(target, name)
}
