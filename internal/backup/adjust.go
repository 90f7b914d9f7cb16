package backup

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/database"
)

// restoreScript is what an owner of tables may have beside its migrations. It
// runs on the backup's database before that is used, with the database that it
// replaces attached as `live`; if that is lost, as an empty one. The one row
// of `restore` has `now`, and the data folders `old_data` and `new_data`, each
// with a final separator. What it inserts into `notes` is told to the owner.
const restoreScript = "migrations/restore/adjust.sql"

// keepIDs sees that no id given since the backup is given again: clients,
// tokens and folders may still name it.
const keepIDs = `
	INSERT INTO main.sqlite_sequence SELECT name, seq FROM live.sqlite_sequence
		WHERE name NOT IN (SELECT name FROM main.sqlite_sequence) AND name IN (SELECT name FROM main.sqlite_schema);
	UPDATE main.sqlite_sequence AS old SET seq = new.seq FROM live.sqlite_sequence AS new WHERE new.name = old.name AND new.seq > old.seq`

// adjust keeps what must not go back in time. live is a copy of the database that is replaced.
func (c *Checked) adjust(ctx context.Context, live string, out *Outcome) error {
	t := c.turn
	if !isNew(ctx, live) && t.Upgrade(ctx, live) == nil && c.runScripts(ctx, live, out) == nil {
		out.note("Tokens, the Nest's password and paired machines stay as they were before the restore.")
	} else {
		empty := filepath.Join(t.work, "empty.db")
		if err := t.Upgrade(ctx, empty); err != nil {
			return err
		}
		if err := c.runScripts(ctx, empty, out); err != nil {
			return err
		}
		out.note("Tokens, the Nest's password and paired machines were not restored, since you may have ended them after the backup. " +
			"Use `crow token` and `crow password reset`, and pair again. Published posts, shares and projects' members are as in the backup.")
	}
	out.note("Approvals are never restored: `crow integration list` shows what waits for one.")
	return nil
}

// isNew reports whether a database has no tables to go by.
func isNew(ctx context.Context, path string) bool {
	return database.Combine(ctx, path, ":memory:", func(tx crow.Tx) error {
		_, err := crow.One[int](ctx, tx, "SELECT version FROM crow_migrations LIMIT 1")
		return err
	}) != nil
}

func (c *Checked) runScripts(ctx context.Context, live string, out *Outcome) error {
	t := c.turn
	var notes []string
	err := database.Combine(ctx, c.database(), live, func(tx crow.Tx) error {
		_, err := tx.Exec(ctx, "CREATE TEMP TABLE restore AS SELECT ? AS now, ? AS old_data, ? AS new_data",
			t.Now().UnixMilli(), c.about.DataDir, dataFolder(t.Config.DataDir))
		if err == nil {
			_, err = tx.Exec(ctx, "CREATE TEMP TABLE notes (text TEXT NOT NULL);"+keepIDs)
		}
		if err != nil {
			return err
		}
		for _, schema := range t.Schemas() {
			if script, err := fs.ReadFile(schema.Files, restoreScript); err == nil {
				if _, err := tx.Exec(ctx, string(script)); err != nil {
					return fmt.Errorf("adjust the %s tables: %w", schema.Owner, err)
				}
			}
		}
		notes, err = crow.All[string](ctx, tx, "SELECT text FROM temp.notes")
		return err
	})
	if err == nil {
		out.Notes = append(out.Notes, notes...)
	}
	return err
}

// dataFolder returns how the real paths of the files in dir start.
func dataFolder(dir string) string { return realPath(dir) + string(filepath.Separator) }
