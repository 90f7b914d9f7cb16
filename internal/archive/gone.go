package archive

import (
	"context"
	"database/sql"
	"slices"

	"github.com/crow-mcp/crow"
)

// Erased implements [crow.Mover].
func (*Mover) Erased(ctx context.Context, tx crow.Tx, table string, row crow.Record) error {
	if row.Text("uuid") == "" {
		return nil
	}
	_, err := tx.Exec(ctx, "REPLACE INTO crow_import_bars VALUES (?, ?, ?)", table, row["uuid"], row["id"])
	return err
}

// Gone implements [crow.Mover].
func (m *Mover) Gone(ctx context.Context, q crow.Querier, table string, each func(uuid string, id crow.ID, erased bool)) error {
	return q.Query(ctx, `SELECT uuid, item, true FROM crow_import_bars WHERE part = ? UNION ALL
		SELECT before ->> 'uuid' AS uuid, item, false FROM crow_versions WHERE kind = ? AND after IS NULL AND uuid IS NOT NULL`,
		[]any{table, m.undoable(table).Kind}, func(row *sql.Rows) error {
			var uuid string
			var id int64
			var erased bool
			err := row.Scan(&uuid, &id, &erased)
			if err == nil {
				each(uuid, crow.ID(id), erased)
			}
			return err
		})
}

// undoable returns the zero value for a table that has no history.
func (m *Mover) undoable(table string) crow.Undoable {
	for _, s := range m.Catalog.Servers() {
		if i := slices.IndexFunc(s.Undoable, func(u crow.Undoable) bool { return u.Table == table }); i >= 0 {
			return s.Undoable[i]
		}
	}
	return crow.Undoable{}
}
