// Package database is Crow's SQLite file: one writing connection with group
// commits, a pool of readers, and migrations. Several processes may share it.
package database

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"

	"github.com/crow-mcp/crow"
)

// DB implements [crow.DB].
type DB struct {
	path    string
	log     *slog.Logger
	readers readers
	writer  writer
	later   later
	opened  bool
	damage  atomic.Pointer[error]
}

var _ crow.DB = (*DB)(nil)

// A statement waits writeWait for another process's write before it fails: all
// at once with busyTimeout, or in turns of busyTurn.
const (
	writeWait   = 30 * time.Second
	busyTimeout = "busy_timeout(30000)"
	busyTurn    = "busy_timeout(50)"
)

// The log is copied into the file once it has this many pages. The first start
// after a process was killed reads all of the log, at about 200 pages a millisecond.
const checkpointAt = "wal_autocheckpoint(400)"

// New returns the database at path. It does no I/O: call [DB.Open] before use.
func New(path string, log *slog.Logger) *DB {
	_, _ = sqlite.Fdatasync(true) // as durable as fsync and quicker, on systems that have it
	db := &DB{path: path, log: log}
	db.writer.init(source(path, "rw", busyTurn, "synchronous(FULL)", "foreign_keys(ON)", "secure_delete(ON)",
		"temp_store(MEMORY)", "journal_size_limit(8388608)", checkpointAt))
	db.readers.init(path)
	return db
}

// Open creates the file if there is none. One that is not Crow's is refused
// and left as it is. Where nothing can be written to an existing database,
// Open succeeds and each write says why it fails.
// Once it has succeeded, it does nothing.
func (db *DB) Open(ctx context.Context) error {
	if db.opened {
		return nil // to look at the file's header again would drop SQLite's locks
	}
	if err := ensureFile(ctx, db.path); err != nil {
		return err
	}
	db.opened = true
	_, _ = ownerVersions(ctx, db) // has SQLite read the schema; migrating reports any fault
	return nil
}

// source returns a handle that opens connections and keeps none itself.
func source(path, mode string, pragmas ...string) *sql.DB {
	handle, _ := sql.Open("sqlite", address(path, mode, pragmas...)) // fails only for an unknown driver
	handle.SetMaxIdleConns(0)
	return handle
}

func address(path, mode string, pragmas ...string) string {
	query := url.Values{"mode": {mode}, "_pragma": pragmas}
	if mode == "immutable" {
		query.Set("mode", "ro")
		query.Set("immutable", "1")
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return uri.String()
}

// Path returns the database file's path.
func (db *DB) Path() string { return db.path }

// Health returns the damage that a statement has met, if any has.
func (db *DB) Health() error {
	if damage := db.damage.Load(); damage != nil {
		return *damage
	}
	return nil
}

// Check reads the whole file and returns the damage that it finds, if any.
func (db *DB) Check(ctx context.Context) error {
	faults, err := crow.All[string](ctx, db, "PRAGMA integrity_check(3)")
	if err != nil || faults[0] == "ok" {
		return err
	}
	return db.damaged(errors.New(crow.OneLine(faults[0])))
}

// Close runs what [DB.Later] has queued and closes the file. It does not wait
// long for another process's write.
func (db *DB) Close() error {
	db.closeLater()
	return errors.Join(db.readers.close(), db.writer.close())
}
