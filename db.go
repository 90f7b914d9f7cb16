package crow

import (
	"context"
	"database/sql"
)

// DB is the SQLite database. Its queries never wait for a write, in this
// process or another. Statements are prepared once and kept, so pass values
// as arguments and never as SQL text.
//
// A full disk, a read-only folder and a damaged file are reported as
// [Unavailable] errors that name the cause.
type DB interface {
	Querier
	// Read runs f on one unchanging view of the database.
	Read(ctx context.Context, f func(q Querier) error) error
	// Write runs f as a transaction. If it returns nil, the changes are on
	// disk; otherwise none were made. Writes take turns, so f must be quick,
	// and must not call Write.
	Write(ctx context.Context, f func(tx Tx) error) error
	// Later queues f, to be run as a transaction within about a second, and
	// returns at once. It is for bookkeeping that a read must not wait for,
	// and is lost if the process is killed first or the write fails.
	Later(f func(ctx context.Context, tx Tx) error)
}

type bulkKey struct{}

// Bulk marks a context whose writes have hundreds of statements each. Such a
// write starts a transaction of its own, which is much quicker for it.
func Bulk(ctx context.Context) context.Context { return context.WithValue(ctx, bulkKey{}, true) }

// IsBulk reports whether [Bulk] has marked a context.
func IsBulk(ctx context.Context) bool { return ctx.Value(bulkKey{}) != nil }

// A Querier reads. [All] and [One] are the usual way to use it.
type Querier interface {
	// Query calls each for every row of the result. Until it returns, the
	// same Querier must not be used again.
	Query(ctx context.Context, query string, args []any, each func(row *sql.Rows) error) error
}

// A Tx reads and writes within a transaction.
type Tx interface {
	Querier
	// Exec runs one statement and returns the number of rows that it changed.
	Exec(ctx context.Context, query string, args ...any) (int, error)
	// Insert runs an INSERT and returns the new row's id.
	Insert(ctx context.Context, query string, args ...any) (ID, error)
}

// Exec runs one statement as a transaction of its own, and returns the number
// of rows that it changed.
func Exec(ctx context.Context, db DB, query string, args ...any) (changed int, err error) {
	err = db.Write(ctx, func(tx Tx) error {
		changed, err = tx.Exec(ctx, query, args...)
		return err
	})
	return changed, err
}

// ExecOr is [Exec], but returns the error missing if no row was changed.
func ExecOr(ctx context.Context, db DB, missing error, query string, args ...any) error {
	changed, err := Exec(ctx, db, query, args...)
	if err == nil && changed == 0 {
		return missing
	}
	return err
}

// Insert runs an INSERT as a transaction of its own, and returns the new row's id.
func Insert(ctx context.Context, db DB, query string, args ...any) (id ID, err error) {
	err = db.Write(ctx, func(tx Tx) error {
		id, err = tx.Insert(ctx, query, args...)
		return err
	})
	return id, err
}
