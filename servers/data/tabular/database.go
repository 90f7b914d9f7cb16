package tabular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/data/dataset/rawsql"
)

// A database is being built under a temporary name, so it needs no journal.
// It stays locked, which tells [sweep] that it is in use.
type database struct {
	conn *rawsql.Conn
	path string
}

func newDatabase(dir string) (*database, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, draftPrefix+"*")
	if err != nil {
		return nil, err
	}
	file.Close()
	db := &database{path: file.Name()}
	if db.conn, err = rawsql.Open(db.path, "mode=rw"); err == nil {
		err = db.conn.Exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL; BEGIN EXCLUSIVE")
	}
	if err != nil {
		db.discard()
		return nil, err
	}
	return db, nil
}

func (db *database) close() {
	if db.conn != nil {
		db.conn.Close()
		db.conn = nil
	}
}

// discard removes the temporary name.
func (db *database) discard() {
	db.close()
	os.Remove(db.path)
}

// publish gives the finished database its name, which must be free.
func (db *database) publish(path string) error {
	if err := db.conn.Exec("COMMIT"); err != nil {
		return err
	}
	db.close()
	err := os.Link(db.path, path)
	if err != nil {
		if _, absent := os.Lstat(path); errors.Is(absent, fs.ErrNotExist) { // a file system without links
			err = os.Rename(db.path, path)
		}
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // not every system can
		dir.Close()
	}
	return err
}

func (db *database) write(ctx context.Context, t Table, fields []field, rows *spool) error {
	name := dataset.SQLite.Quote(t.Name)
	columns := crow.Map(t.Columns, func(c Column) string { return dataset.SQLite.Quote(c.Name) + " " + c.Type })
	if err := cmp.Or(rows.rewind(), db.conn.Exec(fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(columns, ", ")))); err != nil {
		return err
	}
	insert, _, err := db.conn.Prepare(fmt.Sprintf("INSERT INTO %s VALUES (?%s)", name, strings.Repeat(", ?", len(fields)-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	for range t.Rows {
		r, err := rows.read()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i, f := range fields {
			if err := f.bind(insert, i, r.at(f.index)); err != nil {
				return err
			}
		}
		if _, err := insert.Step(); err != nil {
			return err
		}
	}
	return nil
}

func (r reading) bind(insert *rawsql.Stmt, i int, c cell) error {
	if !c.filled() || r.as != asTyped && c.missing() {
		return insert.BindNull(i)
	}
	switch r.as {
	case asInteger:
		return insert.BindInt(i, int64(c.as(r.style).value))
	case asReal:
		return insert.BindFloat(i, c.as(r.style).value)
	case asDate:
		return insert.BindText(i, readDate(c.text, r.order).iso)
	case asSerial:
		return insert.BindText(i, spell(fromSerial(c.as(r.style).value, false).Round(time.Second), false))
	}
	return insert.BindText(i, c.text)
}
