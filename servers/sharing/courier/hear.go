package courier

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// hearBack applies a receipt or an answer to the letters that went to its signer.
func (s *shift) hearBack(a arrival) error {
	var receipt wire.Receipt
	var said answer
	change := func(o *outgoing) { o.finish(Delivered, "") }
	if a.Kind != kindAnswer {
		_ = json.Unmarshal(a.Body, &receipt) // a malformed one names no letter
	} else if a.Wrapped && json.Unmarshal(a.Body, &said) == nil {
		receipt.EventIDs, change = []string{said.Letter}, func(o *outgoing) { o.apply(said, s.env.Stamp()) }
	}
	ids, err := crow.All[string](s.ctx, s.env.DB, `SELECT id FROM courier_outbox WHERE id IN (SELECT value FROM json_each(?))
		AND self = ? AND peer = ? AND state != ?`, crow.JSONList(receipt.EventIDs), a.Self, a.Peer, Delivered)
	if err != nil || len(ids) == 0 {
		return err
	}
	defer s.wake()
	return s.env.DB.Write(s.ctx, func(tx crow.Tx) error {
		for _, id := range ids {
			if _, err := s.update(s.ctx, tx, id, change); err != nil && crow.KindOf(err) != crow.NotFound {
				return err
			}
		}
		return s.peerIsBack(tx, a)
	})
}

// apply takes in a peer's answer. Pieces are sent again only after a reminder,
// so that a peer cannot have a parcel repeated as often as it likes.
func (o *outgoing) apply(said answer, now crow.Time) {
	switch {
	case o.Due == 0:
	case said.Refusal != "":
		words := strings.FieldsFunc(said.Refusal, func(r rune) bool { return !unicode.IsPrint(r) })
		o.finish(Abandoned, "the recipient refused it: "+crow.Clip(strings.Join(words, " "), maxRefusal))
	case o.Attempts > 1:
		slices.Sort(said.Missing)
		missing := slices.DeleteFunc(slices.Compact(said.Missing), func(n int) bool { return n < 0 || n >= o.Pieces })
		o.Wanted, o.Attempts, o.Due = listOf(missing), 0, now
	}
}
