// Package shares sends copies of memories, sources, notes, posts and projects
// to contacts, and keeps what contacts send until the owner accepts it.
//
//	post.Handle(shares.Handlers(env)...)
//	tools := shares.Tools(env, post)
//
// A page calls list_shares, whose Data is a [crow.Page] of [Share]; get_share,
// whose Data is a [Preview]; and accept_share, decline_share and revoke_access.
package shares

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// The values of [Share.Direction].
const (
	Sent     = "sent"
	Received = "received"
)

// The states of a received share. A sent one has a [courier.State] until it
// is revoked, and is then Withdrawing, and Withdrawn once that is acknowledged.
const (
	Waiting     = "waiting"
	Accepted    = "accepted"
	Declined    = "declined"
	Replaced    = "replaced"
	Withdrawing = "withdrawing"
	Withdrawn   = "withdrawn"
)

// A Share is one item on its way to or from one contact.
type Share struct {
	ID        crow.ID `json:"id"`
	Direction string  `json:"direction"`
	ContactID crow.ID `json:"contact_id"`
	// Contact is the contact's name or address.
	Contact string `json:"contact"`
	// Type is memory, source, note, post or project.
	Type string `json:"share_type"`
	// ItemID is the item that was sent, or the copy that accepting made.
	ItemID crow.ID `json:"item_id,omitempty"`
	State  string  `json:"state"`
	// Reason says why it has not been delivered. It may quote a relay or the contact.
	Reason string `json:"reason,omitempty"`
	// Title and Extent, such as "3 sources, 1 note", are set while it waits.
	Title     string    `json:"title,omitempty"`
	Extent    string    `json:"extent,omitempty"`
	CreatedAt crow.Time `json:"created_at"`
}

// A Preview is a share with one page of what it holds, which is nothing unless it waits.
type Preview struct {
	Share
	Parts crow.Page[crow.Item] `json:"parts"`
}

const (
	fromShares   = "shares s JOIN contacts c ON c.id = contact_id"
	shareColumns = `s.id, direction, contact_id, coalesce(c.name, c.crow_id, 'req:' || c.key) AS contact, share_type, item_id,
		iif(revoked AND s.state = 'delivered', 'withdrawn', revoked, 'withdrawing', s.state) AS state, reason, title, extent, s.created_at`
	newestFirst = "s.created_at DESC, s.id DESC"
	// emptied is part of every update that takes a share out of the inbox.
	emptied = "title = NULL, extent = NULL, content = NULL"
)

func (sh Share) item() crow.Item {
	party := "from " + sh.Contact
	if sh.Direction == Sent {
		party = "to " + sh.Contact
	}
	return crow.Item{
		Kind: "share", ID: sh.ID, Time: sh.CreatedAt, Body: sh.Title, Notes: []string{crow.Fact("reason", sh.Reason)},
		Facts: []string{sh.name(), party, sh.State, sh.Extent},
	}
}

// name says what is shared, and which item of this Crow it is, if any.
func (sh Share) name() string {
	if sh.ItemID == 0 {
		return sh.Type
	}
	return itemName(sh.Type, sh.ItemID)
}

// Totals count shares.
type Totals struct {
	Sent     int `json:"sent"`
	Received int `json:"received"`
	Waiting  int `json:"waiting"`
}

// Count counts the shares that were sent and not revoked, those received, and those of them that wait.
func Count(ctx context.Context, q crow.Querier) (Totals, error) {
	return crow.One[Totals](ctx, q, `SELECT sum(direction = 'sent' AND NOT revoked) AS sent, sum(direction = 'received') AS received,
		sum(s.state = 'waiting') AS waiting FROM `+fromShares+" WHERE "+listable)
}

// A server gives the tools their services.
type server struct {
	*crow.Env
	post *courier.Courier
}
