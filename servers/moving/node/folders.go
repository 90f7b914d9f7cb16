package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// filesPrefix starts the entries of an archive that are files of the data folder.
const filesPrefix = "files/"

// folders puts the datasets and the projects' folders in the draft.
func (m *move) folders(ctx context.Context) error {
	for _, top := range []string{"datasets", "projects"} {
		err := fs.WalkDir(m.from.folder, top, func(name string, file fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				m.account.Skip(name, "it cannot be read, or is a link that leads out of the folder")
			case file.IsDir() || m.isSidecar(name):
			case !file.Type().IsRegular():
				m.account.Skip(name, "it is a link or a special file")
			case !filepath.IsLocal(name) || strings.Contains(name, `\`):
				m.account.Skip(name, "its name cannot be used on every system")
			default:
				crow.Report(ctx, len(m.to.files), 0, "files read")
				return errors.Join(ctx.Err(), m.copyIn(ctx, name, file))
			}
			return nil
		})
		if err != nil {
			return crow.Errorf(crow.Unavailable, "cannot copy the folder %s: %w", top, err)
		}
	}
	if _, err := fs.Stat(m.from.folder, "tasks.db"); err == nil {
		m.skip("tasks.db", noPlace)
	}
	return nil
}

// isSidecar reports whether SQLite keeps a file beside a database that is there.
func (m *move) isSidecar(name string) bool {
	return slices.ContainsFunc(append([]string{"-shm"}, sidecars...), func(suffix string) bool {
		database, found := strings.CutSuffix(name, suffix)
		return found && strings.HasPrefix(string(headOf(m.from.folder, database)), magic)
	})
}

// copyIn copies a file to the draft. A database takes in the changes that its sidecars hold.
func (m *move) copyIn(ctx context.Context, name string, file fs.DirEntry) error {
	info, err := file.Info()
	if err != nil {
		return err
	}
	to := m.to.onDisk(filesPrefix + name)
	m.to.files[filesPrefix+name] = entry{Modified: crow.TimeOf(info.ModTime()), Executable: info.Mode()&0o100 != 0}
	if !strings.HasPrefix(string(headOf(m.from.folder, name)), magic) {
		return copyFile(m.from.folder, name, to)
	} else if err := snapshot(m.from.folder, name, to); err != nil {
		return err
	}
	db := openCopy(to)
	_, err = db.ExecContext(ctx, "SELECT count(*) FROM sqlite_schema; PRAGMA wal_checkpoint(TRUNCATE)")
	if errors.Join(err, db.Close()) != nil {
		m.note("The database " + name + " is damaged, and was copied as it is.")
	}
	for _, suffix := range append([]string{"-shm"}, sidecars...) {
		_ = os.Remove(to + suffix) // SQLite has removed most
	}
	return nil
}

// datasetAt returns the path within the data folder of a dataset whose whole
// path is from another machine, or from before its folder was moved.
func (m *move) datasetAt(old string, r row) string {
	parts := strings.Split(strings.ReplaceAll(old, `\`, "/"), "/")
	for i := range parts {
		name := path.Join(parts[i:]...)
		if _, found := m.to.files[filesPrefix+name]; found {
			return name
		}
	}
	r.mended("a dataset's file was not in the folder: put it in Crow's datasets folder")
	return path.Join("datasets", path.Base("/"+parts[len(parts)-1]))
}
