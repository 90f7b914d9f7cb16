package archive

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func isDatabase(name string) bool {
	return slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, strings.ToLower(filepath.Ext(name)))
}

// isDatabaseLog reports whether SQLite keeps the file beside a database.
func isDatabaseLog(name string) bool {
	return slices.ContainsFunc([]string{"-wal", "-shm", "-journal"}, func(suffix string) bool {
		database, found := strings.CutSuffix(name, suffix)
		return found && isDatabase(database)
	})
}

// openSettled opens a file or, if it is a SQLite database, which may be in use,
// a copy of it as it is at one moment.
func openSettled(ctx context.Context, file string) (io.ReadCloser, error) {
	if !isDatabase(file) {
		return os.Open(file)
	}
	dir, err := os.MkdirTemp("", "crow-export-*")
	if err != nil {
		return nil, err
	}
	settled := filepath.Join(dir, "copy")
	err = copyDatabase(ctx, file, settled)
	if fault, ok := errors.AsType[*sqlite.Error](err); ok && slices.Contains([]int{sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT}, fault.Code()&0xff) {
		settled, err = file, nil
	}
	var content *os.File
	if err == nil {
		content, err = os.Open(settled)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return scratch{content, dir}, nil
}

func copyDatabase(ctx context.Context, from, to string) error {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(from))+"?mode=ro&_pragma=busy_timeout(10000)")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", to)
	return errors.Join(err, db.Close())
}

// A scratch is a file whose folder goes when it is closed.
type scratch struct {
	*os.File
	dir string
}

func (s scratch) Close() error { return errors.Join(s.File.Close(), os.RemoveAll(s.dir)) }
