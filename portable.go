package crow

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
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

// Insert adds a record from elsewhere, under its id if it has one. Its Links
// must already hold the ids of this Crow. A record that the table cannot take
// is [Invalid], and leaves the transaction as it was.
func (p Portable) Insert(ctx context.Context, tx Tx, r Record) (ID, error) {
	columns, values, err := p.arrive(r)
	if err != nil {
		return 0, err
	}
	id, err := tx.Insert(ctx, "INSERT INTO "+p.Table+" ("+strings.Join(columns, ", ")+") VALUES ("+marks(values)+")", values...)
	return id, p.refusal(err)
}

// Update is [Portable.Insert] for a record that replaces the row with that id.
func (p Portable) Update(ctx context.Context, tx Tx, id ID, r Record) error {
	r = maps.Clone(r)
	r["id"] = int64(id)
	columns, values, err := p.arrive(r)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE "+p.Table+" SET ("+strings.Join(columns, ", ")+") = ("+marks(values)+") WHERE id = ?", append(values, id)...)
	return p.refusal(err)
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

// arrive returns the columns of a completed copy of r, as SQL, and their values.
func (p Portable) arrive(r Record) (columns []string, values []any, err error) {
	if r, err = p.Complete(r); err != nil {
		return nil, nil, err
	}
	columns = slices.Sorted(maps.Keys(r))
	for i, column := range columns {
		if column == "" || strings.Trim(column, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return nil, nil, Errorf(Invalid, "%s has no field %.60q", p.Table, column)
		}
		columns[i], values = `"`+column+`"`, append(values, r[column])
	}
	return columns, values, nil
}

func marks(values []any) string { return strings.TrimSuffix(strings.Repeat("?, ", len(values)), ", ") }

// refusal makes SQLite's complaints about a record fit to show.
func (p Portable) refusal(err error) error {
	const unknownColumn, constraint, mismatch = 1, 19, 20
	if fault, ok := errors.AsType[interface {
		error
		Code() int
	}](err); ok && slices.Contains([]int{unknownColumn, constraint, mismatch}, fault.Code()&0xff) {
		return Errorf(Invalid, "%s cannot take the record: %s", p.Table, Clip(fault.Error(), 200))
	}
	return err
}
