package courier

import (
	"context"
	"errors"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const maxRefusal = 300

// handle takes an arrival as far as it can go. The caller holds the turn.
func (s *shift) handle(a arrival) error {
	if a.piece == nil && (a.Kind == wire.DeliveryReceipt || a.Kind == wire.HandshakeComplete || a.Kind == kindAnswer) {
		if err := s.hearBack(a); err != nil {
			return err
		}
	}
	h := s.handlers[address{a.Self, a.Kind}]
	if h.Receive == nil {
		s.remember(a)
		return nil
	}
	admitted, err := h.admits(s.ctx, s.env.DB, a.Peer)
	if err != nil {
		return err
	}
	seen, err := crow.All[string](s.ctx, s.env.DB, `SELECT refusal FROM courier_seen WHERE self = ? AND peer = ? AND letter = ?`, a.Self, a.Peer, a.ID)
	switch {
	case err != nil:
	case len(seen) > 0:
		s.acknowledge(a, admitted, seen[0])
	case !admitted && (!h.Strangers || a.piece != nil && a.piece.Of > 1 || !s.arrivals.roomForStranger()):
		s.arrivals.hold(a)
		return nil
	default:
		if err = s.complete(h, a, admitted); !admitted && crow.KindOf(err) == crow.Unavailable {
			s.arrivals.hold(a)
			return nil
		}
	}
	if err == nil {
		s.remember(a)
	}
	return err
}

func (h Handler) admits(ctx context.Context, q crow.Querier, peer string) (bool, error) {
	if h.Admit == nil {
		return false, nil
	}
	return h.Admit(ctx, q, peer)
}

// complete delivers a letter, unless pieces of it are still to come.
func (s *shift) complete(h Handler, a arrival, admitted bool) error {
	var damage error
	if a.piece != nil {
		pieces, err := s.gather(a)
		if err != nil || pieces == nil {
			return err
		}
		most := MaxBody
		if !admitted {
			most = maxStrangerBody
		}
		a.Body, damage = join(pieces, most)
	}
	return s.deliver(h, a, admitted, damage)
}

// deliver hands a whole letter over or, if it or its handler gives a cause, refuses it.
func (s *shift) deliver(h Handler, a arrival, admitted bool, refused error) error {
	l, stranger, refusal := a.Letter, !admitted, ""
	l.Sent = min(l.Sent, s.env.Stamp())
	if refused == nil {
		refused = s.env.DB.Write(s.ctx, func(tx crow.Tx) (err error) {
			if err := h.Receive(s.ctx, tx, l); err != nil {
				return err
			}
			if stranger {
				if admitted, err = h.admits(s.ctx, tx, a.Peer); err != nil {
					return err
				}
			}
			return s.markSeen(tx, a, admitted, "")
		})
	}
	if refused != nil {
		if kind := crow.KindOf(refused); kind != crow.Invalid && kind != crow.Denied {
			return refused
		}
		admitted, refusal = !stranger, crow.Clip(refused.Error(), maxRefusal)
		if err := s.env.DB.Write(s.ctx, func(tx crow.Tx) error { return s.markSeen(tx, a, admitted, refusal) }); err != nil {
			return err
		}
	} else if h.After != nil {
		s.work("follow up a letter", func() error { h.After(s.ctx, l); return nil })
	}
	s.acknowledge(a, admitted, refusal)
	if !admitted {
		return nil
	}
	var errs []error
	for _, early := range s.arrivals.release(a) {
		if s.env.Stamp() <= early.keepUntil() {
			errs = append(errs, s.handle(early))
		}
	}
	return errors.Join(errs...)
}

func (s *shift) markSeen(tx crow.Tx, a arrival, admitted bool, refusal string) error {
	_, err := tx.Exec(s.ctx, `INSERT INTO courier_seen VALUES (?, ?, ?, ?, ?, ?)`, a.Self, a.Peer, a.ID, !admitted, refusal, a.keepUntil())
	if err == nil && a.piece != nil {
		_, err = tx.Exec(s.ctx, `DELETE FROM courier_pieces WHERE self = ? AND peer = ? AND letter = ?`, a.Self, a.Peer, a.ID)
	}
	if err == nil && admitted {
		err = s.peerIsBack(tx, a)
	}
	return err
}

// peerIsBack brings forward the reminders for a peer who has just been heard from.
func (s *shift) peerIsBack(tx crow.Tx, a arrival) error {
	_, err := tx.Exec(s.ctx, `UPDATE courier_outbox SET due_at = tried_at + ?1
		WHERE self = ?2 AND peer = ?3 AND due_at > 0 AND due_at > tried_at + ?1 AND form != ?4`, pauses[0].Milliseconds(), a.Self, a.Peer, bare)
	return err
}
