package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The occasions of automatic backups, which end their names.
const (
	daily           = "daily"
	beforeMigration = "before-migration"
	beforeRestore   = "before-restore"
)

const (
	day         = 24 * time.Hour
	dailyLife   = 7 * day
	otherLife   = 30 * day
	extension   = ".crowbackup"
	stampLayout = "2006-01-02T150405.000Z"
	workPrefix  = ".crow-backup-"
	// reserve is the room that a daily backup leaves for Crow's own writes.
	reserve = 200 << 20
)

// A Kept is one of the automatic backups.
type Kept struct {
	// Address is what [Keeper.Check] takes.
	Address  string    `json:"address"`
	Occasion string    `json:"occasion"`
	Taken    time.Time `json:"taken"`
}

// keptAt reads an address, and reports whether it is that of an automatic backup.
func keptAt(address string) (Kept, bool) {
	name, ours := strings.CutSuffix(filepath.Base(address), extension)
	stamp, occasion, _ := strings.Cut(name, "_")
	taken, err := time.Parse(stampLayout, stamp)
	return Kept{address, occasion, taken}, ours && err == nil
}

// Folder returns where the automatic backups are. Databases that share a home have one each.
func (k *Keeper) Folder() string {
	name := "auto"
	if k.DB.Path() != filepath.Join(k.Config.Home, "data", databaseName) {
		name += fmt.Sprintf("-%.4x", sha256.Sum256([]byte(k.DB.Path())))
	}
	return filepath.Join(k.Config.Home, "backups", name)
}

// List returns the automatic backups on this machine, the oldest first.
func (k *Keeper) List() (all []Kept, err error) {
	entries, err := os.ReadDir(k.Folder())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if kept, ok := keptAt(filepath.Join(k.Folder(), entry.Name())); ok {
			all = append(all, kept)
		}
	}
	return all, err
}

// latest returns the newest backup of an occasion, or the zero one.
func latest(all []Kept, occasion string) Kept {
	for _, kept := range slices.Backward(all) {
		if kept.Occasion == occasion {
			return kept
		}
	}
	return Kept{}
}

// A turn is one process's hold on the folder, with a place for its drafts.
type turn struct {
	*Keeper
	lock *flock.Flock
	work string
	pool *pool
}

// awaitTurn waits for the folder, and clears what a killed process left in it.
func (k *Keeper) awaitTurn(ctx context.Context) (_ *turn, err error) {
	t := &turn{Keeper: k, lock: flock.New(filepath.Join(k.Folder(), ".lock")), work: filepath.Join(k.Folder(), ".work")}
	if err := os.MkdirAll(k.Folder(), 0o700); err != nil {
		return nil, err
	}
	if _, err := t.lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, err
	}
	if err = errors.Join(os.RemoveAll(t.work), os.Mkdir(t.work, 0o700)); err == nil {
		t.pool, err = openPool(k.Folder())
	}
	if err != nil {
		t.end()
		return nil, err
	}
	return t, nil
}

func (t *turn) end() {
	_ = os.RemoveAll(t.work) // or else the next turn does
	_ = t.lock.Close()
}

// order returns that of an automatic backup, under a name that no other has.
func (t *turn) order(occasion string) order {
	for at := t.Now().UTC(); ; at = at.Add(time.Millisecond) {
		path := filepath.Join(t.Folder(), at.Format(stampLayout)+"_"+occasion+extension)
		if sizeOf(path) == 0 {
			return order{path: path, work: t.work, pool: t.pool}
		}
	}
}

// prune removes the backups whose time is up, but never the newest daily one.
// It returns the objects that the others need, each with its file's name.
func (t *turn) prune() (map[string]string, error) {
	all, err := t.List()
	if err != nil {
		return nil, err
	}
	needed, newest := map[string]string{}, latest(all, daily)
	for _, kept := range all {
		age := t.Now().Sub(kept.Taken)
		if kept != newest && (age >= otherLife || kept.Occasion == daily && age >= dailyLife) {
			if err := os.Remove(kept.Address); err != nil {
				return nil, err
			}
			continue
		}
		objects, err := objectsOf(kept.Address)
		if err != nil {
			return nil, err
		}
		maps.Copy(needed, objects)
	}
	return needed, t.pool.keepOnly(needed)
}
