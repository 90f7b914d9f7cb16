package database

import (
	"context"

	"github.com/crow-mcp/crow"
)

// Glance is [DB.Read] for a few quick statements between writes. Each commit
// empties every reader's cache, so it uses the writing connection if that is
// free. This process's writes then wait for f, which must not make one.
func (db *DB) Glance(ctx context.Context, f func(crow.Querier) error) error {
	if free, err := db.writer.lend(f); free {
		return db.explain(err)
	}
	return db.Read(ctx, f)
}

// lend runs f on a snapshot, unless the connection is in use, is not open, or
// holds writes that are yet to be committed.
func (w *writer) lend(f func(crow.Querier) error) (free bool, err error) {
	if !w.mu.TryLock() {
		return false, nil
	}
	defer w.mu.Unlock()
	if w.conn == nil || w.batch != nil {
		return false, nil
	}
	return true, w.conn.read(f)
}
