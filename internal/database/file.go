package database

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// applicationID marks a SQLite file as ours. It reads "Crow".
const applicationID = 0x43726f77

// ensureFile checks that path is a Crow database, or creates one there.
func ensureFile(ctx context.Context, path string) error {
	if err := checkHeader(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	lock := flock.New(path + "-create")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("create the database: %w", err)
	}
	defer lock.Close()
	if err := checkHeader(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// SQLite would replay the old log over the new file, whose pages it does not fit.
	if !logIsEmpty(path) {
		return fmt.Errorf("%s is missing or empty, but its log %[1]s-wal is there and may hold your latest data. "+
			"Put the database back, or use `crow restore`; or, to start afresh, stop every Crow and delete the log", path)
	}
	if err := create(ctx, path); err != nil {
		return fmt.Errorf("create %s: %w", path, err)
	}
	_ = os.Remove(lock.Path()) // whoever locks it from now on finds the database
	return nil
}

// IsCrows reports whether a file, which this process must not have open, is the database of a Crow.
func IsCrows(path string) bool { return checkHeader(path) == nil }

// ApplicationID returns the number with which a program has marked a SQLite file
// as its own, or zero. It fails for any other file, and for an empty one as if that
// were missing. It reads the bytes itself, because SQLite may write to a file that it opens.
func ApplicationID(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var header [100]byte
	_, err = io.ReadFull(file, header[:])
	switch {
	case errors.Is(err, io.EOF):
		return 0, fs.ErrNotExist
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return 0, err
	case string(header[:16]) != "SQLite format 3\x00":
		return 0, fmt.Errorf("%s %w; %s", path, errNoDatabase, restoreAdvice)
	}
	return binary.BigEndian.Uint32(header[68:]), nil
}

func checkHeader(path string) error {
	id, err := ApplicationID(path)
	if err == nil && id != applicationID {
		return fmt.Errorf("%s belongs to Crow for Node or another program, and was left as it is. "+
			"If it is Crow for Node's, `crow import %[1]s` sets it aside intact and brings its data in; otherwise set CROW_HOME to a new folder", path)
	}
	return err
}

func logIsEmpty(path string) bool {
	info, err := os.Stat(path + "-wal")
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

// create makes the file under another name first, so that no process ever
// sees it without its mark.
func create(ctx context.Context, path string) error {
	draft := path + "-new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	handle := source(draft, "rw", "journal_mode(OFF)")
	_, err := handle.ExecContext(ctx, fmt.Sprintf(`
		PRAGMA application_id = %d;
		CREATE TABLE crow_migrations (owner TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT, WITHOUT ROWID;
		PRAGMA journal_mode = WAL`, applicationID))
	if err = errors.Join(err, handle.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
