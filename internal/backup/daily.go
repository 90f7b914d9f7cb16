package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	switchSetting = "CROW_BACKUP"
	// faultName is the file that says why the last daily backup failed, if it did.
	faultName = "fault.txt"
	// retryAfter is the pause after a failure.
	retryAfter = time.Hour
)

func (k *Keeper) off() bool {
	return slices.Contains([]string{"off", "0", "false", "no"}, strings.ToLower(k.Config.Getenv(switchSetting)))
}

// Job returns the job that takes a backup each day. Its first run does nothing,
// so a client that has just connected is not kept waiting.
func (k *Keeper) Job() crow.Job {
	started := false
	return crow.Job{Name: "crow.backup", Every: 2 * time.Minute, Run: func(ctx context.Context) error {
		if !started || k.off() {
			started = true
			return nil
		}
		fault, err := os.Stat(filepath.Join(k.Folder(), faultName))
		failed := err == nil
		if failed && k.Now().Sub(fault.ModTime()).Abs() < retryAfter {
			return nil
		}
		all, err := k.List()
		if err != nil {
			return err
		}
		due := !slices.ContainsFunc(all, func(kept Kept) bool { return kept.Occasion == daily && k.Now().Sub(kept.Taken).Abs() < day })
		if due || failed {
			_, err = k.daily(ctx, due)
		}
		return err
	}}
}

// Daily takes a daily backup now, removes those whose time is up, checks the
// files of those that are left, and brings the object store level with them.
func (k *Keeper) Daily(ctx context.Context) (Summary, error) { return k.daily(ctx, true) }

func (k *Keeper) daily(ctx context.Context, due bool) (s Summary, err error) {
	t, err := k.awaitTurn(ctx)
	if err != nil {
		return s, err
	}
	defer t.end()
	defer func() { k.noteOutcome(ctx, err) }()
	if due {
		o := t.order(daily)
		o.reserve = reserve
		if s, err = t.take(ctx, o); err != nil && ctx.Err() != nil {
			return s, err // what reached the pool is kept for the next try
		}
		// While the database is damaged, the older backups are all that there is.
		if errors.Is(err, errUnsound) {
			return s, err
		}
		needed, pruning := t.prune()
		if err = errors.Join(err, pruning); err != nil {
			return s, err
		}
		if s.Damaged, err = t.audit(ctx, needed); err != nil {
			return s, err
		}
	}
	if s.Sent, err = t.send(ctx); err != nil {
		err = fmt.Errorf("the backup is in %s, but was not sent to the object store: %w", k.Folder(), err)
	}
	return s, err
}

// noteOutcome keeps a failure for [Keeper.Status], and for the job to try again.
func (k *Keeper) noteOutcome(ctx context.Context, failure error) {
	path, at := filepath.Join(k.Folder(), faultName), k.Now()
	if failure == nil {
		_ = os.Remove(path)
		return
	}
	text := failure.Error()
	if ctx.Err() != nil { // no fault, but there is work to take up again
		text, at = "", at.Add(-retryAfter)
	}
	_ = os.WriteFile(path, []byte(text), 0o600) // the caller has the failure too
	_ = os.Chtimes(path, at, at)
}

// Status says when the last automatic backup was taken, or what is wrong.
func (k *Keeper) Status() (string, error) {
	all, err := k.List()
	status := "none yet; the first is taken when a gateway or a stdio server has run for two minutes"
	if last := latest(all, daily); last.Address != "" {
		status = fmt.Sprintf("the last is of %s, in %s", last.Taken.In(k.Config.Zone).Format(time.DateTime), k.Folder())
	}
	if k.off() {
		return switchSetting + " has switched automatic backups off", nil
	} else if fault, _ := os.ReadFile(filepath.Join(k.Folder(), faultName)); len(fault) > 0 {
		return "", fmt.Errorf("%s; `crow backup` tries again (%s)", fault, status)
	} else if damage, _ := os.ReadFile(filepath.Join(k.Folder(), damageName)); len(damage) > 0 {
		return "", fmt.Errorf("%s (%s)", damage, status)
	}
	return status, err
}

// BeforeMigration takes a backup of the database alone, which is all that a
// migration changes.
func (k *Keeper) BeforeMigration(ctx context.Context) error {
	if k.off() {
		return nil
	}
	asked := k.Now()
	t, err := k.awaitTurn(ctx)
	if err == nil {
		defer t.end()
		if all, _ := k.List(); k.covers(latest(all, beforeMigration), asked) {
			return nil
		}
		o := t.order(beforeMigration)
		o.databaseOnly, o.asItIs = true, true
		_, err = t.take(ctx, o)
	}
	if err != nil {
		return fmt.Errorf("the database needs an upgrade, and was left as it is because no backup could be taken first (%s=off goes on without): %w", switchSetting, err)
	}
	return nil
}

// covers reports whether a backup spares another at that time: one of several
// processes that start together has taken it, or an upgrade that keeps failing.
func (k *Keeper) covers(kept Kept, at time.Time) bool {
	info, err := os.Stat(k.DB.Path())
	unchanged := err == nil && info.ModTime().Before(kept.Taken) && kept.Taken.Before(at) && sizeOf(k.DB.Path()+"-wal") == 0
	return unchanged || at.Sub(kept.Taken).Abs() < time.Minute
}
