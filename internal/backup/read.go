package backup

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/crow-mcp/crow"
)

func damaged(why string, args ...any) error {
	return crow.Errorf(crow.Invalid, "the backup is damaged: "+why, args...)
}

// read hands each entry of a backup but the manifest to each. Only once it has
// returned nil are they known to be what was written.
func read(ctx context.Context, r io.Reader, each func(*tar.Header, io.Reader) error) (about manifest, err error) {
	buffer, sum := bufio.NewReaderSize(watched{ctx, r}, bufferSize), sha256.New()
	archive := tar.NewReader(io.TeeReader(buffer, sum))
	header, err := archive.Next()
	if err != nil && !isMalformed(err) {
		return about, err
	} else if err != nil || header.Name != manifestName {
		return about, crow.Errorf(crow.Invalid, "this is not a file that `crow backup` wrote, or its start is damaged; for an export, use `crow import`")
	}
	if json.NewDecoder(io.LimitReader(archive, 1<<20)).Decode(&about) != nil {
		return about, damaged("its description cannot be read")
	} else if about.Format > format {
		return about, crow.Errorf(crow.Invalid, "the backup is from a newer Crow (%.40s); upgrade Crow", about.Crow)
	}
	for err == nil {
		if header, err = archive.Next(); err != nil {
			break
		} else if header.Typeflag != tar.TypeReg || header.Name != databaseName && !belongs(header.Name) {
			return about, damaged("it holds %.200q, which no backup of this Crow does", header.Name)
		}
		err = each(header, archive)
	}
	if !isMalformed(err) {
		return about, err
	}
	want := trailer(sum)
	got, err := io.ReadAll(io.LimitReader(buffer, int64(len(want))+1))
	switch {
	case err != nil && !isMalformed(err):
		return about, err
	case len(got) < len(want):
		return about, damaged("it was cut short")
	case string(got) != want:
		return about, damaged("it was altered, and no longer fits its checksum")
	}
	return about, nil
}

// isMalformed reports whether a tar file has ended, as it should or not.
func isMalformed(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, tar.ErrHeader) || errors.Is(err, tar.ErrFieldTooLong)
}

// verify checks a backup's file against its checksum.
func verify(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = read(ctx, file, func(*tar.Header, io.Reader) error { return nil })
	return err
}

// objectsOf returns the pool's objects that a backup needs, each with its
// file's name. It reads only headers.
func objectsOf(path string) (map[string]string, error) {
	objects := map[string]string{}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for archive := tar.NewReader(file); ; {
		header, err := archive.Next()
		if isMalformed(err) { // if it is damaged, it is of no use and needs no more
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object := header.PAXRecords[poolRecord]; object != "" {
			objects[object] = header.Name
		}
	}
}
