package storage

import (
	"context"
	"errors"
	"time"

	"github.com/crow-mcp/crow"
)

// Every object in a store is owned by a file or named by a claim. A claim is
// made before the first byte is written and renewed while the writer lives, so
// whatever a killed process leaves is found and removed. It also reserves quota.

const (
	claimLife = 2 * time.Minute
	// cleanUpTime is how long a caller waits for an unwanted object to be removed.
	cleanUpTime = 15 * time.Second
)

var errLapsed = crow.Errorf(crow.Unavailable, "the transfer stood still for too long; try again")

// A place says where bytes are.
type place struct {
	Store  string `json:"store"`
	Object string `json:"object"`
}

func (r record) place() place { return place{r.Store, r.Object} }

// claim reserves a place and some of the quota until release is called, which
// removes the object unless [server.settle] has given it to a file.
func (s server) claim(ctx context.Context, p place, bytes int64) (release func(), err error) {
	if _, err := s.store(p.Store); err != nil {
		return nil, err
	}
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO storage_claims VALUES (?, ?, 0, ?)", p.Object, p.Store, s.Stamp().Add(claimLife))
		if err != nil || bytes == 0 {
			return err
		}
		return s.reserve(ctx, tx, p, bytes)
	})
	if err != nil {
		return nil, err
	}
	living, stop := context.WithCancel(ctx)
	go s.renew(living, p)
	return func() {
		stop()
		s.discard(ctx, p)
	}, nil
}

func (s server) renew(ctx context.Context, p place) {
	tick := time.NewTicker(claimLife / 4)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			_, err := crow.Exec(ctx, s.DB, "UPDATE storage_claims SET expires_at = ? WHERE object = ? AND expires_at > 0", s.Stamp().Add(claimLife), p.Object)
			if err != nil && ctx.Err() == nil {
				s.Log.Warn("renew the claim of a transfer", "error", err)
			}
		}
	}
}

// reserve sets how much of the quota a claim holds, if that much is free.
func (s server) reserve(ctx context.Context, tx crow.Tx, p place, bytes int64) error {
	if err := s.fits(ctx, tx, bytes, p.Object); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, "UPDATE storage_claims SET reserved = ? WHERE object = ?", bytes, p.Object)
	return err
}

// settle ends a claim in the transaction that gives its object to a file.
func settle(ctx context.Context, tx crow.Tx, p place) error {
	ended, err := tx.Exec(ctx, "DELETE FROM storage_claims WHERE object = ? AND expires_at > 0", p.Object)
	if err == nil && ended == 0 {
		return errLapsed
	}
	return err
}

// disown marks an object for removal, in the transaction that takes it from its file.
func disown(ctx context.Context, tx crow.Tx, p place) error {
	_, err := tx.Exec(ctx, "INSERT INTO storage_claims VALUES (?, ?, 0, 0)", p.Object, p.Store)
	return err
}

// discard removes an object unless a file owns it: now, even if ctx has ended, or else by [server.sweep].
func (s server) discard(ctx context.Context, p place) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	unowned, err := crow.Exec(ctx, s.DB, `INSERT OR REPLACE INTO storage_claims SELECT ?1, ?2, 0, 0
		WHERE NOT EXISTS (SELECT 1 FROM storage_files WHERE object = ?1)`, p.Object, p.Store)
	if err == nil && unowned > 0 {
		err = s.remove(ctx, p)
	}
	if err != nil {
		s.Log.Warn("a file's bytes will be removed later", "error", err)
	}
}

func (s server) remove(ctx context.Context, p place) error {
	store, err := s.store(p.Store)
	if err == nil {
		err = store.Delete(ctx, p.Object)
	}
	if err == nil {
		_, err = crow.Exec(ctx, s.DB, "DELETE FROM storage_claims WHERE object = ?", p.Object)
	}
	return err
}

// sweep removes expired upload links, and the objects whose claims have lapsed.
func (s server) sweep(ctx context.Context) error {
	now, stale := s.Stamp(), s.Stamp().Add(-ticketGrace)
	due, err := crow.One[bool](ctx, s.DB, `SELECT EXISTS (SELECT 1 FROM storage_claims WHERE expires_at < ?)
		OR EXISTS (SELECT 1 FROM storage_tickets WHERE expires_at < ?)`, now, stale)
	if err != nil || !due {
		return err
	}
	_, err = crow.Exec(ctx, s.DB, "DELETE FROM storage_tickets WHERE expires_at < ?", stale)
	return errors.Join(err, s.sweepStore(ctx, Disk), s.sweepStore(ctx, S3))
}

// sweepStore waits for a moment when nothing is being written to a store, since
// the store cannot tell a slow upload's parts from those of a dead one.
func (s server) sweepStore(ctx context.Context, name string) error {
	before := time.Now().Add(-claimLife / 2) // leaves room for the store's clock to differ
	var lapsed []place
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		lapsed, err = crow.All[place](ctx, tx, `UPDATE storage_claims SET expires_at = 0 WHERE store = ?1
			AND NOT EXISTS (SELECT 1 FROM storage_claims WHERE store = ?1 AND expires_at >= ?2) RETURNING store, object`, name, s.Stamp())
		return err
	})
	if err != nil || len(lapsed) == 0 {
		return err
	}
	store, err := s.store(name)
	if err == nil {
		err = store.Sweep(ctx, before, crow.Map(lapsed, func(p place) string { return p.Object })...)
	}
	for i := 0; i < len(lapsed) && err == nil; i++ {
		err = s.remove(ctx, lapsed[i])
	}
	return err
}
