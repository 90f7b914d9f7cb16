package replica

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// watch has every change of a row noted in replica_touched, whichever process
// makes it, and notes all that may have changed while nothing watched.
func watch(ctx context.Context, tx crow.Tx) error {
	if err := unwatch(ctx, tx); err != nil {
		return err
	}
	script := []string{watchReads, "INSERT OR IGNORE INTO replica_touched (kind, key) SELECT kind, key FROM replica_items"}
	for _, t := range tables {
		touch := func(row, from string) string {
			return of(row, fmt.Sprintf("INSERT INTO replica_touched (kind, key) SELECT '%s', %s %s WHERE %s ON CONFLICT DO NOTHING", t.kind, t.key, from, t.scope))
		}
		script = append(script, touch("", "FROM "+t.kind), fmt.Sprintf(`
			CREATE INDEX replica_%[1]s_keys ON %[1]s (%[2]s);
			CREATE TRIGGER replica_%[1]s_insert AFTER INSERT ON %[1]s BEGIN %[4]s; END;
			CREATE TRIGGER replica_%[1]s_update AFTER UPDATE OF project_id, %[3]s ON %[1]s BEGIN %[4]s; %[5]s; END;
			CREATE TRIGGER replica_%[1]s_delete AFTER DELETE ON %[1]s BEGIN %[5]s; END`,
			t.kind, of("", t.key), strings.Join(t.fields, ", "), touch("new.", ""), touch("old.", "")))
	}
	_, err := tx.Exec(ctx, strings.Join(script, ";\n"))
	return err
}

// rewatch starts to watch a database that was restored.
func (r replica) rewatch(ctx context.Context) error {
	return drain(ctx, r.DB, "SELECT peer FROM replica_peers WHERE NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)",
		[]any{"replica_" + tables[0].kind + "_insert"}, func(tx crow.Tx, _ []string) error { return watch(ctx, tx) })
}

// unwatch frees writes of the cost of watch.
func unwatch(ctx context.Context, tx crow.Tx) error {
	for _, t := range tables {
		if _, err := tx.Exec(ctx, of("replica_"+t.kind, `
			DROP INDEX IF EXISTS @_keys; DROP TRIGGER IF EXISTS @_read;
			DROP TRIGGER IF EXISTS @_insert; DROP TRIGGER IF EXISTS @_update; DROP TRIGGER IF EXISTS @_delete`)); err != nil {
			return err
		}
	}
	return nil
}
