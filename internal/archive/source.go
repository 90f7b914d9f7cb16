package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// headSize is how much of a file importers see before they accept it.
const headSize = 8192

// Import implements [crow.Mover]. It also takes a File that has no Path.
func (m *Mover) Import(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	importers, err := chosen(append([]crow.Importer{m.importer()}, m.Catalog.Importers()...), req.As)
	if err != nil {
		return crow.Result{}, err
	}
	if req.Path == "" {
		return importFile(ctx, importers, req)
	}
	whole, err := filepath.Abs(req.Path) // "." names no folder in particular
	if err != nil {
		return crow.Result{}, unreadable(req, err)
	}
	req.Name = cmp.Or(req.Name, filepath.Base(whole))
	file, err := os.Open(req.Path)
	if err != nil {
		return crow.Result{}, unreadable(req, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return crow.Result{}, unreadable(req, err)
	}
	if info.IsDir() {
		return importFolder(ctx, importers, req)
	}
	folder, err := openZip(file, info.Size())
	if err != nil {
		return crow.Result{}, unreadable(req, err)
	}
	if importer, ok := forFolder(importers, folder, req.As); ok {
		req.Folder = folder
		return importer.Import(ctx, req)
	}
	req.File, req.Size = file, info.Size()
	return importFile(ctx, importers, req)
}

// chosen returns the importers that as names, or all for "".
func chosen(importers []crow.Importer, as string) ([]crow.Importer, error) {
	if as == "" {
		return importers, nil
	}
	words := slices.DeleteFunc(crow.Map(importers, func(i crow.Importer) string { return i.As }), func(word string) bool { return word == "" })
	if !slices.Contains(words, as) {
		slices.Sort(words)
		return nil, crow.Errorf(crow.Invalid, "nothing is imported as %.60q; choose from %s", as, strings.Join(slices.Compact(words), ", "))
	}
	return slices.DeleteFunc(importers, func(i crow.Importer) bool { return i.As != as }), nil
}

// pick returns the first importer that accepts a source or, if the owner chose
// them, the first that takes sources of its shape.
func pick(importers []crow.Importer, as string, takes, accepts func(crow.Importer) bool) (crow.Importer, bool) {
	i := slices.IndexFunc(importers, func(i crow.Importer) bool { return takes(i) && accepts(i) })
	if i < 0 && as != "" {
		i = slices.IndexFunc(importers, takes)
	}
	if i < 0 {
		return crow.Importer{}, false
	}
	return importers[i], true
}

func forFolder(importers []crow.Importer, folder fs.FS, as string) (crow.Importer, bool) {
	return pick(importers, as,
		func(i crow.Importer) bool { return folder != nil && i.AcceptsFolder != nil },
		func(i crow.Importer) bool { return i.AcceptsFolder(folder) })
}

func importFolder(ctx context.Context, importers []crow.Importer, req crow.ImportRequest) (crow.Result, error) {
	root, err := os.OpenRoot(req.Path)
	if err != nil {
		return crow.Result{}, unreadable(req, err)
	}
	defer root.Close()
	req.Folder = root.FS()
	importer, ok := forFolder(importers, req.Folder, req.As)
	if !ok {
		return crow.Result{}, unknown(importers, req, "folder")
	}
	return importer.Import(ctx, req)
}

func importFile(ctx context.Context, importers []crow.Importer, req crow.ImportRequest) (crow.Result, error) {
	file := bufio.NewReaderSize(req.File, headSize)
	head, err := file.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return crow.Result{}, unreadable(req, err)
	}
	req.File = file
	importer, ok := pick(importers, req.As,
		func(i crow.Importer) bool { return i.Accepts != nil },
		func(i crow.Importer) bool { return i.Accepts(strings.ToLower(req.Name), head) })
	if !ok {
		return crow.Result{}, unknown(importers, req, "file")
	}
	return importer.Import(ctx, req)
}

func unreadable(req crow.ImportRequest, err error) error {
	return crow.Errorf(crow.Invalid, "cannot read %s: %w", req.Name, err)
}

func unknown(importers []crow.Importer, req crow.ImportRequest, shape string) error {
	names := crow.Map(importers, func(i crow.Importer) string { return i.Name })
	return crow.Errorf(crow.Invalid, "%s is not a %s that Crow imports. It reads: %s.", req.Name, shape, strings.Join(names, "; "))
}

// A zip archive may unpack to freeSize, and beyond that to maxRatio times its size.
const (
	freeSize = 256 << 20
	maxRatio = 200
)

// openZip returns the inside of a zip archive, or nil if the file is not one.
func openZip(file io.ReaderAt, size int64) (fs.FS, error) {
	magic := make([]byte, 4)
	if n, _ := file.ReadAt(magic, 0); !bytes.Equal(magic[:n], []byte("PK\x03\x04")) {
		return nil, nil
	}
	z, err := zip.NewReader(file, size)
	if err != nil {
		return nil, errors.New("the zip archive is cut short or damaged")
	}
	room := uint64(freeSize + maxRatio*size) // the reader holds each entry to its stated size
	for _, f := range z.File {
		if name := strings.ReplaceAll(f.Name, `\`, "/"); strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..") {
			return nil, crow.Errorf(crow.Invalid, "the zip archive has a path outside its folder, %.100q", f.Name)
		}
		if f.UncompressedSize64 > room {
			return nil, crow.Errorf(crow.Invalid, "the zip archive unpacks to over %d times its size; if you trust it, unpack it and import the folder", maxRatio)
		}
		room -= f.UncompressedSize64
	}
	top, err := fs.ReadDir(z, ".")
	top = slices.DeleteFunc(top, func(e fs.DirEntry) bool { return e.Name() == "__MACOSX" })
	if err == nil && len(top) == 1 && top[0].IsDir() {
		return fs.Sub(z, top[0].Name())
	}
	return z, err
}
