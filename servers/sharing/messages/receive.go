package messages

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	// maxBody is the most bytes of a received message: what NIP-44 can carry.
	maxBody = 65_535
	// A stranger may leave maxRequestMessages, each of maxRequestLength characters.
	maxRequestMessages = 10
	maxRequestLength   = 10_000
)

// Handlers take each kind of message. A stranger can send plain ones only.
func (d Desk) Handlers() []courier.Handler {
	return crow.Map(allKinds(), func(kind Kind) courier.Handler {
		return courier.Handler{
			Self: courier.Person, Kind: kind.letterKind(), Admit: contacts.Admit, Strangers: kind == Plain, Changed: d.changed,
			Receive: func(ctx context.Context, tx crow.Tx, l courier.Letter) error { return d.receive(ctx, tx, kind, l) },
			After: func(ctx context.Context, l courier.Letter) {
				if err := d.notify(ctx, kind, l); err != nil && ctx.Err() == nil {
					d.Log.Warn("cannot announce a message", "error", err)
				}
			},
		}
	})
}

// decode reads a letter. The error is Invalid.
func decode(kind Kind, l courier.Letter) (Message, error) {
	if len(l.Body) > maxBody {
		return Message{}, crow.Errorf(crow.Invalid, "a message has at most %d bytes", maxBody)
	}
	var p struct {
		Message, Text, Emoji string
		Group                string `json:"group_name"`
		URL                  string `json:"join_url"`
	}
	if kind != Plain && json.Unmarshal(l.Body, &p) != nil {
		return Message{}, crow.Errorf(crow.Invalid, "the %s is malformed", kind)
	}
	m := Message{Kind: kind}
	switch kind {
	case Plain:
		m.Body = string(l.Body)
	case ToGroup:
		m.Body, m.Group = p.Message, wire.CleanName(p.Group)
	case Memo:
		m.Body = p.Text
	case Reaction:
		m.Body = crow.Clip(cmp.Or(p.Emoji, p.Text), 64)
	case Room:
		if !isWebAddress(p.URL) {
			return Message{}, crow.Errorf(crow.Invalid, "a room's address must start with https:// or http://, and name no user")
		}
		m.Body = p.URL
	case RoomClosed:
		m.Body = roomClosed
	}
	m.Body = strings.ToValidUTF8(strings.ReplaceAll(m.Body, "\x00", ""), "\uFFFD")
	if strings.TrimSpace(m.Body) == "" {
		return Message{}, crow.Errorf(crow.Invalid, "the %s is empty", kind)
	}
	return m, nil
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil
}

func (d Desk) receive(ctx context.Context, tx crow.Tx, kind Kind, l courier.Letter) error {
	m, err := decode(kind, l)
	if err != nil {
		return err
	}
	imported, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM "+withContacts+" WHERE letter = ? AND key = ? AND NOT outgoing)", l.ID, l.Peer)
	if imported || err != nil {
		return err
	}
	c, err := contacts.ByKey(ctx, tx, l.Peer)
	if err == nil && c.ID == 0 {
		c, err = d.Stranger(ctx, tx, l.Peer)
	}
	if err == nil && c.State != contacts.Accepted {
		err = roomFor(ctx, tx, c, m)
	}
	if err == nil && l.Wrapped && !c.Wrapped {
		err = d.Wraps(ctx, tx, c.ID)
	}
	if err != nil {
		return err
	}
	m.ContactID, m.SentAt = c.ID, l.Sent
	if _, err := d.insert(ctx, tx, m, l.ID); err != nil {
		return err
	}
	return contacts.Seen(ctx, tx, c.ID, m.SentAt)
}

// roomFor decides whether to keep a message from someone who is not accepted.
// One that finds no room is taken if it is repeated after they are accepted.
func roomFor(ctx context.Context, q crow.Querier, c contacts.Contact, m Message) error {
	if c.State == contacts.Blocked {
		return crow.Errorf(crow.Denied, "the message was not taken")
	}
	held, err := crow.One[int](ctx, q, "SELECT count(*) FROM messages WHERE contact_id = ?", c.ID)
	if err == nil && (held >= maxRequestMessages || utf8.RuneCountInString(m.Body) > maxRequestLength) {
		return crow.Errorf(crow.Unavailable, "a request holds at most %d messages of %d characters", maxRequestMessages, maxRequestLength)
	}
	return err
}

// notify tells the owner of a message. Of strangers it only says that one waits.
// A notice holds none of the words: callers who may not read messages see notices.
func (d Desk) notify(ctx context.Context, kind Kind, l courier.Letter) error {
	c, err := contacts.ByKey(ctx, d.DB, l.Peer)
	if err != nil {
		return err
	}
	if c.State != contacts.Accepted {
		return d.Announce(ctx, c)
	}
	title := fmt.Sprintf("New %s from %s", kind, c.Title())
	if kind == RoomClosed {
		title = c.Title() + " closed a room"
	}
	return memory.Notify(ctx, d.Env, memory.Notice{Type: "peer", Source: "sharing", Title: title, URL: fmt.Sprint("/dashboard/messages/", int64(c.ID))})
}
