package database

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"sync"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
)

// Query implements [crow.Querier].
func (db *DB) Query(ctx context.Context, query string, args []any, each func(*sql.Rows) error) error {
	return db.explain(db.readers.with(ctx, func(c *conn) error { return c.Query(ctx, query, args, each) }))
}

// Read implements [crow.DB].
func (db *DB) Read(ctx context.Context, f func(crow.Querier) error) error {
	return db.explain(db.readers.with(ctx, func(c *conn) error { return c.read(f) }))
}

// read runs f on one snapshot.
func (c *conn) read(f func(crow.Querier) error) error {
	if err := c.control("BEGIN"); err != nil {
		return err
	}
	defer func() { _ = c.control("ROLLBACK") }()
	return f(c)
}

// patience is how long a reader waits for its turn before it takes an extra
// connection. So a slow read holds up no other, and nested reads cannot deadlock.
const patience = 100 * time.Millisecond

// readers is a pool of connections that cannot write. The one used last is
// used next, because its cache is warm.
type readers struct {
	path   string
	shared *sql.DB
	frozen *sql.DB
	turns  chan struct{}

	mu     sync.Mutex
	idle   []*conn
	closed bool
}

func (r *readers) init(path string) {
	r.path = path
	r.shared = source(path, "rw", busyTimeout, "query_only(ON)", "temp_store(MEMORY)")
	r.frozen = source(path, "immutable", "temp_store(MEMORY)")
	r.turns = make(chan struct{}, runtime.GOMAXPROCS(0)+2)
}

func (r *readers) with(ctx context.Context, f func(*conn) error) error {
	if r.awaitTurn() {
		defer func() { <-r.turns }()
	}
	c := r.take()
	if c == nil {
		var err error
		if c, err = r.connect(ctx); cannotShare(err) && logIsEmpty(r.path) {
			return r.withFrozen(ctx, f)
		} else if err != nil {
			return err
		}
	}
	defer r.put(c)
	return f(c)
}

func (r *readers) awaitTurn() bool {
	select {
	case r.turns <- struct{}{}:
		return true
	default:
	}
	select {
	case r.turns <- struct{}{}:
		return true
	case <-time.After(patience):
		return false
	}
}

// connect opens a connection and has it join the write-ahead log.
func (r *readers) connect(ctx context.Context) (*conn, error) {
	c, err := connect(ctx, r.shared)
	if err != nil {
		return nil, err
	}
	if _, err := c.raw.ExecContext(context.WithoutCancel(ctx), "PRAGMA schema_version"); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

// cannotShare reports whether err means that the log's files cannot be made,
// as in a read-only folder or on a full disk.
func cannotShare(err error) bool {
	switch code(err) {
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL:
		return true
	}
	return false
}

// withFrozen reads the main file alone. The connection is not kept, since it
// would miss what is written once there is room again.
func (r *readers) withFrozen(ctx context.Context, f func(*conn) error) error {
	c, err := connect(ctx, r.frozen)
	if err != nil {
		return err
	}
	defer func() { _ = c.close() }()
	return f(c)
}

func (r *readers) take() (c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.idle) - 1; last >= 0 {
		c, r.idle = r.idle[last], r.idle[:last]
	}
	return c
}

func (r *readers) put(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || len(r.idle) == cap(r.turns) {
		_ = c.close()
		return
	}
	r.idle = append(r.idle, c)
}

func (r *readers) close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range r.idle {
		err = errors.Join(err, c.close())
	}
	r.idle, r.closed = nil, true
	return errors.Join(err, r.shared.Close(), r.frozen.Close())
}
