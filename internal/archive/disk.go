package archive

import (
	"io/fs"
	"os"
	"path"
	"sync"
)

// A diskFolder is the file system of an [os.Root], from which no link leads
// out. A root opens each folder on the way to a file, so this keeps the last one.
type diskFolder struct {
	top *os.Root

	mu   sync.Mutex
	name string
	last *os.Root // nil if there is none
}

// Open implements [fs.FS].
func (d *diskFolder) Open(name string) (fs.File, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	if dir := path.Dir(name); dir != d.name {
		d.leave()
		d.name = dir
		d.last, _ = d.top.OpenRoot(dir) // the top reports the fault
	}
	if d.last != nil {
		if file, err := d.last.FS().Open(path.Base(name)); err == nil {
			return file, nil
		}
	}
	return d.top.FS().Open(name) // which also follows a link to another of its folders
}

// Stat implements [fs.StatFS], so that a pipe is not opened to learn what it is.
func (d *diskFolder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(d.top.FS(), name) }

// ReadDir implements [fs.ReadDirFS].
func (d *diskFolder) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(d.top.FS(), name) }

// leave closes the last folder.
func (d *diskFolder) leave() {
	if d.last != nil {
		_ = d.last.Close() // it was only read
	}
}
