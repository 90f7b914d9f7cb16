package courier

import "github.com/crow-mcp/crow"

const (
	keptFor           = 30 * day
	maxWrapsKept      = 50_000
	maxStrangersNoted = 10_000
)

// tidy notes how far the relays have been read, and forgets what is no longer needed.
func (s *shift) tidy(now crow.Time) error {
	old := now.Add(-keptFor)
	return s.env.DB.Write(s.ctx, func(tx crow.Tx) error {
		for at, l := range s.listeners {
			if !l.current.Load() {
				continue
			}
			if err := noteRead(s.ctx, tx, at, now); err != nil {
				return err
			}
		}
		for _, step := range []struct {
			query string
			bound any
		}{
			{`DELETE FROM courier_outbox WHERE due_at IS NULL AND expires_at < ?`, old},
			{`DELETE FROM courier_pieces WHERE arrived_at < ?`, old},
			{`DELETE FROM courier_cursors WHERE read_at < ? AND fault = ''`, old},
			{`DELETE FROM courier_seen WHERE keep_until < ?`, now},
			{`DELETE FROM courier_seen WHERE (self, peer, letter) IN
				(SELECT self, peer, letter FROM courier_seen WHERE stranger ORDER BY keep_until DESC LIMIT -1 OFFSET ?)`, maxStrangersNoted},
			{`DELETE FROM courier_wraps WHERE id <= (SELECT max(id) FROM courier_wraps) - ?`, maxWrapsKept},
		} {
			if _, err := tx.Exec(s.ctx, step.query, step.bound); err != nil {
				return err
			}
		}
		return nil
	})
}
