package messages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A payload is the body of any envelope that this package handles. The names
// and Crow IDs in it are for Crow for Node, which shows them. They are never read.
type payload struct {
	GroupName    string    `json:"group_name,omitempty"`
	GroupID      crow.ID   `json:"group_id,omitempty"`
	Message      string    `json:"message,omitempty"`
	Text         string    `json:"text,omitempty"`
	Emoji        string    `json:"emoji,omitempty"`
	SenderName   string    `json:"sender_name,omitempty"`
	SenderCrowID string    `json:"sender_crow_id,omitempty"`
	Timestamp    crow.Time `json:"timestamp,omitzero"`
	RoomCode     string    `json:"room_code,omitempty"`
	JoinURL      string    `json:"join_url,omitempty"`
	HostName     string    `json:"host_name,omitempty"`
	HostCrowID   string    `json:"host_crow_id,omitempty"`
}

// A draft is a message that is about to be sent.
type draft struct {
	Message
	payload payload
	// signature stands in the payload in place of the owner's name.
	signature string
}

// letterKind returns the kind of letter that carries a message.
func (k Kind) letterKind() string {
	return map[Kind]string{
		ToGroup: wire.GroupMessage, Memo: wire.VoiceMemo, Reaction: wire.Reaction, Room: wire.RoomInvite, RoomClosed: wire.RoomClosed,
	}[k]
}

func (d Desk) encode(ctx context.Context, q crow.Querier, m draft) ([]byte, error) {
	if m.Kind == Plain {
		if kind, _ := wire.ParseEnvelope(m.Body); kind != "" {
			return []byte(" " + m.Body), nil // so that it is shown, and not obeyed
		}
		return []byte(m.Body), nil
	}
	keys, err := identity.Load(d.Env)
	if err != nil {
		return nil, err
	}
	name, err := contacts.OwnName(ctx, q)
	if err != nil {
		return nil, err
	}
	p, name := m.payload, cmp.Or(wire.CleanName(m.signature), name, keys.CrowID)
	if p.RoomCode != "" {
		p.HostName, p.HostCrowID = name, keys.CrowID
	} else {
		p.SenderName, p.SenderCrowID, p.Timestamp = name, keys.CrowID, d.Stamp()
	}
	return json.Marshal(p)
}

// A posted is a message in the courier's hands.
type posted struct {
	id     crow.ID
	letter string
	to     contacts.Contact
}

func (d Desk) post(ctx context.Context, tx crow.Tx, to contacts.Contact, m draft) (posted, error) {
	body, err := d.encode(ctx, tx, m)
	if err != nil {
		return posted{}, err
	}
	letter, err := d.Courier.Post(ctx, tx, to.Letter(m.Kind.letterKind(), body))
	if err != nil {
		return posted{}, err
	}
	m.ContactID, m.Outgoing, m.State, m.SentAt = to.ID, true, courier.Queued, d.Stamp()
	id, err := d.insert(ctx, tx, m.Message, letter)
	return posted{id, letter, to}, err
}

// ErrKept is in the Unavailable error of a tool whose message no relay took.
var ErrKept = errors.New("it is kept and Crow will keep trying, so do not send it again")

// dispatch sends now. If no relay takes a message, the error has [ErrKept].
func (d Desk) dispatch(ctx context.Context, all ...posted) error {
	statuses := make([]courier.Status, len(all))
	var group errgroup.Group
	for i, p := range all {
		group.Go(func() (err error) {
			statuses[i], err = d.Courier.Send(ctx, p.letter)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var missed []string
	var reason string
	for i, s := range statuses {
		if s.State != courier.Relayed && s.State != courier.Delivered {
			missed, reason = append(missed, all[i].to.Label()), s.Reason
		}
	}
	if len(missed) > 0 {
		return crow.Errorf(crow.Unavailable, "no relay took the message for %s (%s): %w", crow.Clip(strings.Join(missed, ", "), 500), reason, ErrKept)
	}
	return nil
}

// send sends one message to an accepted contact. The transaction also runs with, if it is set.
func (d Desk) send(ctx context.Context, who string, m draft, with func(tx crow.Tx, to contacts.Contact) error) (crow.Result, error) {
	var p posted
	err := d.DB.Write(ctx, func(tx crow.Tx) error {
		to, err := contacts.Find(ctx, tx, who)
		if err == nil && with != nil {
			err = with(tx, to)
		}
		if err == nil {
			p, err = d.post(ctx, tx, to, m)
		}
		return err
	})
	if err == nil {
		err = d.dispatch(ctx, p)
	}
	return crow.Done(p.id, "Sent the %s to %s (id: %d). A relay holds it for them.", m.Kind, p.to.Title(), p.id), err
}

type newMessage struct {
	Contact string `json:"contact" max:"500"`
	Message string `json:"message" max:"10000"`
}

func (d Desk) sendMessage(ctx context.Context, in newMessage) (crow.Result, error) {
	return d.send(ctx, in.Contact, draft{Message: Message{Kind: Plain, Body: in.Message}}, nil)
}

type newMemo struct {
	Contact    string `json:"contact" max:"500"`
	Message    string `json:"message" max:"2000"`
	SenderName string `json:"sender_name,omitempty" max:"100"`
}

func (d Desk) sendMemo(ctx context.Context, in newMemo) (crow.Result, error) {
	return d.send(ctx, in.Contact, draft{Message{Kind: Memo, Body: in.Message}, payload{Text: in.Message}, in.SenderName}, nil)
}

type newReaction struct {
	Contact string `json:"contact" max:"500"`
	Emoji   string `json:"emoji" max:"20"`
}

func (d Desk) react(ctx context.Context, in newReaction) (crow.Result, error) {
	return d.send(ctx, in.Contact, draft{Message: Message{Kind: Reaction, Body: in.Emoji}, payload: payload{Emoji: in.Emoji}}, nil)
}

type newGroupMessage struct {
	byGroup
	Message string `json:"message" max:"10000"`
}

func (d Desk) sendToGroup(ctx context.Context, in newGroupMessage) (crow.Result, error) {
	var g Group
	var all []posted
	err := d.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if g, err = findGroup(ctx, tx, in.Group); err != nil {
			return err
		}
		if len(g.Members) == 0 {
			return crow.Errorf(crow.Invalid, "group: %.60q has no members to write to. crow_update_message_group adds some.", g.Name)
		}
		m := draft{Message: Message{Kind: ToGroup, Body: in.Message, Group: g.Name}, payload: payload{GroupName: g.Name, GroupID: g.ID, Message: in.Message}}
		all = make([]posted, len(g.Members))
		for i := 0; err == nil && i < len(all); i++ {
			all[i], err = d.post(ctx, tx, g.Members[i], m)
		}
		return err
	})
	if err == nil {
		err = d.dispatch(ctx, all...)
	}
	return crow.Textf("Sent the message to %s of %q.", crow.Count(len(all), "member", "members"), g.Name), err
}

// changed keeps a message's state in step with that of its letter.
func (d Desk) changed(ctx context.Context, tx crow.Tx, letter string, s courier.Status) error {
	_, err := tx.Exec(ctx, "UPDATE messages SET state = ?, reason = nullif(?, ''), updated_at = ? WHERE letter = ? AND outgoing",
		string(s.State), s.Reason, d.Stamp(), letter)
	return err
}
