package storage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/crow-mcp/crow"
)

// maxFailuresInARow ends a move, since by then a store is at fault and not a file.
const maxFailuresInARow = 20

// Moved is the account of a [Files.Move].
type Moved struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
	// To is the store that they went to, and Default the one that takes new files.
	To      string `json:"to"`
	Default string `json:"default"`
}

// String says what was moved, and where new files will go if that is elsewhere.
func (m Moved) String() string {
	return fmt.Sprintf("Moved %s (%s) to %s.", crow.Count(m.Files, "file", "files"), formatSize(m.Bytes), m.To) +
		crow.FactIf(m.To != m.Default, " New files still go to S3: remove S3_ENDPOINT and MINIO_ENDPOINT, and restart Crow.")
}

// Move brings every file's bytes to the store [Disk] or [S3], and calls progress
// after each. A copy is read back and compared with the file's checksum before the
// original is removed. Files stay readable meanwhile, and a move that is stopped
// loses nothing. A file that fails stays where it is, and is named in the error.
// Only the owner may move files.
func (f Files) Move(ctx context.Context, to string, progress func(Moved)) (Moved, error) {
	s := f.s
	moved := Moved{To: to, Default: s.defaultStore()}
	if c := crow.CallerOf(ctx); c.Contact != 0 || c.Limited() {
		return moved, crow.Errorf(crow.Denied, "only the owner may move files")
	} else if to != Disk && to != S3 {
		return moved, crow.Errorf(crow.Invalid, "there is no store %.60q: name disk or s3", to)
	} else if _, err := s.store(to); err != nil {
		return moved, err
	}
	var failures []error
	for last, inARow := crow.ID(0), 0; inARow < maxFailuresInARow; {
		next, err := crow.All[record](ctx, s.DB, selectRecord+"id > ? AND store != ? ORDER BY id LIMIT 1", int64(last), to)
		if err != nil || len(next) == 0 {
			return moved, errors.Join(append(failures, err)...)
		}
		r := next[0]
		last = r.ID
		if _, err := s.store(r.Store); err != nil {
			return moved, err
		}
		switch err := s.move(ctx, r, to); {
		case err == nil:
			moved.Files, moved.Bytes, inARow = moved.Files+1, moved.Bytes+r.Size, 0
			progress(moved)
		case s.stillAt(ctx, r):
			failures, inARow = append(failures, fmt.Errorf("%s was not moved: %w", r.Key, err)), inARow+1
		}
	}
	return moved, errors.Join(append(failures, errors.New("stopped, since nothing moves"))...)
}

// stillAt reports whether a file was neither deleted nor moved by another process.
func (s server) stillAt(ctx context.Context, r record) bool {
	now, err := find(ctx, s.DB, r.Key)
	return crow.KindOf(err) != crow.NotFound && (err != nil || now.place() == r.place())
}

func (s server) move(ctx context.Context, r record, to string) error {
	original, err := s.openAt(ctx, r.place())
	if err != nil {
		return err
	}
	p := newPlace(to, r.Name)
	release, err := s.claim(ctx, p, 0)
	if err == nil {
		defer release()
		err = s.write(ctx, p, original)
	}
	_ = original.Close() // it was only read
	if err != nil {
		return err
	} else if err := s.verify(ctx, p, r.SHA256); err != nil {
		return err
	}
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		changed, err := tx.Exec(ctx, "UPDATE storage_files SET store = ?, object = ? WHERE id = ? AND object = ?", p.Store, p.Object, r.ID, r.Object)
		if err != nil {
			return err
		} else if changed == 0 {
			return noSuchFile(r.Key)
		} else if err := settle(ctx, tx, p); err != nil {
			return err
		}
		return disown(ctx, tx, r.place())
	})
	if err == nil {
		s.discard(ctx, r.place())
	}
	return err
}

func (s server) verify(ctx context.Context, p place, want string) error {
	object, err := s.openAt(ctx, p)
	if err != nil {
		return err
	}
	defer object.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, object); err != nil {
		return err
	} else if hex.EncodeToString(sum.Sum(nil)) != want {
		return crow.Errorf(crow.Unavailable, "its bytes differ from those that were uploaded")
	}
	return nil
}
