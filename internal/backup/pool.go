package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const (
	poolName = "pool"
	// smallFile is the size up to which each backup has its own copy of a file.
	smallFile = 16 << 10
)

// A pool holds one object for each version of a file, however many backups
// have it. An object's name is STAMP-SHA256, so an unchanged file is not read
// again. A nil pool takes nothing.
type pool struct {
	dir     string
	objects map[string]string // by stamp
}

func openPool(folder string) (*pool, error) {
	p := &pool{dir: filepath.Join(folder, poolName), objects: map[string]string{}}
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(p.dir)
	for _, entry := range entries {
		if stamp, sum, _ := strings.Cut(entry.Name(), "-"); len(sum) == 2*sha256.Size {
			p.objects[stamp] = entry.Name()
		}
	}
	return p, err
}

func (p *pool) takes(f file) bool { return p != nil && f.Size() > smallFile }

// lacks returns how many bytes a backup of the files is sure to add to the disk.
func (p *pool) lacks(files []file) (bytes int64) {
	for _, f := range files {
		if !p.takes(f) || p.objects[f.stamp] == "" && !f.stored() {
			bytes += f.Size()
		}
	}
	return bytes
}

// add returns the object of a file, which it writes if there is none.
func (p *pool) add(ctx context.Context, f file, work string) (string, error) {
	if object := p.objects[f.stamp]; object != "" {
		return object, nil
	}
	return p.put(ctx, f, work)
}

// put writes a file's object. A stored file on the same disk gets a second
// name, which takes no room.
func (p *pool) put(ctx context.Context, f file, work string) (string, error) {
	content, err := f.content(ctx, work)
	if err != nil {
		return "", err
	}
	defer content.Close()
	draft, sum := filepath.Join(work, f.stamp), sha256.New()
	defer os.Remove(draft) // a rename leaves it, if the object is the same file already
	if f.stored() && os.Link(f.path, draft) == nil {
		_, err = io.Copy(sum, watched{ctx, content})
	} else if err = needRoom(work, f.Size()+reserve); err == nil {
		err = create(draft, io.TeeReader(watched{ctx, content}, sum), 0o600)
	}
	if err != nil {
		return "", err
	}
	object := fmt.Sprintf("%s-%x", f.stamp, sum.Sum(nil))
	if err := os.Rename(draft, filepath.Join(p.dir, object)); err != nil {
		return "", err
	}
	p.objects[f.stamp] = object
	return object, nil
}

// keepOnly removes the objects that are not needed.
func (p *pool) keepOnly(needed map[string]string) error {
	entries, err := os.ReadDir(p.dir)
	for _, entry := range entries {
		if _, ok := needed[entry.Name()]; !ok {
			err = errors.Join(err, os.RemoveAll(filepath.Join(p.dir, entry.Name())))
		}
	}
	return err
}

// fits reports whether a sum is the one in an object's name.
func fits(object string, sum hash.Hash) bool {
	return strings.HasSuffix(object, fmt.Sprintf("-%x", sum.Sum(nil)))
}

// isSound reads an object, and reports whether it is as it was written.
func (p *pool) isSound(ctx context.Context, object string) bool {
	content, err := os.Open(filepath.Join(p.dir, filepath.Base(object)))
	if err != nil {
		return false
	}
	defer content.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, watched{ctx, content})
	return err == nil && fits(object, sum)
}

// create writes a new file through to the disk.
func create(path string, r io.Reader, mode os.FileMode) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, r)
	return errors.Join(err, out.Sync(), out.Close())
}
