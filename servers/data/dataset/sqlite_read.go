package dataset

import (
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	lib "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset/rawsql"
)

// This file and the others named sqlite_ run in the worker.

const sqliteSettings = "PRAGMA busy_timeout = 3000; PRAGMA temp_store = MEMORY;"

// readFile gives read a confined, read-only connection, and makes no side file.
//
// SQLite cannot read a WAL-mode file without making two, unless it is told that
// the file never changes. It then takes no lock and ignores the log, so the log
// must be empty and the file the same before and after.
func readFile(path string, read func(*rawsql.Conn) error) error {
	before, wal, err := inspect(path)
	if err != nil {
		return err
	}
	parameters := "mode=ro"
	if wal {
		parameters += "&immutable=1"
	}
	db, err := rawsql.Open(path, parameters)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := errors.Join(db.Exec(sqliteSettings), db.Confine()); err != nil {
		return err
	}
	err = read(db)
	if wal {
		if after, _, err := inspect(path); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
			return crow.Errorf(crow.Unavailable, "another program changed the dataset while it was being read: try again")
		}
	}
	return err
}

// inspect reports whether the file is in WAL mode, and refuses one whose log
// is not empty.
func inspect(path string) (info os.FileInfo, wal bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	if info, err = file.Stat(); err != nil {
		return nil, false, err
	}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
		return nil, false, crow.Errorf(crow.Unavailable, "the dataset's write-ahead log (%s) holds changes, so the file alone may be stale: "+
			"close the program that writes it, or run PRAGMA wal_checkpoint(TRUNCATE) there", log.Name())
	}
	var header [20]byte
	if _, err := file.ReadAt(header[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	return info, header[19] == 2, nil
}

// prepareOne compiles sql, which must be exactly one statement.
func prepareOne(db *rawsql.Conn, sql string) (*rawsql.Stmt, error) {
	stmt, rest, err := db.Prepare(sql)
	if err != nil {
		return nil, err
	} else if stmt == nil {
		return nil, errNoStatement()
	}
	second, _, err := db.Prepare(rest)
	if second != nil {
		second.Close()
	}
	switch {
	case second != nil || err != nil:
		err = crow.Errorf(crow.Invalid, "sql holds more than one statement: give one at a time")
	case stmt.Parameters() > 0:
		err = crow.Errorf(crow.Invalid, "sql holds a placeholder such as ? or :name: write the value in its place")
	default:
		return stmt, nil
	}
	stmt.Close()
	return nil, err
}

func querySQLite(db *rawsql.Conn, sql string, limits Limits) (Result, error) {
	stmt, err := prepareOne(db, sql)
	if err != nil {
		return Result{}, err
	}
	defer stmt.Close()
	rows := collector{Result: Result{Columns: stmt.Columns()}, limits: limits}
	if !stmt.ReadOnly() || len(rows.Columns) == 0 {
		return Result{}, errNotAQuery()
	}
	for {
		if more, err := stmt.Step(); !more {
			return rows.Result, err
		}
		row := make([]Value, len(rows.Columns))
		room := limits.Bytes // a row that fills it is dropped, so no more is copied
		for i := range row {
			if row[i], err = sqliteValue(stmt, i, max(room, 0)); err != nil {
				return Result{}, err
			}
			room -= len(row[i].Raw)
		}
		if !rows.add(row) {
			return rows.Result, nil
		}
	}
}

func sqliteValue(stmt *rawsql.Stmt, i, room int) (v Value, err error) {
	switch stmt.Type(i) {
	case lib.SQLITE_NULL:
		return Value{}, nil
	case lib.SQLITE_INTEGER:
		return Value{Number, strconv.FormatInt(stmt.Int(i), 10)}, nil
	case lib.SQLITE_FLOAT:
		digits := FormatFloat(stmt.Float(i), 64)
		if !strings.ContainsAny(digits, ".eI") {
			digits += ".0" // as SQLite tells it from an integer
		}
		return Value{Number, digits}, nil
	case lib.SQLITE_BLOB:
		v.Kind = Blob
	default:
		v.Kind = Text
	}
	v.Raw, err = stmt.Text(i, room)
	return v, err
}
