package database

import (
	"context"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
)

// scrubWait is how long [DB.Scrub] waits for others to leave the log.
const scrubWait = 3 * time.Second

// Scrub writes the database anew and empties the write-ahead log, so that text
// deleted by a finished [DB.Write] is in neither file. It takes time, and room
// on the disk, in proportion to the database. If others are still
// using the log after a few seconds, it returns a [crow.Unavailable] error.
// Do not call it inside [DB.Write] or [DB.Read], which it would wait for.
func (db *DB) Scrub(ctx context.Context) error {
	if err := db.vacuum(ctx); err != nil {
		return db.explain(err)
	}
	// A checkpoint keeps writers out while it waits, so it waits in short turns.
	handle := source(db.path, "rw", busyTurn, "synchronous(FULL)")
	defer handle.Close()
	for deadline := time.Now().Add(scrubWait); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		var busy, frames, moved int
		err := handle.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)
		if busy == 0 && code(err) != sqlite3.SQLITE_BUSY {
			return db.explain(err)
		}
	}
	return crow.Errorf(crow.Unavailable,
		"another program is still using %s, so deleted text may remain in its files for now; when it has finished, run `crow reindex --rebuild`", db.path)
}

// vacuum drops the copies of a row that SQLite leaves in the free space of a
// page when it moves the row, and which secure_delete does not reach.
func (db *DB) vacuum(ctx context.Context) error {
	handle := source(db.path, "rw", busyTimeout, "synchronous(FULL)")
	defer handle.Close()
	_, err := handle.ExecContext(ctx, "VACUUM")
	return err
}
