package database

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow"
)

// maxBatch is the most writes that share one commit.
const maxBatch = 64

// writer is the one connection that writes. A write that finds others waiting
// behind it leaves the transaction open for them, and the last one commits for
// all: under load, many writes share one flush to disk.
type writer struct {
	handle   *sql.DB
	waiting  atomic.Int32
	onCommit func()

	mu    sync.Mutex
	conn  *conn  // nil until the first write
	batch *batch // the open transaction, if any
}

type batch struct {
	size int
	done chan struct{}
	err  error
}

func (w *writer) init(handle *sql.DB) { w.handle, w.onCommit = handle, func() {} }

// OnCommit sets a function that is called after each successful [DB.Write]. It
// must be quick. Set it before the database is shared between goroutines.
func (db *DB) OnCommit(f func()) { db.writer.onCommit = f }

// Write implements [crow.DB].
func (db *DB) Write(ctx context.Context, f func(crow.Tx) error) error {
	joined, err := db.writer.join(ctx, f)
	if err == nil {
		<-joined.done
		err = joined.err
	}
	if err == nil {
		db.writer.onCommit()
	}
	return db.explain(err)
}

// join runs f in the open transaction, or in a new one.
func (w *writer) join(ctx context.Context, f func(crow.Tx) error) (*batch, error) {
	w.waiting.Add(1)
	w.mu.Lock()
	w.waiting.Add(-1)
	defer w.mu.Unlock()

	if w.batch != nil && crow.IsBulk(ctx) {
		w.finish(w.conn.control("COMMIT")) // within a savepoint, each statement is slower than the last
	}
	first := w.batch == nil
	if first {
		if err := w.begin(ctx); err != nil {
			return nil, err
		}
	} else if err := w.conn.control("SAVEPOINT write"); err != nil {
		w.finish(err)
		return nil, err
	}
	joined := w.batch
	joined.size++
	err := errors.New("a write in the same transaction panicked")
	defer func() { w.leave(first, err) }()
	err = f(w.conn)
	return joined, err
}

// begin opens a transaction. It waits for another process in short turns, so
// that it can heed ctx without a goroutine to watch it.
func (w *writer) begin(ctx context.Context) error {
	err := w.tryBegin(ctx)
	for deadline := time.Now().Add(writeWait); code(err) == sqlite3.SQLITE_BUSY && time.Now().Before(deadline); {
		err = w.tryBegin(ctx)
	}
	if err == nil {
		w.batch = &batch{done: make(chan struct{})}
	} else if w.conn != nil {
		// A new connection starts outside any transaction, and sees a folder
		// that has become writable.
		_ = w.conn.close()
		w.conn = nil
	}
	return err
}

func (w *writer) tryBegin(ctx context.Context) (err error) {
	if w.conn == nil {
		if w.conn, err = connect(ctx, w.handle); err != nil {
			return err
		}
	}
	_, err = w.conn.Exec(ctx, "BEGIN IMMEDIATE")
	return err
}

// leave keeps or undoes one write, and commits unless another is about to join.
func (w *writer) leave(first bool, failure error) {
	if failure != nil && (first || w.conn.control("ROLLBACK TO write") != nil) {
		w.finish(failure) // SQLite may have given up the whole transaction
		return
	}
	if !first {
		if err := w.conn.control("RELEASE write"); err != nil {
			w.finish(err)
			return
		}
	}
	if w.waiting.Load() == 0 || w.batch.size == maxBatch {
		w.finish(w.conn.control("COMMIT"))
	}
}

// finish ends the transaction for all who joined it.
func (w *writer) finish(err error) {
	if err != nil {
		_ = w.conn.control("ROLLBACK")
	}
	if code(err) == sqlite3.SQLITE_READONLY {
		_ = w.conn.close()
		w.conn = nil
	}
	w.batch.err = err
	close(w.batch.done)
	w.batch = nil
}

func (w *writer) close() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.batch != nil {
		w.finish(w.conn.control("COMMIT"))
	}
	if w.conn != nil {
		err = w.conn.close()
		w.conn = nil
	}
	return errors.Join(err, w.handle.Close())
}
