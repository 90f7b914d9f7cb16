package dataset

import (
	"errors"

	lib "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset/rawsql"
)

// explain turns any failure in the worker into an error for the user.
func explain(err error) error {
	if crow.KindOf(err) != crow.Internal {
		return err
	}
	e, ok := errors.AsType[*rawsql.Error](err)
	if !ok {
		return crow.Errorf(crow.Unavailable, "cannot read the dataset: %w", err)
	}
	if e.Code == lib.SQLITE_READONLY_ROLLBACK {
		return crow.Errorf(crow.Unavailable, "a write to this database was interrupted: the next write, or opening it with sqlite3, rolls that back")
	}
	switch e.Primary() {
	case lib.SQLITE_AUTH:
		return crow.Errorf(crow.Invalid, "ATTACH, VACUUM and pragmas that change a setting are not allowed")
	case lib.SQLITE_NOMEM, lib.SQLITE_TOOBIG:
		return crow.Errorf(crow.Invalid, "the statement was stopped at the memory limit of %d MiB", maxMemory>>20)
	case lib.SQLITE_FULL:
		return crow.Errorf(crow.Invalid, "nothing was changed: the database would pass its size limit of %d MiB, or the disk is full", maxDatabase>>20)
	case lib.SQLITE_NOTADB:
		return crow.Errorf(crow.Invalid, "the file is not a SQLite database; `crow import` makes one from CSV, TSV or xlsx")
	case lib.SQLITE_BUSY:
		return crow.Errorf(crow.Unavailable, "the database is locked by another statement or program: try again")
	case lib.SQLITE_CORRUPT, lib.SQLITE_IOERR, lib.SQLITE_CANTOPEN, lib.SQLITE_READONLY, lib.SQLITE_PERM:
		return crow.Errorf(crow.Unavailable, "cannot use the database: %w", e)
	}
	return errSQL(e.Message)
}
