package dataset

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// Query runs one statement that returns rows, and cannot change the database.
// A statement that fails, is refused or passes the time limit is Invalid; a
// database that cannot be read is Unavailable; [CheckPath] gives the rest.
func Query(ctx context.Context, source Source, sql string, limits Limits) (Result, error) {
	if err := checkText(sql); err != nil {
		return Result{}, err
	}
	limits = limits.orDefaults()
	start := time.Now()
	result, err := within(ctx, limits.Time, func(ctx context.Context) (Result, error) {
		switch source.Engine {
		case PostgreSQL:
			return queryPostgres(ctx, source.url, sql, limits)
		case MySQL:
			return queryMySQL(ctx, source.url, sql, limits)
		}
		answer, err := source.ask(ctx, request{Task: taskQuery, SQL: sql, Limits: limits})
		return answer.Result, err
	})
	if err != nil {
		return Result{}, err
	}
	if result.Rows == nil {
		result.Rows = [][]Value{}
	}
	result.Took = time.Since(start)
	return result, nil
}

func checkText(sql string) error {
	switch {
	case strings.TrimSpace(sql) == "":
		return errNoStatement()
	case len(sql) > 1<<20:
		return crow.Errorf(crow.Invalid, "sql is longer than 1 MiB")
	case strings.Contains(sql, "\x00"):
		return crow.Errorf(crow.Invalid, "sql holds a NUL character")
	}
	return nil
}

// within runs do under a time limit, and names the limit if it was the cause of
// a failure.
func within[T any](ctx context.Context, limit time.Duration, do func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	value, err := do(limited)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case limited.Err() != nil && !errors.Is(err, errNoConnection):
		err = crow.Errorf(crow.Invalid, "the statement was stopped at the time limit of %v", limit)
	}
	return value, err
}

func errNoStatement() error { return crow.Errorf(crow.Invalid, "sql holds no statement") }

func errNotAQuery() error {
	return crow.Errorf(crow.Invalid, "this database is read-only here: give one statement that only returns rows, such as SELECT")
}

// errSQL passes on what the database said about a statement.
func errSQL(message string) error {
	return crow.Errorf(crow.Invalid, "SQL error: %s", crow.Clip(message, 400))
}

// A collector gathers rows until a limit cuts them.
type collector struct {
	Result
	limits Limits
	size   int
}

// add keeps the row if it fits, and reports whether it did.
func (c *collector) add(row []Value) bool {
	for _, v := range row {
		c.size += len(v.Raw) + 8 // so that empty cells count too
	}
	switch {
	case len(c.Rows) == c.limits.Rows:
		c.Cut = CutRows
	case c.size > c.limits.Bytes:
		c.Cut = CutBytes
	default:
		c.Rows = append(c.Rows, row)
	}
	return c.Cut == ""
}
