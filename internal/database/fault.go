package database

import (
	"errors"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
)

const restoreAdvice = "`crow backup --list` shows the backups and `crow restore FILE` brings one back; or salvage it with the sqlite3 program's .recover command"

var errNoDatabase = errors.New("is damaged, or is not a database")

// code returns SQLite's primary result code for err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

// explain turns a fault of the disk or the file into a message for the owner.
func (db *DB) explain(err error) error {
	if crow.KindOf(err) != crow.Internal {
		return err
	}
	folder := filepath.Dir(db.path)
	switch code(err) {
	case sqlite3.SQLITE_FULL:
		return crow.Errorf(crow.Unavailable, "nothing was saved: the disk that holds %s is full", folder)
	case sqlite3.SQLITE_IOERR:
		return crow.Errorf(crow.Unavailable, "the disk that holds %s is full or failing: %w", folder, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return crow.Errorf(crow.Unavailable, "the data folder %s is read-only, or Crow has no permission to write there or to one of %s, %[2]s-wal and %[2]s-shm: %w",
			folder, filepath.Base(db.path), err)
	case sqlite3.SQLITE_BUSY:
		return crow.Errorf(crow.Unavailable, "nothing was saved: another program has kept %s locked for 30 seconds", db.path)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return db.damaged(err)
	}
	return err
}

func (db *DB) damaged(cause error) error {
	err := crow.Errorf(crow.Unavailable, "the database %s is damaged (%w); %s", db.path, cause, restoreAdvice)
	db.damage.Store(&err)
	return err
}
