package table

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/tabular"
)

// readSheets reads a table by way of a temporary dataset, which settles its
// header and the order of its dates from the whole file before a row is kept.
func (r reader) readSheets(ctx context.Context, req crow.ImportRequest) error {
	dir, err := os.MkdirTemp("", "crow-import-")
	if err != nil {
		return crow.Errorf(crow.Unavailable, "cannot make a temporary folder: %w", err)
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "table.db")
	account, err := tabular.Import(ctx, req.Name, req.File, file, tabular.Options{})
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", file)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := db.PingContext(ctx); err != nil {
		return err
	}
	_ = os.RemoveAll(dir) // where an open file can go, a kill leaves no copy behind
	for _, t := range account.Tables {
		header := crow.Map(t.Columns, func(c tabular.Column) cell { return newCell(c.Name, "") })
		if slices.ContainsFunc(header, func(c cell) bool { return c.column == "content" }) {
			err = r.readSheet(ctx, db, t, header)
		} else if len(account.Tables) > 1 {
			r.Skip("sheet "+t.Name, errNoContent)
		} else {
			err = crow.Errorf(crow.Invalid, errNoContent)
		}
		if err != nil {
			return err
		}
	}
	if req.As == "" {
		r.Notef("It was read as memories, by its headings. For a table that takes SQL, import it with --as table.")
	}
	return nil
}

func (r reader) readSheet(ctx context.Context, db *sql.DB, t tabular.Table, header []cell) error {
	r.Notes = append(r.Notes, slices.DeleteFunc(t.Notes, func(note string) bool { return strings.Contains(note, "kept as") })...)
	rows, err := db.QueryContext(ctx, `SELECT * FROM "`+t.Name+`"`)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, into := make([]any, len(header)), make([]any, len(header))
	for i := range values {
		into[i] = &values[i]
	}
	for n := 1; rows.Next(); n++ {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		cells, where := slices.Clone(header), fmt.Sprint("data row ", n)
		for i := range cells {
			cells[i].text = textOf(values[i])
		}
		if last := cells[len(cells)-1]; slices.ContainsFunc(cells[1:], overflows) && strings.HasPrefix(last.heading, unheaded) {
			r.Skip(where, "it has more cells than there are headings: put quotes around a cell that holds a comma")
		} else if err := r.put(ctx, where, cells); err != nil {
			return err
		}
	}
	return rows.Err()
}

// unheaded starts the name that a column without a heading is given.
const unheaded = "column_"

func overflows(c cell) bool { return c.text != "" && strings.HasPrefix(c.heading, unheaded) }
