package crow

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Insert adds a record from elsewhere, under its id if it has one. Its Links
// must already hold the ids of this Crow. A record that the table cannot take
// is [Invalid], and leaves the transaction as it was.
func (p Portable) Insert(ctx context.Context, tx Tx, r Record) (ID, error) {
	r, err := p.Complete(r)
	if err != nil {
		return 0, err
	}
	return p.insert(ctx, tx, r)
}

// rowsAtOnce is the number of records that share a statement in [Portable.InsertAll].
const rowsAtOnce = 100

// InsertAll is a quicker [Portable.Insert] for many records that
// [Portable.Complete] has returned. It tells done of each in order, with its
// id or why it was not taken, and stops at the first error that done returns.
func (p Portable) InsertAll(ctx context.Context, tx Tx, records []Record, done func(i int, id ID, err error) error) error {
	for start := 0; start < len(records); start += rowsAtOnce {
		group := records[start:min(start+rowsAtOnce, len(records))]
		last, together, err := p.insertTogether(ctx, tx, group)
		if err != nil {
			return err
		}
		for i, r := range group {
			id, refused := ID(r.Int("id")), error(nil)
			if !together {
				id, refused = p.insert(ctx, tx, r)
			} else if r["id"] == nil {
				id = last - ID(len(group)-1-i)
			}
			if err := done(start+i, id, refused); err != nil {
				return err
			}
		}
	}
	return nil
}

// insertTogether inserts a whole group of like records, or else none of them.
func (p Portable) insertTogether(ctx context.Context, tx Tx, group []Record) (last ID, inserted bool, err error) {
	unlike := func(r Record) bool {
		return (r["id"] == nil) != (group[0]["id"] == nil) || !maps.EqualFunc(r, group[0], func(_, _ any) bool { return true })
	}
	if len(group) < rowsAtOnce || slices.ContainsFunc(group, unlike) {
		return 0, false, nil
	}
	if last, err = p.insert(ctx, tx, group...); KindOf(err) == Invalid {
		return 0, false, nil
	}
	return last, err == nil, err
}

// insert writes completed records that have the same columns, and returns the last one's id.
func (p Portable) insert(ctx context.Context, tx Tx, records ...Record) (ID, error) {
	columns, rows, values, err := p.spell(records...)
	if err != nil {
		return 0, err
	}
	id, err := tx.Insert(ctx, "INSERT INTO "+p.Table+" "+columns+" VALUES "+rows, values...)
	return id, p.refusal(err)
}

// Update is [Portable.Insert] for a record that replaces the row with that id.
func (p Portable) Update(ctx context.Context, tx Tx, id ID, r Record) error {
	r = maps.Clone(r)
	r["id"] = int64(id)
	r, err := p.Complete(r)
	if err != nil {
		return err
	}
	columns, row, values, err := p.spell(r)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE "+p.Table+" SET "+columns+" = "+row+" WHERE id = ?", append(values, id)...)
	return p.refusal(err)
}

// spell returns as SQL the columns of like records and a row of marks for each, and their values.
func (p Portable) spell(records ...Record) (columns, rows string, values []any, err error) {
	names := slices.Sorted(maps.Keys(records[0]))
	for _, name := range names {
		if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return "", "", nil, Errorf(Invalid, "%s has no field %.60q", p.Table, name)
		}
	}
	values = make([]any, 0, len(records)*len(names))
	for _, r := range records {
		for _, name := range names {
			values = append(values, r[name])
		}
	}
	return `("` + strings.Join(names, `", "`) + `")`, repeated("("+repeated("?", len(names))+")", len(records)), values, nil
}

func repeated(text string, n int) string { return strings.TrimSuffix(strings.Repeat(text+",", n), ",") }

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
