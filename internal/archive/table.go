package archive

import (
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// A table is a declared table, with what the database says of it.
type table struct {
	crow.Portable
	// undoable is zero if the table has no history.
	undoable crow.Undoable
	columns  []column
	// numbered is set if the table never uses an id twice.
	numbered bool
}

type column struct {
	Name    string `json:"name"`
	Integer bool   `json:"whole"`
	// Bound is set for a foreign key.
	Bound bool `json:"bound"`
}

// isTime reports whether the column holds a [crow.Time], as its name tells.
func (c column) isTime() bool {
	return c.Integer && (strings.HasSuffix(c.Name, "_at") || strings.HasSuffix(c.Name, "_run") || strings.HasSuffix(c.Name, "_until"))
}

// tables returns every server's tables, each after those that it links to.
func (m *Mover) tables(ctx context.Context, q crow.Querier) (ordered []*table, err error) {
	var declared []*table
	for _, s := range m.Catalog.Servers() {
		for _, p := range s.Portable {
			t := &table{Portable: p, undoable: m.undoable(p.Table)}
			if err := t.describe(ctx, q); err != nil {
				return nil, err
			}
			declared = append(declared, t)
		}
	}
	visited := map[*table]bool{}
	var visit func(t *table)
	visit = func(t *table) {
		if visited[t] {
			return
		}
		visited[t] = true
		for _, c := range t.columns {
			if i := slices.IndexFunc(declared, func(other *table) bool { return other.Table == t.Links[c.Name] }); i >= 0 {
				visit(declared[i])
			}
		}
		ordered = append(ordered, t)
	}
	for _, t := range declared {
		visit(t)
	}
	return ordered, nil
}

func (t *table) describe(ctx context.Context, q crow.Querier) (err error) {
	t.columns, err = crow.All[column](ctx, q, `SELECT name, type = 'INTEGER' AS whole,
		name IN (SELECT "from" FROM pragma_foreign_key_list(?1)) AS bound FROM pragma_table_xinfo(?1)`, t.Table)
	if err == nil {
		t.numbered, err = crow.One[bool](ctx, q, "SELECT sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE name = ?", t.Table)
	}
	return err
}

// label is what an account calls the table's items.
func (t *table) label() string { return strings.ReplaceAll(t.Table, "_", " ") }

// leave makes a row fit to leave this machine.
func (t *table) leave(r crow.Record) {
	if t.Leave != nil {
		t.Leave(r)
	}
	for _, name := range t.Omit {
		delete(r, name)
	}
}

// lastID returns the highest id that a numbered table has ever used.
func lastID(ctx context.Context, q crow.Querier, table string) (int64, error) {
	return crow.One[int64](ctx, q, "SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = ?", table)
}

// schemas returns how many migrations each server has had.
func schemas(ctx context.Context, q crow.Querier) (map[string]int, error) {
	type schema struct {
		Owner   string `json:"owner"`
		Version int    `json:"version"`
	}
	all, err := crow.All[schema](ctx, q, "SELECT owner, version FROM crow_migrations WHERE owner NOT LIKE 'crow.%'")
	versions := map[string]int{}
	for _, s := range all {
		versions[s.Owner] = s.Version
	}
	return versions, err
}
