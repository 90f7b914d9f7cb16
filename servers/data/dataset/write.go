package dataset

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/crow-mcp/crow"
)

// maxDatabase is the size in bytes past which [Write] does not grow a database.
const maxDatabase = 1 << 30

// A Change is the outcome of a [Write].
type Change struct {
	Rows int64         `json:"rows"`
	Took time.Duration `json:"-"`
}

// Create makes an empty SQLite database, and its folder, where [CheckPath]
// allows one. A file that exists is a Conflict.
func Create(ctx context.Context, source Source) error {
	path, err := locate(source.dataDir, source.path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return crow.Errorf(crow.Unavailable, "cannot create the database: %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return crow.Errorf(crow.Conflict, "%s exists already", source.path)
	} else if err != nil {
		return crow.Errorf(crow.Unavailable, "cannot create the database: %w", err)
	}
	if err = file.Close(); err == nil {
		err = source.settle(ctx)
	}
	if err != nil {
		os.Remove(path)
	}
	return err
}

// Write runs one statement that changes a SQLite database, all or nothing,
// within [DefaultTime] and 1 GiB. Foreign keys are enforced. The
// statement cannot reach another file. The caller decides which databases may
// be written.
func Write(ctx context.Context, source Source, sql string) (Change, error) {
	if err := checkText(sql); err != nil {
		return Change{}, err
	}
	start := time.Now()
	answer, err := within(ctx, DefaultTime, func(ctx context.Context) (reply, error) {
		answer, err := source.ask(ctx, request{Task: taskWrite, SQL: sql, Limits: Limits{Bytes: maxDatabase}})
		if errors.Is(err, errStopped) {
			err = errors.Join(err, source.settle(context.WithoutCancel(ctx)))
		}
		return answer, err
	})
	return Change{answer.Changed, time.Since(start)}, err
}

// settle leaves the file as a database that can be read: it gives a new file
// its header, and rolls back a write that was stopped.
func (s Source) settle(ctx context.Context) error {
	_, err := within(ctx, time.Minute, func(ctx context.Context) (reply, error) {
		return s.ask(ctx, request{Task: taskSettle})
	})
	return err
}
