package courier

import (
	"context"
	"encoding/json"
	"strconv"
	"sync"
	"time"

	json2 "github.com/go-json-experiment/json"
	"golang.org/x/time/rate"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	// oldestLetter is the age past which a letter is dropped unread, so that the
	// list of those seen need not reach back further.
	oldestLetter = wrappedLife + 10*day
	// clockSlack is how far two machines' clocks may differ.
	clockSlack = time.Minute
	// echoTime is how long the same event counts as another relay's copy, not as a repeat.
	echoTime  = 10 * time.Second
	maxRecent = 4096
	maxHeld   = 128
)

// arrivals is what a shift remembers of incoming events.
type arrivals struct {
	// turn is held while an opened event is handled, and guards held and strangers.
	turn sync.Mutex
	// held are the latest arrivals from peers that were not admitted. They may
	// have overtaken the letter that admits their sender.
	held      []arrival
	strangers *rate.Limiter

	mu            sync.Mutex
	recent, older map[string]crow.Time // by event
}

// An arrival is a letter, or one piece of it, whose sender is proved.
type arrival struct {
	Letter
	event   string
	expires crow.Time
	piece   *piece
}

// A party is a peer, and the way to answer it.
type party struct {
	self    Self
	peer    string
	wrapped bool
}

func (a arrival) party() party { return party{a.Self, a.Peer, a.Wrapped} }

// keepUntil is the moment after which the letter would be dropped as too old.
func (a arrival) keepUntil() crow.Time {
	if limit := a.Sent.Add(oldestLetter); a.expires == 0 || a.expires > limit {
		return limit
	}
	return a.expires.Add(clockSlack)
}

// take handles one event from a relay. What is forged or malformed is dropped.
func (s *shift) take(self Self, secret *wire.Secret, raw json.RawMessage) error {
	var event wire.Event
	if json2.Unmarshal(raw, &event) != nil {
		return nil
	}
	if known, err := s.known(event); known || err != nil {
		return err
	}
	message, err := secret.Open(event)
	if err != nil {
		return nil
	}
	a, ok := arrivalOf(self, event.ID, message)
	now := s.env.Stamp()
	if !ok || now > a.keepUntil() || a.Sent > now.Add(oldestLetter) {
		s.remember(a)
		return nil
	}
	s.arrivals.turn.Lock()
	defer s.arrivals.turn.Unlock()
	if s.arrivals.echoes(event.ID, now) {
		return nil
	}
	defer s.steps.Add(1)
	return s.handle(a)
}

func arrivalOf(self Self, event string, m wire.Message) (a arrival, ok bool) {
	a = arrival{Letter: Letter{ID: m.ID, Self: self, Peer: m.From, Sent: crow.TimeOf(m.Sent), Wrapped: m.Wrapped}, event: event}
	a.Kind, a.Body = wire.ParseEnvelope(m.Text)
	if ms, err := strconv.Atoi(wire.Event{Tags: m.Tags}.Tag(msTag)); err == nil && 0 < ms && ms < 1000 {
		a.Sent += crow.Time(ms)
	}
	if a.Kind != kindPiece {
		return a, true
	}
	var p piece
	if !a.Wrapped || json2.Unmarshal(a.Body, &p) != nil || !p.valid() {
		return a, false
	}
	a.ID, a.Kind, a.Body, a.Sent, a.expires, a.piece = p.Letter, p.Kind, nil, crow.Time(p.Sent), crow.Time(p.Expires), &p
	if a.expires != 0 {
		a.Life = time.Duration(max(a.expires-a.Sent, 1)) * time.Millisecond
	}
	return a, true
}

// known reports whether an event need not be opened. Only events that proved
// genuine are remembered, so a forgery cannot stand in the way of the real one.
func (s *shift) known(event wire.Event) (bool, error) {
	if s.arrivals.echoes(event.ID, s.env.Stamp()) {
		return true, nil
	}
	if event.Kind != wire.KindGiftWrap {
		return false, nil // its repeat asks for another receipt
	}
	return crow.One[bool](s.ctx, s.env.DB, `SELECT EXISTS (SELECT 1 FROM courier_wraps WHERE event = ?)`, event.ID)
}

func (r *arrivals) echoes(event string, now crow.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return now < max(r.recent[event], r.older[event]).Add(echoTime)
}

// remember notes that an arrival's event has been dealt with.
func (s *shift) remember(a arrival) {
	if a.Wrapped {
		s.env.DB.Later(func(ctx context.Context, tx crow.Tx) error {
			_, err := tx.Exec(ctx, `INSERT OR IGNORE INTO courier_wraps (event) VALUES (?)`, a.event)
			return err
		})
	}
	r := &s.arrivals
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.recent == nil || len(r.recent) >= maxRecent {
		r.older, r.recent = r.recent, map[string]crow.Time{}
	}
	r.recent[a.event] = s.env.Stamp()
}

func (r *arrivals) hold(a arrival) {
	r.held = append(r.held[max(0, len(r.held)-maxHeld+1):], a)
}

// release takes out what is held from an arrival's sender.
func (r *arrivals) release(by arrival) (theirs []arrival) {
	var others []arrival
	for _, a := range r.held {
		if a.Self == by.Self && a.Peer == by.Peer {
			theirs = append(theirs, a)
		} else {
			others = append(others, a)
		}
	}
	r.held = others
	return theirs
}

// roomForStranger keeps a flood from unknown keys from filling the disk.
func (r *arrivals) roomForStranger() bool {
	if r.strangers == nil {
		r.strangers = rate.NewLimiter(5, 1000)
	}
	return r.strangers.Allow()
}
