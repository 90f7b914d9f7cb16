package backup

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"time"
)

const (
	// format is the version of the layout, raised when an older Crow would misread it.
	format       = 1
	manifestName = "crow-backup.json"
	databaseName = "crow.db"
	// poolRecord is the PAX record of an entry whose content is in the pool.
	poolRecord = "CROW.pool"
	bufferSize = 256 << 10
)

// A manifest is a backup's first entry.
type manifest struct {
	Format       int       `json:"format"`
	Crow         string    `json:"crow"`
	Taken        time.Time `json:"taken"`
	DataDir      string    `json:"data_dir"`
	DatabaseOnly bool      `json:"database_only,omitempty"`
	Addons       []string  `json:"addons,omitempty"`
}

// trailer is the line after the end of the tar file. Its sum is of all before it.
func trailer(sum hash.Hash) string { return fmt.Sprintf("sha256 %x\n", sum.Sum(nil)) }

// write streams a backup to path, and counts its files in s.
func write(ctx context.Context, path string, about manifest, o order, s *Summary) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer out.Close()
	buffer, sum := bufio.NewWriterSize(out, bufferSize), sha256.New()
	archive := tar.NewWriter(io.MultiWriter(buffer, sum))
	if err := writeHead(ctx, archive, about, o.snapshot()); err != nil {
		return err
	}
	for _, f := range o.files {
		switch err := writeFile(ctx, archive, f, o); {
		case err == nil:
			s.Files++
		case errors.Is(err, errUnreadable):
			s.LeftOut = append(s.LeftOut, f.path)
		case !errors.Is(err, errGone):
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	_, _ = buffer.WriteString(trailer(sum)) // Flush has the error
	if o.pool != nil {
		syncFolder(o.pool.dir)
	}
	return errors.Join(buffer.Flush(), out.Sync())
}

func writeHead(ctx context.Context, archive *tar.Writer, about manifest, snapshot string) error {
	text, err := json.Marshal(about)
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: manifestName, Mode: 0o600, ModTime: about.Taken, Size: int64(len(text))})
	}
	if err == nil {
		_, err = archive.Write(text)
	}
	if err != nil {
		return err
	}
	db, err := os.Open(snapshot)
	if err != nil {
		return err
	}
	defer db.Close()
	return writeEntry(ctx, archive, &tar.Header{Name: databaseName, Mode: 0o600, ModTime: about.Taken}, db)
}

var (
	errGone       = errors.New("the file was deleted meanwhile")
	errUnreadable = errors.New("the file cannot be read")
)

// content is [file.open], and tells the faults that a backup outlasts.
func (f file) content(ctx context.Context, work string) (*os.File, error) {
	content, err := f.open(ctx, work)
	if _, lost := os.Stat(f.path); err != nil && errors.Is(lost, fs.ErrNotExist) {
		return nil, errGone
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, errUnreadable
	}
	return content, err
}

func writeFile(ctx context.Context, archive *tar.Writer, f file, o order) error {
	header := &tar.Header{Name: f.name, Mode: int64(f.Mode() & 0o700), ModTime: f.ModTime(), Format: tar.FormatPAX}
	if o.pool.takes(f) {
		object, err := o.pool.add(ctx, f, o.work)
		if err != nil {
			return err
		}
		header.PAXRecords = map[string]string{poolRecord: object}
		return archive.WriteHeader(header)
	}
	content, err := f.content(ctx, o.work)
	if err != nil {
		return err
	}
	defer content.Close()
	return writeEntry(ctx, archive, header, content)
}

func writeEntry(ctx context.Context, archive *tar.Writer, header *tar.Header, content *os.File) error {
	info, err := content.Stat()
	if err != nil {
		return err
	}
	header.Size = info.Size()
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	if _, err = io.CopyN(archive, watched{ctx, content}, header.Size); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s shrank while it was read; try again", content.Name())
	}
	return err
}

// watched is a reader that ends with its context.
type watched struct {
	ctx context.Context
	io.Reader
}

func (w watched) Read(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Reader.Read(p)
}
