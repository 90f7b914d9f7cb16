package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/atomicfile"
	"github.com/crow-mcp/crow/internal/database"
)

// An Outcome is what the owner should know of a restore.
type Outcome struct {
	// Replaced is the backup of what was there before.
	Replaced string   `json:"replaced"`
	Notes    []string `json:"notes"`
}

func (o *Outcome) note(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// Restore replaces the database and the files, of which it first takes a
// backup. Other processes' writes wait meanwhile, so each is either in that
// backup or made afterwards. If it is cut short, the database is as it was,
// and it can be run again.
func (c *Checked) Restore(ctx context.Context) (out Outcome, err error) {
	t := c.turn
	if err := t.makeWritable(ctx, &out); err != nil {
		return out, err
	}
	if err := c.fillPool(ctx); err != nil {
		return out, err
	}
	var before []file
	err = database.Overwrite(ctx, t.DB.Path(), c.database(), func() error {
		o := t.order(beforeRestore)
		o.asItIs, o.databaseOnly = true, c.about.DatabaseOnly
		if !o.databaseOnly {
			if o.files, _, err = t.files(); err != nil {
				return err
			}
		}
		kept, err := t.take(ctx, o)
		if err != nil {
			return fmt.Errorf("keep what would be replaced: %w", err)
		}
		out.Replaced = kept.Path
		before = slices.DeleteFunc(o.files, func(f file) bool { return slices.Contains(kept.LeftOut, f.path) })
		if err := c.adjust(ctx, o.snapshot(), &out); err != nil {
			return err
		}
		return c.placeFiles(context.WithoutCancel(ctx), before, &out)
	})
	if err != nil && out.Replaced != "" {
		return out, fmt.Errorf("the database was not replaced, though some files may have been; all that was there is in %s: %w", out.Replaced, err)
	} else if err != nil {
		return out, err
	}
	c.removeOthers(before, &out)
	if len(c.damaged) > 0 {
		out.note("These files are damaged or missing in the backup, and were left as they are: %s.", strings.Join(c.damaged, ", "))
	}
	if missing := slices.DeleteFunc(c.about.Addons, func(id string) bool { return slices.Contains(t.Addons(), id) }); len(missing) > 0 {
		out.note("These add-ons have their data back, and need installing again: %s.", strings.Join(missing, ", "))
	}
	return out, nil
}

// makeWritable puts an empty database in the place of one that SQLite cannot open.
func (t *turn) makeWritable(ctx context.Context, out *Outcome) error {
	if lost, err := t.DB.Lost(ctx); err != nil || !lost {
		return err
	}
	leases, _ := os.ReadDir(t.Leases) // there are none if Crow never ran
	for _, lease := range leases {
		lock := flock.New(filepath.Join(t.Leases, lease.Name()))
		free, err := lock.TryLock()
		if _ = lock.Close(); err == nil && !free {
			return crow.Errorf(crow.Conflict, "%s is missing or cannot be opened, and a Crow that is running would go on writing to the old file; "+
				"stop the gateway and close your clients, then restore", t.DB.Path())
		}
	}
	aside := t.DB.Path() + ".damaged-" + t.Now().UTC().Format(stampLayout)
	left, err := t.DB.StartAfresh(ctx, aside)
	if left {
		out.note("What was left of the old database is at %s*, until you delete it.", aside)
	}
	return err
}

// fillPool does the slow part of keeping what is replaced, before any writer has to wait.
func (c *Checked) fillPool(ctx context.Context) error {
	if c.about.DatabaseOnly {
		return nil
	}
	files, _, err := c.turn.files()
	pool := c.turn.pool
	for _, f := range files {
		if !pool.takes(f) || pool.objects[f.stamp] != "" && pool.isSound(ctx, pool.objects[f.stamp]) {
			continue
		}
		if _, err := pool.put(ctx, f, c.turn.work); err != nil && !errors.Is(err, errGone) && !errors.Is(err, errUnreadable) {
			return err
		}
	}
	return err
}

// placeFiles puts the backup's files where they belong. before are those there that were kept.
func (c *Checked) placeFiles(ctx context.Context, before []file, out *Outcome) error {
	folders, kept := map[string]bool{}, map[string]bool{}
	for _, f := range before {
		kept[f.name] = true
	}
	for name, from := range c.files {
		to := c.turn.place(name)
		if name == settingsName {
			theirs, _ := os.ReadFile(from)
			if ours, _ := os.ReadFile(to); bytes.Equal(ours, theirs) {
				continue
			}
			to += ".from-backup"
			out.note("Your settings are unchanged. Those of the backup are in %s; copy what you need to .env, and delete it.", to)
		} else if _, err := os.Lstat(to); err == nil && !kept[name] && !isOwn(name) {
			out.note("%s may not be Crow's, and is unchanged. That of the backup is beside it, as %s.from-backup.", to, filepath.Base(to))
			to += ".from-backup"
		}
		if err := replace(ctx, to, from, !strings.HasPrefix(name, storedName+"/") && isSQLite(from)); err != nil {
			return fmt.Errorf("put back %s: %w", to, err)
		}
		folders[filepath.Dir(to)] = true
	}
	for folder := range folders {
		syncFolder(folder)
	}
	return nil
}

// replace moves a file to its place. A database that is there may be in use, so
// it is overwritten through SQLite if it can be.
func replace(ctx context.Context, to, from string, isDatabase bool) error {
	if isDatabase {
		if info, err := os.Lstat(to); err == nil && info.Mode().IsRegular() && database.Overwrite(ctx, to, from, nil) == nil {
			return nil
		}
		removeJournals(to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	content, err := os.Open(from) // it is on another disk
	if err != nil {
		return err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return err
	}
	return atomicfile.Write(to, content, info.Mode().Perm())
}

// removeJournals keeps SQLite from replaying an old database's journals over a new one.
func removeJournals(path string) {
	for _, suffix := range journals {
		_ = os.Remove(path + suffix)
	}
}

// removeOthers removes those of Crow's own files that the backup lacks, if they are as they were kept.
func (c *Checked) removeOthers(before []file, out *Outcome) {
	for _, f := range before {
		if c.files[f.name] != "" || !isOwn(f.name) || slices.Contains(c.damaged, f.name) || f.name == settingsName || f.name == identityName || stampOf(f.name, f.path) != f.stamp {
			continue
		}
		if err := os.Remove(f.path); err != nil {
			out.note("A file that the backup lacks is still there: %v.", err)
		} else if !f.stored() {
			removeJournals(f.path)
		}
	}
}
