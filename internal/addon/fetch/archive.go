package fetch

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An archive may expand to maxRatio times its size, or to smallBundle if that is more.
const (
	maxRatio    = 100
	smallBundle = 64 << 20
)

func (w *writer) archive(path string, size int64) error {
	w.limits.Bytes = min(w.limits.Bytes, max(smallBundle, size*maxRatio))
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	switch name := strings.ToLower(path); {
	case strings.HasSuffix(name, ".zip"):
		err = w.zip(f, size)
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		err = w.tarGzip(f)
	default:
		return fmt.Errorf("%.200q is not a .zip or .tar.gz file; give one of those, or the bundle's folder", path)
	}
	if err != nil {
		return fmt.Errorf("unpack %s: %w", filepath.Base(path), err)
	}
	return nil
}

func (w *writer) zip(f *os.File, size int64) error {
	archive, err := zip.NewReader(f, size)
	if err != nil {
		return err
	}
	if len(archive.File) > w.limits.Entries {
		return w.tooMany()
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		mode := entry.Mode()
		if strings.HasSuffix(entry.Name, `\`) { // as Windows PowerShell writes a folder
			mode = fs.ModeDir
		}
		if err := errors.Join(w.put(entry.Name, mode, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) tarGzip(f *os.File) error {
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	// Headers and padding are read too, though nothing is written for them.
	stream := &io.LimitedReader{R: unzipped, N: 2 * w.limits.Bytes}
	for archive := tar.NewReader(stream); err == nil; {
		var header *tar.Header
		if header, err = archive.Next(); err == nil {
			err = w.tarEntry(header, archive)
		}
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, stream) // the checksum comes last
	}
	if stream.N == 0 {
		return w.tooLarge()
	}
	return err
}

func (w *writer) tarEntry(header *tar.Header, content io.Reader) error {
	switch header.Typeflag {
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeSymlink:
		content = strings.NewReader(header.Linkname)
	case tar.TypeLink: // becomes a copy
		original, err := w.root.Open(filepath.FromSlash(header.Linkname))
		if err != nil {
			return fmt.Errorf("%.200q is a link to %.200q, which is not a file of the bundle", header.Name, header.Linkname)
		}
		defer original.Close()
		content = original
	}
	return w.put(header.Name, header.FileInfo().Mode(), content)
}
