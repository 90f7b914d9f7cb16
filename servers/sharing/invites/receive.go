package invites

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// Handlers take the two letters of a handshake.
func (d Door) Handlers() []courier.Handler {
	return []courier.Handler{
		{Self: courier.Person, Kind: wire.InviteAccepted, Admit: contacts.Admit, Strangers: true, Receive: d.accepted, After: d.announce},
		{Self: courier.Person, Kind: wire.HandshakeComplete, Admit: contacts.Admit, Receive: d.completed},
	}
}

func (d Door) accepted(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	a, err := wire.ParseAcceptance(l.Body, l.Peer)
	if err != nil {
		return err
	}
	c, err := d.redeem(ctx, tx, a, l.Sent)
	if err != nil || c.State != contacts.Accepted {
		return err
	}
	if err := contacts.Seen(ctx, tx, c.ID, l.Sent); err != nil {
		return err
	}
	name, err := contacts.OwnName(ctx, tx)
	if err == nil {
		_, err = d.post(ctx, tx, c, wire.HandshakeComplete, wire.Receipt{EventIDs: []string{l.ID}, DisplayName: name})
	}
	return err
}

// redeem uses up an invite for its acceptor. An acceptance that says it was in
// time but comes late, as when this Crow was off, makes a request: the owner decides.
func (d Door) redeem(ctx context.Context, tx crow.Tx, a wire.Acceptance, sent crow.Time) (contacts.Contact, error) {
	type issued struct {
		Name    string    `json:"name"`
		Expires crow.Time `json:"expires_at"`
	}
	invite, err := crow.OneOr[issued](ctx, tx, nil, "DELETE FROM invites WHERE secret = ? AND expires_at > ? RETURNING name, expires_at",
		a.InviteID, sent)
	if err != nil {
		return contacts.Contact{}, err
	}
	refusal := crow.Errorf(crow.Denied, "the invite is used, expired or not for you")
	if invite.Expires == 0 {
		c, err := contacts.ByKey(ctx, tx, a.Nostr())
		if err == nil && (c.State != contacts.Accepted || c.CrowID != a.CrowID) {
			return c, refusal
		}
		return c, err // a contact has accepted again
	}
	c := contactOf(a.Card, a.Relays, a.Wraps)
	if invite.Expires <= d.Stamp() {
		c.State = contacts.Request
	}
	c, _, err = d.Add(ctx, tx, c, cmp.Or(invite.Name, a.DisplayName))
	if kind := crow.KindOf(err); kind == crow.Conflict || kind == crow.Denied {
		return c, refusal // the cause is the owner's business
	}
	return c, err
}

func (d Door) announce(ctx context.Context, l courier.Letter) {
	c, err := contacts.ByKey(ctx, d.DB, l.Peer)
	if err == nil {
		err = d.Announce(ctx, c)
	}
	if err != nil && ctx.Err() == nil {
		d.Log.Warn("cannot announce a contact", "error", err)
	}
}

// completed takes the name that an inviter gives.
func (d Door) completed(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	var r wire.Receipt
	if json.Unmarshal(l.Body, &r) != nil {
		return crow.Errorf(crow.Invalid, "the handshake is malformed")
	}
	c, err := contacts.ByKey(ctx, tx, l.Peer)
	if err == nil {
		err = d.Suggest(ctx, tx, c, r.DisplayName)
	}
	if err != nil {
		return err
	}
	return contacts.Seen(ctx, tx, c.ID, l.Sent)
}
