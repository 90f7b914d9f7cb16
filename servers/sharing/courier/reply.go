package courier

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	idsInReceipt = 200
	maxOwed      = 10_000 // to one party
	// quietTime without a piece shows that those which are missing are not on their way.
	quietTime = 2 * time.Second
)

// replies are what is owed to peers. They are not stored: if one is lost, the
// letter's repeat asks for it again.
type replies struct {
	mu        sync.Mutex
	owed      map[party]map[string]debt // by letter
	sending   map[party]bool
	lastPiece time.Time
}

// A debt is a receipt, unless it has a refusal or is for an unfinished parcel of so many pieces.
type debt struct {
	refusal string
	pieces  int
}

func (r *replies) owe(a arrival, d debt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.owed == nil {
		r.owed, r.sending = map[party]map[string]debt{}, map[party]bool{}
	}
	if r.owed[a.party()] == nil {
		r.owed[a.party()] = map[string]debt{}
	}
	if debts := r.owed[a.party()]; len(debts) < maxOwed {
		debts[a.ID] = d
	}
}

func (r *replies) notePiece(a arrival) {
	if a.piece.Ask {
		r.owe(a, debt{pieces: a.piece.Of})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastPiece = time.Now()
}

// hurry ends the wait for further pieces.
func (r *replies) hurry() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastPiece = time.Time{}
}

// due takes out what can be sent now, to parties that are not being answered already.
func (r *replies) due() map[party]map[string]debt {
	r.mu.Lock()
	defer r.mu.Unlock()
	due, quiet := map[party]map[string]debt{}, time.Since(r.lastPiece) > quietTime
	for to, debts := range r.owed {
		if r.sending[to] {
			continue
		}
		ready := maps.Clone(debts)
		maps.DeleteFunc(ready, func(_ string, d debt) bool { return d.pieces > 0 && !quiet })
		maps.DeleteFunc(debts, func(_ string, d debt) bool { return d.pieces == 0 || quiet })
		if len(ready) > 0 {
			due[to], r.sending[to] = ready, true
		}
		if len(debts) == 0 {
			delete(r.owed, to)
		}
	}
	return due
}

func (r *replies) sent(to party) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sending, to)
}

// acknowledge answers a letter that has been dealt with, if its sender is due an answer.
func (s *shift) acknowledge(a arrival, admitted bool, refusal string) {
	if admitted && awaited(a.Letter) && (refusal == "" || a.Wrapped) {
		s.replies.owe(a, debt{refusal: refusal})
		s.wake()
	}
}

func (s *shift) reply() {
	for to, debts := range s.replies.due() {
		s.work("acknowledge a letter", func() error {
			defer s.replies.sent(to)
			return s.repay(to, debts)
		})
	}
}

func (s *shift) repay(to party, debts map[string]debt) error {
	var received []string
	var answers []answer
	for id, d := range debts {
		switch {
		case d.pieces > 0:
			have, err := crow.All[int](s.ctx, s.env.DB, `SELECT piece `+fromParcel+` ORDER BY piece`, to.self, to.peer, id, d.pieces)
			if err != nil {
				return err
			}
			if len(have) > 0 { // or else it has been completed since
				answers = append(answers, answer{Letter: id, Missing: lacking(have, d.pieces)})
			}
		case d.refusal != "":
			answers = append(answers, answer{Letter: id, Refusal: d.refusal})
		default:
			received = append(received, id)
		}
	}
	for ids := range slices.Chunk(received, idsInReceipt) {
		if err := s.tell(to, wire.DeliveryReceipt, wire.Receipt{EventIDs: ids}); err != nil {
			return err
		}
	}
	for _, a := range answers {
		if err := s.tell(to, kindAnswer, a); err != nil {
			return err
		}
	}
	return nil
}

func (s *shift) tell(to party, kind string, body any) error {
	relays, err := s.relaysTo(s.ctx, to.self, to.peer)
	if err != nil {
		return err
	}
	event, err := s.envelope(to, kind, body)
	if err != nil {
		return err
	}
	return s.pool.Publish(s.ctx, relays, event)
}
