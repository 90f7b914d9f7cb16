package database

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
)

// lenient has SQLite open a file that was cut short, or whose schema is damaged.
const lenient = "writable_schema(ON)"

// IsDamage reports whether err is SQLite's finding that a file is damaged.
func IsDamage(err error) bool {
	return code(err) == sqlite3.SQLITE_CORRUPT || code(err) == sqlite3.SQLITE_NOTADB
}

// Copy writes any SQLite database, as it is at one moment, to a new file for
// its owner alone. In WAL mode it holds up no writer.
func Copy(ctx context.Context, from, to string) error {
	if err := os.WriteFile(to, nil, 0o600); err != nil {
		return err
	}
	return transfer(ctx, source(from, "rw", busyTimeout, lenient), address(to, "rw", "journal_mode(OFF)", "synchronous(OFF)"), nil)
}

// Overwrite gives the SQLite database at path the content of another, in one
// transaction, so that those who have it open go on with the new content.
// Once all writers are locked out it calls locked, unless that is nil, which
// may still read path and change from. If that fails, nothing changes.
func Overwrite(ctx context.Context, path, from string, locked func() error) error {
	return transfer(ctx, source(from, "rw", busyTimeout), address(path, "rw", busyTimeout, lenient), locked)
}

// transfer runs SQLite's online backup, and closes from.
func transfer(ctx context.Context, from *sql.DB, to string, locked func() error) error {
	defer from.Close()
	c, err := from.Conn(ctx)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.Raw(func(driver any) error {
		pages, err := driver.(interface {
			NewBackup(string) (*sqlite.Backup, error)
		}).NewBackup(to)
		if err != nil {
			return err
		}
		if locked != nil {
			if _, err = pages.Step(0); err == nil { // copies nothing, but takes the write lock and keeps it
				err = locked()
			}
		}
		if err == nil {
			_, err = pages.Step(-1) // in one step, which writers cannot make start again
		}
		if finished := pages.Finish(); err == nil {
			return finished
		}
		return err
	})
}

// CheckFile returns the damage that SQLite finds in a database that nobody has open.
func CheckFile(ctx context.Context, path string) error {
	handle := source(path, "immutable")
	defer handle.Close()
	var finding string
	if err := handle.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&finding); err != nil || finding == "ok" {
		return err
	}
	return errors.New(finding)
}

// Combine runs f as one transaction on the database at path, with another
// attached as `live`. Foreign keys are not enforced.
func Combine(ctx context.Context, path, live string, f func(crow.Tx) error) error {
	handle := source(path, "rw", busyTimeout, "secure_delete(ON)", "temp_store(MEMORY)")
	defer handle.Close()
	c, err := connect(ctx, handle)
	if err != nil {
		return err
	}
	defer func() { _ = c.close() }() // which undoes a transaction that failed
	if _, err = c.Exec(ctx, "ATTACH ? AS live", live); err == nil {
		err = c.control("BEGIN")
	}
	if err == nil {
		err = f(c)
	}
	if err != nil {
		return err
	}
	return c.control("COMMIT")
}

// Lost reports whether the file is missing, or too damaged for [Overwrite].
// Another program's database is an error.
func (db *DB) Lost(ctx context.Context) (bool, error) {
	if !db.opened {
		if err := checkHeader(db.path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoDatabase) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	handle := source(db.path, "rw", busyTimeout, lenient)
	defer handle.Close()
	_, err := handle.ExecContext(ctx, "PRAGMA schema_version")
	if IsDamage(err) {
		return true, nil
	}
	return false, db.explain(err)
}

// StartAfresh renames what is left of a database that nobody has open, with
// its log, and creates an empty one. It reports whether anything was left.
func (db *DB) StartAfresh(ctx context.Context, aside string) (left bool, err error) {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		err := os.Rename(db.path+suffix, aside+suffix)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return left, err
		}
		left = left || err == nil
	}
	return left, ensureFile(ctx, db.path)
}
