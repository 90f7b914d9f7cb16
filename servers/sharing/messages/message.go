// Package messages keeps the owner's conversations with contacts: messages,
// group messages, memos, reactions and invitations to rooms.
package messages

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A Kind says what sort of thing a message is.
type Kind string

// The kinds.
const (
	Plain    Kind = "message"
	ToGroup  Kind = "group message"
	Memo     Kind = "memo"
	Reaction Kind = "reaction"
	// Room is an invitation, whose Body is the room's http or https address.
	Room       Kind = "room invite"
	RoomClosed Kind = "room closed"
)

func allKinds() []Kind { return []Kind{Plain, ToGroup, Memo, Reaction, Room, RoomClosed} }

// A Message is one thing that was said to a contact, or by them.
type Message struct {
	ID        crow.ID `json:"id"`
	ContactID crow.ID `json:"contact_id"`
	// Name and Address are those of the contact.
	Name     string `json:"name,omitempty"`
	Address  string `json:"address"`
	Outgoing bool   `json:"outgoing"`
	Kind     Kind   `json:"kind"`
	Body     string `json:"body"`
	// Group is what the sender calls the group of a group message.
	Group string `json:"group_name,omitempty"`
	// State and Reason say how far an outgoing message has come.
	State  courier.State `json:"state,omitempty"`
	Reason string        `json:"reason,omitempty"`
	Unread bool          `json:"unread"`
	SentAt crow.Time     `json:"sent_at"`
}

// A Desk sends, receives and shows messages.
type Desk struct{ contacts.Book }

const messageColumns = `m.id, contact_id, name, ifnull(crow_id, 'req:' || key) AS address,
	outgoing, kind, body, group_name, m.state, reason, unread, sent_at`

const withContacts = "messages m JOIN contacts c ON c.id = m.contact_id"

const newestFirst = "sent_at DESC, m.id DESC"

// received returns the newest messages from accepted contacts. Its total takes the
// others' from all, since that does not look up the sender of every message.
func (d Desk) received(ctx context.Context, unreadOnly bool, limit int) (page crow.Page[Message], err error) {
	wanted := "NOT outgoing" + crow.FactIf(unreadOnly, " AND unread")
	err = d.DB.Read(ctx, func(q crow.Querier) (err error) {
		page.Total, err = crow.One[int](ctx, q, "SELECT (SELECT count(*) FROM messages WHERE "+wanted+") - count(*) "+
			"FROM contacts c CROSS JOIN messages ON contact_id = c.id WHERE c.state != 'accepted' AND "+wanted)
		if err != nil {
			return err
		}
		page.Items, err = crow.All[Message](ctx, q, "SELECT "+messageColumns+" FROM "+withContacts+
			" WHERE c.state = 'accepted' AND "+wanted+" ORDER BY "+newestFirst+" LIMIT ?", limit)
		return err
	})
	return page, err
}

// Conversation returns the messages to and from a contact in any state, newest first.
func (d Desk) Conversation(ctx context.Context, contact crow.ID, limit, offset int) (crow.Page[Message], error) {
	return crow.ReadPage[Message](ctx, d.DB, crow.Listing{
		Table: withContacts, Columns: messageColumns, Order: newestFirst, Filter: crow.Filter{}.And("contact_id = ?", contact), Limit: limit, Offset: offset,
	})
}

// A Thread is a conversation in brief.
type Thread struct {
	// Message is the last one.
	Message
	// Waiting counts the unread ones.
	Waiting int `json:"waiting"`
}

// Threads returns the conversations with the contacts in a state, the latest first.
func (d Desk) Threads(ctx context.Context, state contacts.State) ([]Thread, error) {
	return crow.All[Thread](ctx, d.DB, `SELECT `+messageColumns+`,
			(SELECT count(*) FROM messages WHERE unread AND contact_id = c.id) AS waiting
		FROM contacts c CROSS JOIN messages m
			ON m.id = (SELECT id FROM messages WHERE contact_id = c.id ORDER BY sent_at DESC, id DESC LIMIT 1)
		WHERE c.state = ? ORDER BY `+newestFirst, string(state))
}

// Unread counts the unread messages of accepted contacts.
func Unread(ctx context.Context, q crow.Querier) (int, error) {
	return crow.One[int](ctx, q, "SELECT count(*) FROM "+withContacts+" WHERE unread AND c.state = 'accepted'")
}

// MarkRead marks a contact's messages as read or, for zero, those of every
// accepted contact. It returns their number.
func (d Desk) MarkRead(ctx context.Context, contact crow.ID) (int, error) {
	return crow.Exec(ctx, d.DB, `UPDATE messages SET unread = 0, updated_at = ?1
		WHERE unread AND ifnull(contact_id = ?2, contact_id IN (SELECT id FROM contacts WHERE state = 'accepted'))`, d.Stamp(), contact)
}

func (d Desk) insert(ctx context.Context, tx crow.Tx, m Message, letter string) (crow.ID, error) {
	return tx.Insert(ctx, `INSERT INTO messages (uuid, contact_id, outgoing, kind, body, group_name, letter, state, unread, sent_at, updated_at)
		VALUES (?, ?, ?, ?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?, ?, ?)`,
		crow.NewUUID(), m.ContactID, m.Outgoing, string(m.Kind), m.Body, m.Group, letter, string(m.State), !m.Outgoing, m.SentAt, d.Stamp())
}

func (m Message) item() crow.Item {
	direction := "from "
	if m.Outgoing {
		direction = "to "
	}
	return crow.Item{
		ID: m.ID, Time: m.SentAt, Body: m.Body,
		Facts: []string{
			direction + contacts.Titled(m.Name, m.Address), crow.FactIf(m.Kind != Plain, string(m.Kind)), crow.Fact("group", m.Group),
			string(m.State), crow.FactIf(m.Unread, "unread"),
		},
		Notes: []string{m.Reason},
	}
}
