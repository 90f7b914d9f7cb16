package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/atomicfile"
)

const (
	filesPrefix = "files/"
	filesLabel  = "files in folders"
)

// A folder is a declared folder, and the one that its path starts at.
type folder struct {
	crow.Folder
	base string
}

func (f folder) onDisk(name string) string { return filepath.Join(f.base, filepath.FromSlash(name)) }

func (m *Mover) folders(tables []*table) []folder {
	all := []folder{{crow.Folder{Path: "skills"}, m.Home}}
	for _, t := range tables {
		for _, f := range t.Folders {
			all = append(all, folder{f, m.Env.DataDir})
		}
	}
	return all
}

func (e *export) writeFolders(ctx context.Context) error {
	for _, f := range e.folders(e.tables) {
		err := fs.WalkDir(os.DirFS(f.base), f.Path, func(name string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() {
				err = e.writeFile(ctx, f, name, file)
			}
			if errors.Is(err, fs.ErrNotExist) { // it was never made, or has just gone
				return ctx.Err()
			}
			return errors.Join(err, ctx.Err())
		})
		if err != nil {
			return crow.Errorf(crow.Unavailable, "cannot export the folder %s: %w", f.Path, err)
		}
	}
	return nil
}

func (e *export) writeFile(ctx context.Context, f folder, name string, file fs.DirEntry) error {
	switch {
	case file.Name() == ".env" || strings.HasPrefix(file.Name(), ".env."):
		e.account.Skip(name, "it may hold secrets")
	case isDatabaseLog(name), path.Dir(name) == f.Path && file.Name()[0] == '.': // the second is one of Crow's drafts
	case !file.Type().IsRegular():
		e.account.Skip(name, "it is a link or a special file")
	case !isPlain(name):
		e.account.Skip(fmt.Sprintf("%q", name), "its name has a backslash, or is not UTF-8")
	default:
		info, err := file.Info()
		if err != nil {
			return err
		}
		content, err := openSettled(ctx, f.onDisk(name))
		if err != nil {
			return err
		}
		defer content.Close()
		e.account.Add(filesLabel, 1)
		return e.copy(filesPrefix+name, &entry{Modified: crow.TimeOf(info.ModTime()), Executable: info.Mode()&0o100 != 0}, content)
	}
	return nil
}

// bringFiles copies the files of the folders, and notes where each is.
func (in *arrival) bringFiles(ctx context.Context) error {
	folders, names := in.folders(in.tables), in.manifest.names()
	for i, entryName := range names {
		name, isFile := strings.CutPrefix(entryName, filesPrefix)
		if !isFile {
			continue
		}
		crow.Report(ctx, i, len(names), filesLabel)
		if f, known := folderOf(folders, name); !known {
			in.account.Skip(entryName, "this Crow keeps no such folder")
		} else if err := errors.Join(ctx.Err(), in.bringFile(ctx, f, name)); err != nil {
			return crow.Errorf(crow.Unavailable, "cannot import the file %.200q: %w", name, err)
		}
	}
	return in.write(ctx, func(tx crow.Tx) error { return in.parts[filesPart].advance(ctx, tx, 1) })
}

func folderOf(folders []folder, name string) (folder, bool) {
	for _, f := range folders {
		if strings.HasPrefix(name, f.Path+"/") {
			return f, true
		}
	}
	return folder{}, false
}

func (in *arrival) bringFile(ctx context.Context, f folder, name string) error {
	about, wanted := in.manifest.Entries[filesPrefix+name], name
	if f.Place != nil {
		wanted = f.Place(name, in)
	}
	place, present := freePlace(ctx, f, wanted, about.SHA256)
	if in.files[name] = place; present || in.parts[filesPart].Done > 0 {
		in.account.Present(filesLabel, 1)
		return nil
	}
	if in.account.Add(filesLabel, 1); place != wanted {
		in.renamed++
	}
	if in.account.DryRun {
		return nil
	}
	content, err := in.folder.Open(filesPrefix + name)
	if err != nil {
		return err
	}
	defer content.Close()
	mode := fs.FileMode(0o600)
	if about.Executable {
		mode = 0o700
	}
	if err := atomicfile.Write(f.onDisk(place), content, mode); err != nil {
		return err
	}
	return os.Chtimes(f.onDisk(place), time.Time{}, about.Modified.In(time.UTC))
}

// freePlace returns the first of name, name-imported, name-imported-2 and so on
// that is free or, as present says, has that content already.
func freePlace(ctx context.Context, f folder, name, sum string) (place string, present bool) {
	extension := path.Ext(name)
	place = name
	for n := 1; ; n++ {
		info, err := os.Lstat(f.onDisk(place))
		if err != nil {
			return place, false
		}
		if info.Mode().IsRegular() && hasContent(ctx, f.onDisk(place), sum) {
			return place, true
		}
		place = strings.TrimSuffix(name, extension) + "-imported" + crow.FactIf(n > 1, fmt.Sprint("-", n)) + extension
	}
}

// hasContent reports whether a file has that SHA-256, as it is or as it would be exported.
func hasContent(ctx context.Context, file, sum string) bool {
	found, _ := sumOf(os.Open(file)) // one that cannot be read is another
	if found != sum && isDatabase(file) {
		found, _ = sumOf(openSettled(ctx, file))
	}
	return found == sum
}
