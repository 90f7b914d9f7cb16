package crow

import (
	"context"
	"database/sql"
	"maps"
	"slices"
)

// A Portable lets the rows of a table travel: in an export, an import, a share
// or a sync. The table has no BLOB column that travels.
type Portable struct {
	Table string
	// Key lists the columns that say which row is the same one in another Crow.
	// It defaults to uuid.
	Key []string
	// Links maps each column that holds an [ID] to the table that the id is of.
	Links map[string]string
	// Omit lists the columns that never leave: secrets, and what Arrive derives.
	Omit []string
	// Arrive, if set, checks a record from elsewhere as a tool would check its
	// input, and fills in the columns that it lacks. Its error is [Invalid].
	Arrive func(r Record) error

	// The rest is for an export and its import. Leave and Relink are also given
	// the rows in the [Journal], which have no generated columns.

	// Leave, if set, takes out of a record what only this machine may know.
	Leave func(r Record)
	// Relink, if set, follows the references that Links cannot name, such as
	// ids within a text. The record's own id and its Links have been changed.
	Relink func(r Record, to Moves)
	// Fit, if set, makes a new record fit among the rows that are here, as by
	// giving it a free name. It runs in the transaction that inserts the record.
	Fit func(ctx context.Context, tx Tx, r Record) error
	// Address optionally names a unique column by which texts refer to a row.
	// An archive is refused if another row here has one of its addresses.
	Address string
	// Folders are the folders whose files go along with the table.
	Folders []Folder
	// Content, if set, has the bytes that each row stands for go along.
	Content *Content
}

// Read calls each for the rows that pass the filter.
func (p Portable) Read(ctx context.Context, q Querier, filter Filter, each func(Record) error) error {
	var columns []string
	var values, cells []any
	return q.Query(ctx, "SELECT * FROM "+p.Table+" WHERE "+filter.SQL(), filter.Args(), func(rows *sql.Rows) (err error) {
		if columns == nil {
			if columns, err = rows.Columns(); err != nil {
				return err
			}
			values = make([]any, len(columns))
			for i := range values {
				cells = append(cells, &values[i])
			}
		}
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		r := make(Record, len(columns))
		for i, column := range columns {
			if !slices.Contains(p.Omit, column) {
				r[column] = values[i]
			}
		}
		return each(r)
	})
}

// Complete returns a checked and completed copy of a record from elsewhere.
func (p Portable) Complete(r Record) (Record, error) {
	r = maps.Clone(r)
	for _, column := range p.Omit {
		delete(r, column)
	}
	if p.Arrive == nil {
		return r, nil
	}
	return r, p.Arrive(r)
}
