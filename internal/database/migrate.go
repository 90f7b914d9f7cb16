package database

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/crow-mcp/crow"
)

// A Schema is the tables of one owner: a server or a part of the platform.
type Schema struct {
	Owner string
	// Files holds migrations/*.sql. The version is the number that have run.
	Files fs.FS
}

// A migration is one script that is yet to run.
type migration struct {
	schema  Schema
	name    string
	version int
}

// Migrate brings the schemas up to date. If any is newer than this program
// knows, it fails and changes nothing. If all are current, it only reads.
func (db *DB) Migrate(ctx context.Context, schemas []Schema) error {
	return db.MigrateAfter(ctx, schemas, func(context.Context) error { return nil })
}

// MigrateAfter is [DB.Migrate], but calls precaution before it changes a
// database that is not new, and stops if that fails.
func (db *DB) MigrateAfter(ctx context.Context, schemas []Schema, precaution func(context.Context) error) error {
	pending, fresh, err := db.pending(ctx, schemas)
	if err != nil || len(pending) == 0 {
		return err
	}
	perCommit := 1
	if fresh {
		perCommit = len(pending) // so that no other process takes a half-made database for an old one
	} else if err := precaution(ctx); err != nil {
		return err
	}
	for together := range slices.Chunk(pending, perCommit) {
		m := together[0]
		err := db.Write(ctx, func(tx crow.Tx) error {
			for _, m = range together {
				if err := step(ctx, tx, m.schema, m.name, m.version); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("migrate %s with %s: %w", m.schema.Owner, m.name, err)
		}
	}
	return nil
}

// pending returns the scripts that are yet to run, and whether none ever has.
func (db *DB) pending(ctx context.Context, schemas []Schema) (pending []migration, fresh bool, err error) {
	versions, err := ownerVersions(ctx, db)
	if err != nil {
		return nil, false, err
	}
	for _, schema := range schemas {
		scripts, err := fs.Glob(schema.Files, "migrations/*.sql")
		if err != nil {
			return nil, false, err
		}
		have := versions[schema.Owner]
		if have > len(scripts) {
			return nil, false, fmt.Errorf("%s was written by a newer Crow (its %s tables are at version %d, and this Crow knows %d) "+
				"and was left as it is; upgrade Crow", db.path, schema.Owner, have, len(scripts))
		}
		for i := have; i < len(scripts); i++ {
			pending = append(pending, migration{schema, scripts[i], i + 1})
		}
	}
	return pending, len(versions) == 0, nil
}

// step runs one script, unless another process has just done so.
func step(ctx context.Context, tx crow.Tx, schema Schema, name string, version int) error {
	advanced, err := tx.Exec(ctx, `INSERT INTO crow_migrations VALUES (?, ?)
		ON CONFLICT DO UPDATE SET version = excluded.version WHERE version < excluded.version`, schema.Owner, version)
	if err != nil || advanced == 0 {
		return err
	}
	script, err := fs.ReadFile(schema.Files, name)
	if err == nil {
		_, err = tx.Exec(ctx, string(script))
	}
	return err
}

// ownerVersions returns the version of each owner's tables.
func ownerVersions(ctx context.Context, q crow.Querier) (map[string]int, error) {
	rows, err := crow.All[struct {
		Owner   string `json:"owner"`
		Version int    `json:"version"`
	}](ctx, q, "SELECT owner, version FROM crow_migrations")
	versions := map[string]int{}
	for _, row := range rows {
		versions[row.Owner] = row.Version
	}
	return versions, err
}
