package blob

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// unfinished is the folder of uploads under way. No key can name it.
const unfinished = ".unfinished"

// A Folder is a [Store] on the local disk, which only its owner can read.
// Neither a key nor a symbolic link leads out of it.
type Folder struct{ dir string }

// Disk returns the store in dir, which the first Put creates.
func Disk(dir string) *Folder { return &Folder{dir} }

func (f *Folder) String() string { return "the folder " + f.dir }

// Path returns the file in which an object is, or would be.
func (f *Folder) Path(key string) (string, error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(f.dir, key))
}

// Put implements [Store].
func (f *Folder) Put(ctx context.Context, key string, r io.Reader) (int64, error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	if err := os.MkdirAll(filepath.Join(f.dir, unfinished), 0o700); err != nil {
		return 0, f.fault(err)
	}
	from := &source{ctx: ctx, r: r}
	err := f.within(func(root *os.Root) error { return write(root, key, from) })
	if from.err != nil {
		return 0, from.err
	}
	if err != nil {
		return 0, f.fault(err)
	}
	return from.n, nil
}

func write(root *os.Root, key string, r io.Reader) error {
	draft := path.Join(unfinished, rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer root.Remove(draft) //nolint:errcheck // Sweep removes what this cannot.
	if _, err = io.Copy(file, r); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := root.MkdirAll(path.Dir(key), 0o700); err != nil {
		return err
	}
	if err := root.Rename(draft, key); err != nil {
		return err
	}
	syncFolders(root, key)
	return nil
}

// syncFolders makes the way to a new file survive a power cut, on the file
// systems that can sync a folder.
func syncFolders(root *os.Root, name string) {
	for name != "." && runtime.GOOS != "windows" {
		name = path.Dir(name)
		if folder, err := root.Open(name); err == nil {
			_ = folder.Sync()
			folder.Close()
		}
	}
}

type diskObject struct {
	*os.File
	size int64
}

func (o diskObject) Size() int64 { return o.size }

// Open implements [Store].
func (f *Folder) Open(_ context.Context, key string) (Object, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(f.dir, key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, notFound(key, f)
	}
	if err != nil {
		return nil, f.fault(err)
	}
	info, err := file.Stat()
	if err == nil && !info.IsDir() {
		return diskObject{file, info.Size()}, nil
	}
	file.Close()
	if err != nil {
		return nil, f.fault(err)
	}
	return nil, notFound(key, f)
}

// Delete implements [Store].
func (f *Folder) Delete(_ context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return f.fault(unlessMissing(f.within(func(root *os.Root) error { return root.Remove(key) })))
}

// List implements [Store].
func (f *Folder) List(ctx context.Context, prefix string) iter.Seq2[Info, error] {
	return func(yield func(Info, error) bool) {
		err := f.walk(ctx, ".", func(_ *os.Root, key string, info fs.FileInfo) error {
			if strings.HasPrefix(key, prefix) && checkKey(key) == nil && !yield(Info{key, info.Size(), info.ModTime()}, nil) {
				return fs.SkipAll
			}
			return nil
		})
		if err != nil {
			yield(Info{}, err)
		}
	}
}

// Link implements [Store]. A folder has no links.
func (f *Folder) Link(_ context.Context, key string, _ Download) (string, error) {
	return "", checkKey(key)
}

// Sweep implements [Store]. All that is unfinished in the folder is its own, whatever the key.
func (f *Folder) Sweep(ctx context.Context, before time.Time, _ ...string) error {
	return f.walk(ctx, unfinished, func(root *os.Root, name string, info fs.FileInfo) error {
		if info.ModTime().Before(before) {
			return root.Remove(name)
		}
		return nil
	})
}

// walk visits the files under top, less those that vanish meanwhile.
func (f *Folder) walk(ctx context.Context, top string, visit func(*os.Root, string, fs.FileInfo) error) error {
	return f.fault(unlessMissing(f.within(func(root *os.Root) error {
		return fs.WalkDir(root.FS(), top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || ctx.Err() != nil || !entry.Type().IsRegular() {
				return errors.Join(unlessMissing(err), ctx.Err())
			}
			info, err := entry.Info()
			if err == nil {
				err = visit(root, name, info)
			}
			return unlessMissing(err)
		})
	})))
}

func (f *Folder) within(do func(*os.Root) error) error {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root)
}

func (f *Folder) fault(err error) error {
	if err == nil {
		return nil
	}
	return crow.Errorf(crow.Unavailable, "cannot use %s: %w", f, err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
