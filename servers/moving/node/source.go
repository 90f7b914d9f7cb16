package node

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/crow-mcp/crow"
)

// A SQLite file starts with magic, in a header of that size.
const (
	magic      = "SQLite format 3\x00"
	headerSize = 100
)

// sidecars end the names of the files beside a database that hold its latest changes.
var sidecars = []string{"-wal", "-journal"}

// isHeader reports whether a file starts as a SQLite database that no program
// has marked as its own. Crow marks its database, and Crow for Node does not.
func isHeader(head []byte) bool {
	return len(head) >= headerSize && string(head[:16]) == magic && string(head[68:72]) == "\x00\x00\x00\x00"
}

// isDatabase reports whether a file starts as a database of Crow for Node does.
func isDatabase(file string) bool {
	return isHeader(headOf(os.DirFS(filepath.Dir(file)), filepath.Base(file)))
}

// headOf returns as much of a header as can be read from a file.
func headOf(folder fs.FS, name string) []byte {
	file, err := folder.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head := make([]byte, headerSize)
	n, _ := io.ReadFull(file, head)
	return head[:n]
}

// databaseIn returns the path of the database in a data folder, a home or an install folder, or "".
func databaseIn(folder fs.FS) string {
	for _, name := range []string{"crow.db", "data/crow.db", ".crow/data/crow.db"} {
		if isHeader(headOf(folder, name)) {
			return name
		}
	}
	return ""
}

// A source is Node's data folder, and a private copy of its database. SQLite
// writes beside a database in WAL mode even to read it, so it never gets the original.
type source struct {
	folder fs.FS
	db     *sql.DB
	// sizes gives the number of rows in each table.
	sizes map[string]int
}

// openSource copies the database at name to the folder scratch, and checks it.
func openSource(ctx context.Context, folder fs.FS, name, scratch string) (*source, error) {
	file := filepath.Join(scratch, "copy.db")
	if err := snapshot(folder, name, file); err != nil {
		return nil, err
	}
	s := &source{sizes: map[string]int{}}
	var err error
	if s.folder, err = fs.Sub(folder, path.Dir(name)); err != nil {
		return nil, err
	}
	s.db = openCopy(file)
	if err = s.survey(ctx); err != nil && ctx.Err() == nil {
		err = crow.Errorf(crow.Invalid, "the database is damaged or cut short, and nothing was imported: %w", err)
	} else if err == nil && !s.has("memories") && !s.has("crow_context") && !s.has("project_spaces") && !s.has("research_projects") {
		err = crow.Errorf(crow.Invalid, "this is a SQLite database, but not one of Crow for Node: it has no table of memories or projects")
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func openCopy(file string) *sql.DB {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/"), RawQuery: "_pragma=trusted_schema(0)"}
	db, _ := sql.Open("sqlite", address.String()) // fails only for an unknown driver
	return db
}

// snapshot copies a database with its sidecars, at a moment when nothing writes to them.
func snapshot(folder fs.FS, name, to string) error {
	suffixes := append([]string{""}, sidecars...)
	state := func() (text string) {
		for _, suffix := range suffixes {
			if info, err := fs.Stat(folder, name+suffix); err == nil {
				text += fmt.Sprint(suffix, info.Size(), info.ModTime())
			}
		}
		return text
	}
	for range 3 {
		before := state()
		for _, suffix := range suffixes {
			_ = os.Remove(to + suffix) // of an earlier try
			if err := copyFile(folder, name+suffix, to+suffix); err != nil && (suffix == "" || !errors.Is(err, fs.ErrNotExist)) {
				return crow.Errorf(crow.Unavailable, "cannot make a working copy of the database: %w", err)
			}
		}
		if state() == before {
			return nil
		}
	}
	return crow.Errorf(crow.Conflict, "Crow for Node keeps writing to its database: stop it, and import again")
}

// survey checks and counts the ordinary tables, but for search indexes and SQLite's own.
func (s *source) survey(ctx context.Context) error {
	tables, err := crow.All[string](ctx, s, `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB '*_fts*' AND name NOT GLOB 'sqlite_*'`)
	for i := 0; i < len(tables) && err == nil; i++ {
		s.sizes[tables[i]], err = crow.One[int](ctx, s, "SELECT count(*) FROM "+quoted(tables[i])+" NOT INDEXED")
	}
	return err
}

// Query implements [crow.Querier].
func (s *source) Query(ctx context.Context, query string, args []any, each func(*sql.Rows) error) error {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *source) has(table string) bool {
	_, found := s.sizes[table]
	return found
}

func (s *source) columns(ctx context.Context, table string) ([]string, error) {
	return crow.All[string](ctx, s, "SELECT name FROM pragma_table_info(?)", table)
}

// each calls f for the rows of a table, if there is such a table.
func (s *source) each(ctx context.Context, table string, f func(values map[string]any) error) error {
	if !s.has(table) {
		return nil
	}
	columns, err := s.columns(ctx, table)
	if err != nil {
		return err
	}
	// The + hides a column's declared type, from which the driver would guess at times.
	list := strings.Join(crow.Map(columns, func(column string) string { return "+" + quoted(column) }), ", ")
	cells := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	order := crow.FactIf(slices.Contains(columns, "id"), " ORDER BY id")
	return s.Query(ctx, "SELECT "+list+" FROM "+quoted(table)+order, nil, func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		values := make(map[string]any, len(columns))
		for i, column := range columns {
			values[column] = cells[i]
		}
		return f(values)
	})
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
