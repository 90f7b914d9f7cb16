package instances

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

const copiedCause = "This home is a copy of another, is on a new disk or system, or has lost its machine.key, so it is a machine of its own now. " +
	"It has all its data. To call and sync again, pair it with crow instance pair."

// Job tells the owner of a copied home soon after Crow starts there.
func (f *Fleet) Job() crow.Job {
	return crow.Job{Name: "machine", Every: 24 * time.Hour, Run: f.checkKey}
}

// checkKey ends the pairings that came along in a copied home. They are those
// of another key, since the courier never uses a copied one.
func (f *Fleet) checkKey(ctx context.Context) error {
	if f.keyChecked.Load() {
		return nil
	}
	r, err := readRoll(ctx, f.env.DB)
	if err != nil || len(r) == 0 {
		return err
	}
	key, err := f.post.Key(courier.Machine)
	ended := 0
	if err == nil && r.self().Key != key {
		err = f.env.DB.Write(ctx, func(tx crow.Tx) (err error) {
			ended, err = f.disown(ctx, tx, key)
			return err
		})
	}
	if f.keyChecked.Store(err == nil); err != nil || ended == 0 {
		return err
	}
	return memory.Notify(ctx, f.env, memory.Notice{Source: "sharing", Title: "This machine is no longer paired", Body: copiedCause, URL: panelPath})
}

// disown forgets the machine that this one was, and counts the pairings that it ends. No peer is told: theirs goes on.
func (f *Fleet) disown(ctx context.Context, tx crow.Tx, key string) (ended int, err error) {
	if was, err := tx.Exec(ctx, "DELETE FROM instances WHERE state = 'own' AND key != ?", key); err != nil || was == 0 {
		return 0, err // another process has seen to it
	}
	if _, err := tx.Exec(ctx, "DELETE FROM instance_codes"); err != nil {
		return 0, err
	}
	r, err := readRoll(ctx, tx)
	for _, in := range r {
		if in.State == revoked {
			continue
		}
		if err := f.end(ctx, tx, &in); err != nil {
			return 0, err
		}
		in.LastError, ended = copiedCause, ended+1
		if err := save(ctx, tx, in); err != nil {
			return 0, err
		}
		if err := replica.Stop(ctx, tx, in.Key); err != nil {
			return 0, err
		}
	}
	return ended, err
}
