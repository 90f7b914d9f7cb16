// Package journal gives declared tables their history, trash and undo.
//
// While a change is open, triggers copy each row that it touches, before and
// after, into one table of versions. The trash is the versions that ended a
// row. An undo writes the earlier copies back, and is a change like any other,
// so nothing is lost until it is erased.
package journal

import (
	"context"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// Files holds the migrations.
//
//go:embed migrations
var Files embed.FS

// Journal implements [crow.Journal].
type Journal struct {
	env       *crow.Env
	tables    map[string]crow.Undoable // by kind
	listeners []crow.ErasureListener
}

var _ crow.Journal = (*Journal)(nil)

// New returns a journal of no tables. It does no I/O.
func New(env *crow.Env) *Journal {
	return &Journal{env: env, tables: map[string]crow.Undoable{}}
}

// Declare adds tables. It fails for one that is incomplete or whose kind is taken.
func (j *Journal) Declare(tables ...crow.Undoable) error {
	for _, t := range tables {
		for _, name := range []string{t.Table, t.Kind, t.Text} {
			if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
				return fmt.Errorf("undoable table %q: its Table, Kind and Text must consist of lower-case letters, digits and underscores", t.Table)
			}
		}
		if other, taken := j.tables[t.Kind]; taken {
			return fmt.Errorf("undoable table %q: %q already has the kind %q", t.Table, other.Table, t.Kind)
		}
		j.tables[t.Kind] = t
	}
	return nil
}

func (j *Journal) known(kind string) error {
	if _, ok := j.tables[kind]; !ok {
		return crow.Errorf(crow.Invalid, "kind: %.60q has no history; use one of %s", kind,
			strings.Join(slices.Sorted(maps.Keys(j.tables)), ", "))
	}
	return nil
}

func name(item crow.Ref) string { return fmt.Sprintf("%s #%d", item.Kind, item.ID) }

func noItem(item crow.Ref) error { return crow.Errorf(crow.NotFound, "id: there is no %s", name(item)) }

// An edit is an open change. It implements [crow.Edit].
type edit struct {
	crow.Tx
	id      crow.ID
	now     crow.Time
	tables  map[string]*table // by kind
	allowed map[place]bool
}

// Change implements [crow.Journal].
func (j *Journal) Change(ctx context.Context, summary string, f func(crow.Edit) error) (crow.ID, error) {
	change, err := j.record(ctx, summary, func(e *edit) error { return f(e) })
	return change.ID, err
}

// record runs f as a change. It returns the zero Change if no version is left of it.
func (j *Journal) record(ctx context.Context, summary string, f func(*edit) error) (change crow.Change, err error) {
	err = j.env.DB.Write(ctx, func(tx crow.Tx) error {
		e, err := j.open(ctx, tx, summary)
		if err != nil {
			return err
		}
		if err := f(e); err != nil {
			return err
		}
		change, err = e.close(ctx)
		return err
	})
	return change, err
}

func (j *Journal) open(ctx context.Context, tx crow.Tx, summary string) (e *edit, err error) {
	e = &edit{Tx: tx, now: j.env.Stamp(), tables: map[string]*table{}, allowed: map[place]bool{}}
	for kind, declared := range j.tables {
		if e.tables[kind], err = watch(ctx, tx, declared); err != nil {
			return nil, fmt.Errorf("journal the table %s: %w", declared.Table, err)
		}
	}
	e.id, err = tx.Insert(ctx, "INSERT INTO crow_changes (at, caller, summary) VALUES (?, ?, ?)", e.now, crow.CallerOf(ctx).Name, summary)
	if err == nil {
		_, err = tx.Exec(ctx, "INSERT INTO crow_open_change VALUES (?)", e.id)
	}
	return e, err
}

func (e *edit) close(ctx context.Context) (crow.Change, error) {
	if _, err := e.Exec(ctx, "DELETE FROM crow_open_change"); err != nil {
		return crow.Change{}, err
	}
	// A row that came and went within the change was never there for anyone.
	if _, err := e.Exec(ctx, "DELETE FROM crow_versions WHERE change = ? AND coalesce(before, after) IS NULL", e.id); err != nil {
		return crow.Change{}, err
	}
	if dropped, err := e.Exec(ctx, "DELETE FROM crow_changes WHERE id = ? AND "+emptyChange, e.id); err != nil || dropped > 0 {
		return crow.Change{}, err
	}
	return changeByID(ctx, e, e.id)
}

// Supersede implements [crow.Edit].
func (e *edit) Supersede(ctx context.Context, old crow.Ref, by crow.ID) error {
	t, ok := e.tables[old.Kind]
	if !ok {
		return fmt.Errorf("no undoable table has the kind %q", old.Kind)
	}
	if removed, err := e.Exec(ctx, "DELETE FROM "+t.Table+" WHERE id = ?", old.ID); err != nil {
		return err
	} else if removed == 0 {
		return noItem(old)
	}
	_, err := e.Exec(ctx, "UPDATE crow_versions SET successor = ? WHERE kind = ? AND item = ? AND change = ?", by, old.Kind, old.ID, e.id)
	return err
}

// trash deletes an item, if the caller may.
func (e *edit) trash(ctx context.Context, item crow.Ref) error {
	t := e.tables[item.Kind]
	now, err := t.current(ctx, e, item.ID)
	if err == nil {
		err = e.allowImages(ctx, t, now)
	}
	if err != nil {
		return err
	}
	return e.Supersede(ctx, item, 0)
}
