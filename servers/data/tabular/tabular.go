// Package tabular turns CSV, TSV and xlsx files into SQLite databases.
//
// Rows are read once, into a spool file, while each column is profiled. Only
// then is a column's type chosen, so its last value counts as much as its first.
// A column is INTEGER or REAL only if all of its values are, and its dates become
// ISO 8601 only if one order of day and month fits them all. Whatever is in doubt
// stays TEXT as typed, and the [Account] says why.
//
// header.go finds the table among titles, comments and rows of units. An import
// needs free space for about twice the data.
package tabular

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// The limits of an import.
const (
	maxFile    = 2 << 30 // as given, and unpacked
	maxRow     = 4 << 20
	maxColumns = 2000
	maxCells   = 500_000_000 // in all tables, empty ones included
)

// Accepts reports whether a file's name marks it as a table.
func Accepts(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm"}, strings.ToLower(filepath.Ext(name)))
}

// Options adjust an [Import].
type Options struct {
	// Size, if known, is the file's length, so that one which is too large is not read.
	Size int64
	// DryRun gives the account and leaves no file.
	DryRun bool
	// Progress, if set, is told the rows read so far, every 100,000 rows.
	Progress func(rows int64)
}

// Import reads the file called name from r into a new SQLite database at path,
// making its folder. A workbook is known by its content and gives a table for
// each sheet; text gives one named after the file. It is all or nothing: the
// database appears only when it is whole. A path that exists is a Conflict, and
// a file that cannot be read is Invalid.
func Import(ctx context.Context, name string, r io.Reader, path string, options Options) (Account, error) {
	account, err := importFile(ctx, name, r, path, options)
	switch {
	case err == nil:
		return account, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case crow.KindOf(err) == crow.Internal:
		err = crow.Errorf(crow.Unavailable, "nothing was imported: %w", err)
	}
	return Account{}, err
}

func importFile(ctx context.Context, name string, r io.Reader, path string, options Options) (Account, error) {
	tooLarge := invalid("the file is larger than %d GiB", maxFile>>30)
	if _, err := os.Lstat(path); err == nil {
		return Account{}, errExists(path)
	} else if options.Size > maxFile {
		return Account{}, tooLarge
	}
	job := job{Options: options}
	if !options.DryRun {
		job.dir = filepath.Dir(path)
		if err := os.MkdirAll(job.dir, 0o700); err != nil {
			return Account{}, err
		}
		sweep(job.dir)
		var err error
		if job.db, err = newDatabase(job.dir); err != nil {
			return Account{}, err
		}
		defer job.db.discard()
	}
	hash := sha256.New()
	in := bufio.NewReader(io.TeeReader(&meter{r: r, left: maxFile, over: tooLarge}, hash))
	if err := job.read(ctx, filepath.Base(name), in); err != nil {
		return Account{}, err
	}
	if len(job.Tables) == 0 {
		return Account{}, invalid("the file is empty: it holds no header and no rows")
	}
	job.SHA256 = hex.EncodeToString(hash.Sum(nil))
	if options.DryRun {
		return job.Account, nil
	}
	err := job.db.publish(path)
	if errors.Is(err, fs.ErrExist) {
		err = errExists(path)
	}
	return job.Account, err
}

// A job is one import under way.
type job struct {
	Options
	Account
	dir         string    // for temporary files; "" is the system's
	db          *database // nil in a dry run
	names       nameSet   // of the tables
	rows, cells int64
}

func (j *job) read(ctx context.Context, name string, in *bufio.Reader) error {
	switch magic, err := in.Peek(4); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case string(magic) == "PK\x03\x04":
		return j.readWorkbook(ctx, in)
	case string(magic) == "\xd0\xcf\x11\xe0":
		return invalid("this is an old .xls workbook, or one with a password: save it as .xlsx without a password")
	}
	text, err := newDelimited(in)
	if err != nil {
		return err
	}
	return j.add(ctx, sheet{name: strings.TrimSuffix(name, filepath.Ext(name)), unit: "line", next: text.next, semicolons: text.separator == ';'})
}

func invalid(format string, args ...any) error { return crow.Errorf(crow.Invalid, format, args...) }

func errExists(path string) error { return crow.Errorf(crow.Conflict, "%s exists already", path) }

// A meter fails with over once more than left bytes have been read.
type meter struct {
	r    io.Reader
	left int64
	over error
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if m.left -= int64(n); m.left < 0 {
		return 0, m.over
	}
	return n, err
}
