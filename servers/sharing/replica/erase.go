package replica

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// Erased returns the listener that passes this machine's erasures on. It also
// drops the other places that may hold the text: the item's conflicts, which
// outlast sync, and the letters that wait.
func Erased(env *crow.Env, mail Mail) crow.ErasureListener {
	return func(ctx context.Context, tx crow.Tx, kind string, row crow.Record) error {
		t := tableNamed(kind)
		if t == nil || kind == sections && row["project_id"] != nil {
			return nil
		}
		synced, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM replica_peers) OR EXISTS (SELECT 1 FROM replica_items)")
		if err != nil || !synced {
			return err
		}
		key := t.keyOf(row)
		if heir, err := t.row(ctx, env, tx, key); err != nil || heir != nil { // a later section has the key
			return err
		}
		if _, err := tx.Exec(ctx, "REPLACE INTO replica_touched VALUES (?, ?, true)", kind, key); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "DELETE FROM replica_conflicts WHERE kind = ? AND key = ?", kind, key); err != nil {
			return err
		}
		return replica{env, mail}.takeBack(ctx, tx)
	}
}

// takeBack cancels the letters of changes that wait. Their peers are sent those items anew.
func (r replica) takeBack(ctx context.Context, tx crow.Tx) error {
	waiting, err := crow.All[string](ctx, tx, "SELECT id FROM replica_letters WHERE items > 0")
	if err != nil || len(waiting) == 0 {
		return err
	}
	if _, err := tx.Exec(ctx, `UPDATE replica_peers AS p SET check_at = 0, sent = min(sent, earliest.since)
		FROM (SELECT peer, min(since) AS since FROM replica_letters WHERE items > 0 GROUP BY peer) AS earliest WHERE earliest.peer = p.peer`); err != nil {
		return err
	}
	return r.cancel(ctx, tx, waiting)
}

// erase removes for good the items that went to the trash because another
// machine erased them. One that has been restored meanwhile stays. Each call of
// the journal rewrites the database, so it is given all the items at once.
func erase(ctx context.Context, env *crow.Env) error {
	noted, err := crow.All[crow.Ref](ctx, env.DB, "SELECT kind, id FROM replica_erasures ORDER BY id")
	if err != nil || len(noted) == 0 {
		return err
	}
	for last := []crow.Ref(nil); ; {
		batch, err := erasable(ctx, env.Journal, noted)
		if err != nil {
			return err
		} else if len(batch) == 0 || slices.Equal(batch, last) {
			break
		}
		// The journal stops at an item that went along with an earlier one.
		if err := env.Journal.Erase(ctx, batch...); err != nil && crow.KindOf(err) != crow.NotFound {
			return err
		}
		last = batch
	}
	return env.DB.Write(ctx, func(tx crow.Tx) error {
		for _, ref := range noted {
			if _, err := tx.Exec(ctx, "DELETE FROM replica_erasures WHERE kind = ? AND id = ?", ref.Kind, ref.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// erasable returns those of the items that are removed, less the copies that an earlier one takes along.
func erasable(ctx context.Context, journal crow.Journal, items []crow.Ref) (batch []crow.Ref, _ error) {
	texts := map[[2]string]bool{}
	for _, item := range items {
		v, err := journal.Removed(ctx, item)
		if crow.KindOf(err) == crow.NotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		if text := [2]string{item.Kind, v.Text}; !texts[text] {
			texts[text], batch = true, append(batch, item)
		}
	}
	return batch, nil
}
