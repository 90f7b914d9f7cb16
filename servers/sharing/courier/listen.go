package courier

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/relay"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A station is one self at one relay. Each has a connection of its own, since
// a relay that asks who is there may take only one answer.
type station struct {
	self Self
	key  string
	url  string
}

type listener struct {
	*relay.Listener
	// current says that all stored events have been read, and new ones arrive.
	current atomic.Bool
	// warned says that the present outage has been logged.
	warned bool
}

// tuneIn starts and stops listeners to match the relays.
func (s *shift) tuneIn() error {
	wanted := map[station]bool{}
	for _, self := range []Self{Person, Machine} {
		if !s.hasKey(self) {
			continue
		}
		secret, err := s.secret(self)
		if err != nil {
			return err
		}
		// A peer of Crow for Node never learns our relays, so we listen on the peers' too.
		addresses, err := s.addresses(s.ctx, crow.Filter{}.And("self = ?", self))
		if err != nil {
			return err
		}
		for _, address := range addresses {
			at := station{self, secret.Public(), address.URL}
			if wanted[at] = true; s.listeners[at] == nil {
				s.listeners[at] = s.listen(at, address, secret)
			}
		}
	}
	for at, l := range s.listeners {
		if !wanted[at] {
			l.Stop()
			delete(s.listeners, at)
		}
	}
	return nil
}

func (s *shift) listen(at station, address relay.Address, secret *wire.Secret) *listener {
	l := &listener{}
	l.Listener = relay.Listen(s.ctx, address, relay.Interest{
		Filter: func() relay.Filter {
			return relay.Filter{Kinds: []int{wire.KindDirect, wire.KindGiftWrap}, To: []string{at.key}, Since: s.since(at)}
		},
		Sign: func(tags [][]string) (json.RawMessage, error) { return s.signIn(secret, tags) },
		Event: func(event json.RawMessage) {
			s.try("take in a letter", func() error { return s.take(at.self, secret, event) })
		},
		CaughtUp: func() {
			l.warned = false
			l.current.Store(true)
			s.try("note a relay's return", func() error { return s.caughtUp(at) })
		},
		Lost: func(err error) {
			if l.warned {
				return
			}
			wasCurrent := l.current.Swap(false)
			s.try("note a relay's loss", func() error { return s.noteFault(at, err) })
			if wasCurrent {
				s.steps.Add(1)
			} else {
				l.warned = true
				s.env.Log.Warn("cannot listen to a relay, and will keep trying", "relay", at.url, "error", err)
			}
		},
	})
	return l
}

// since returns how far back a station must read: from one to 30 days, and then
// as far again as a gift wrap may be backdated.
func (s *shift) since(at station) int64 {
	now := s.env.Stamp()
	read, _ := crow.One[crow.Time](s.ctx, s.env.DB, `SELECT read_at FROM courier_cursors WHERE key = ? AND url = ?`, at.key, at.url) // zero reads all
	return int64(max(min(read.Add(-time.Hour), now.Add(-day)), now.Add(-30*day)).Add(-wire.Backdate)) / 1000
}

// caughtUp notes that a relay works, which is the moment to send what none took.
func (s *shift) caughtUp(at station) error {
	defer s.wake()
	now := s.env.Stamp()
	return s.env.DB.Write(s.ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(s.ctx, `UPDATE courier_outbox SET due_at = ?1 WHERE due_at > ?1 AND state = ?2`, now, Failed); err != nil {
			return err
		}
		return noteRead(s.ctx, tx, at, now)
	})
}

func noteRead(ctx context.Context, tx crow.Tx, at station, now crow.Time) error {
	_, err := tx.Exec(ctx, `REPLACE INTO courier_cursors VALUES (?, ?, ?, '')`, at.key, at.url, now)
	return err
}
