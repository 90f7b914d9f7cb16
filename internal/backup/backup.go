// Package backup copies a Crow's database and files while it runs, and puts
// such a copy back.
//
// A backup is a tar file followed by its checksum. The automatic ones keep
// their larger files in a pool that they share, and can go to an object store,
// encrypted with age.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
)

// A Keeper takes and restores the backups of one Crow.
type Keeper struct {
	Config  *config.Config
	DB      *database.DB
	Now     func() time.Time
	Version func() string
	// Leases is the folder of the locks that running gateways and stdio servers hold.
	Leases  string
	Schemas func() []database.Schema
	// Upgrade creates the database at a path, or brings it up to date.
	Upgrade func(ctx context.Context, path string) error
	// Addons returns the ids of the installed add-ons.
	Addons func() []string
	// Remote, if set, returns the object store that the settings name.
	Remote func() (Store, error)
}

// A Summary describes a backup that was taken.
type Summary struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	Files int    `json:"files"`
	// LeftOut names what it lacks: links, devices, unreadable files, and what may not be Crow's.
	LeftOut []string `json:"left_out,omitempty"`
	// Damaged names the files of which an automatic backup has a spoilt copy that cannot be made again.
	Damaged []string `json:"damaged,omitempty"`
	// Sent is its address in the object store, if it went there.
	Sent string `json:"sent,omitempty"`
}

// Save writes a backup that needs no other file, and reads it back. It has
// every write that was acknowledged before the call. A path that exists is a
// [crow.Conflict], and a failure leaves nothing there.
func (k *Keeper) Save(ctx context.Context, path string) (Summary, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Summary{}, err
	}
	if _, err := os.Lstat(path); err == nil {
		return Summary{}, crow.Errorf(crow.Conflict, "%s exists already; name a new file", path)
	}
	work, err := os.MkdirTemp(filepath.Dir(path), workPrefix)
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return Summary{}, crow.Errorf(crow.Invalid, "cannot write in %s: %w", filepath.Dir(path), fault.Err)
	}
	defer os.RemoveAll(work)
	return k.take(ctx, order{path: path, work: work})
}

var errUnsound = errors.New("no backup was taken, since the database gave no sound copy")

// An order says what a backup is to be.
type order struct {
	path string
	work string // a folder on the same disk, for drafts
	pool *pool  // nil if the backup holds all its files itself
	// databaseOnly leaves out the files.
	databaseOnly bool
	// asItIs takes a database without checking it for damage.
	asItIs bool
	// reserve is how many bytes must stay free on the disk.
	reserve int64
	// files, if not nil, are taken instead of those that are there now.
	files []file
}

// snapshot returns where the order's copy of the database stays until work is removed.
func (o order) snapshot() string { return filepath.Join(o.work, "snapshot.db") }

func (k *Keeper) take(ctx context.Context, o order) (s Summary, err error) {
	about := manifest{Format: format, Crow: k.Version(), Taken: k.Now(), DataDir: dataFolder(k.Config.DataDir), DatabaseOnly: o.databaseOnly, Addons: k.Addons()}
	size := sizeOf(k.DB.Path()) + sizeOf(k.DB.Path()+"-wal")
	if err := needRoom(o.work, 2*size+o.reserve); err != nil {
		return s, err
	}
	if err := database.Copy(ctx, k.DB.Path(), o.snapshot()); err != nil {
		return s, fmt.Errorf("%w: %w", errUnsound, err)
	}
	if !o.asItIs {
		if err := database.CheckFile(ctx, o.snapshot()); err != nil {
			return s, crow.Errorf(crow.Unavailable, "%w (%w); run `crow doctor`", errUnsound, err)
		}
	}
	// After the database, so that every file that it names is there already.
	if o.files == nil && !o.databaseOnly {
		if o.files, s.LeftOut, err = k.files(); err != nil {
			return s, err
		}
	}
	if err := needRoom(o.work, size+o.pool.lacks(o.files)+o.reserve); err != nil {
		return s, err
	}
	draft := filepath.Join(o.work, "draft")
	if err := write(ctx, draft, about, o, &s); err != nil {
		return s, fmt.Errorf("write the backup: %w", err)
	}
	if err := verify(ctx, draft); err != nil {
		return s, fmt.Errorf("read the backup back: %w", err)
	}
	s.Path, s.Bytes = o.path, sizeOf(draft)
	if err := os.Rename(draft, o.path); err != nil {
		return s, err
	}
	syncFolder(filepath.Dir(o.path))
	return s, nil
}

// needRoom fails if the disk of dir is known to have fewer bytes free.
func needRoom(dir string, bytes int64) error {
	if free, err := freeBytes(dir); err == nil && free < uint64(bytes) {
		return crow.Errorf(crow.Unavailable, "the disk that holds %s has %s free, and this needs %s",
			filepath.Dir(dir), humanize.Bytes(free), humanize.Bytes(uint64(bytes)))
	}
	return nil
}

// sizeOf returns 0 for a file that is not there.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// syncFolder makes new names survive a power cut, where a folder can be synced.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
