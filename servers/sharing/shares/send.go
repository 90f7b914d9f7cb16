package shares

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A target names an item and a contact.
type target struct {
	Contact string  `json:"contact" max:"500"`
	Type    string  `json:"share_type" enum:"memory,project,source,note,post,kb_article"`
	ItemID  crow.ID `json:"item_id"`
}

func (t target) name() string { return itemName(t.Type, t.ItemID) }

type shareInput struct {
	target
	// Permissions and Mode change nothing: a share is always a copy.
	Permissions  string `json:"permissions" enum:"read,read-write,one-time" default:"read"`
	Mode         string `json:"mode,omitempty" enum:"clone"`
	Role         string `json:"role,omitempty" enum:"owner,editor,viewer,guest"`
	Capabilities string `json:"capabilities,omitempty" max:"2000"`
}

// An offer is a share that is ready to leave.
type offer struct {
	content
	to      contacts.Contact
	seat    projects.Seat
	encoded []byte
}

// prepare reads an item, and refuses it if the contact's Crow would.
func (s server) prepare(ctx context.Context, in shareInput) (o offer, err error) {
	if err := cmp.Or(contacts.Mine(ctx), mayUse(ctx, "sharing/share")); err != nil {
		return o, err
	}
	if o.content, _, err = blank(in.Type); err != nil {
		return o, err
	}
	if o.to, err = contacts.Find(ctx, s.DB, in.Contact); err != nil {
		return o, err
	}
	o.seat = projects.Seat{Contact: o.to.ID, Role: in.Role, Capabilities: in.Capabilities}
	if err := o.seat.Check(); err != nil {
		return o, err
	}
	if err := o.load(ctx, s.Env, in.ItemID); err != nil {
		return o, err
	}
	if !o.to.Wrapped {
		return o, crow.Errorf(crow.Invalid, "contact: a share cannot be delivered to %s. They use Crow for Node, which takes no shares over relays, "+
			"or were added without an invite. send_message can give them the text.", o.to.Label())
	}
	if err := o.check(ctx, s.Env); err != nil {
		return o, crow.Errorf(crow.Invalid, "%s cannot be shared: %w", in.name(), err)
	}
	if o.encoded, err = json.Marshal(o.content); err == nil && len(o.encoded) > maxContent {
		err = crow.Errorf(crow.Invalid, "%s is over %d MiB, which is the most in one share", in.name(), maxContent>>20)
	}
	return o, err
}

func (s server) previewShare(ctx context.Context, in shareInput) (string, error) {
	o, err := s.prepare(ctx, in)
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("This sends %s a copy of %s (%q)%s. Once they accept it, it is theirs to keep and change.",
		o.to.Label(), in.name(), titleOf(o.content), crow.FactIf(o.extent() != "", " with "+o.extent()))
	if in.Type == projectType {
		role := "a viewer, unless they are a member already"
		if in.Role != "" {
			role = "a member with the role " + in.Role
		}
		text += " Its files, members and audit log stay here. They are listed here as " + role +
			crow.FactIf(in.Capabilities != "", ", with the given capabilities") + "."
	}
	return text, nil
}

func (s server) share(ctx context.Context, in shareInput) (crow.Result, error) {
	o, err := s.prepare(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	var id crow.ID
	var letterID string
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if id, letterID, err = s.queue(ctx, tx, o.to, in.target, o.encoded); err != nil {
			return err
		}
		if _, audited := o.content.(*research); audited {
			return projects.SharingOf(s.Env).Shared(ctx, tx, in.Type, in.ItemID, o.seat)
		}
		return nil
	})
	if err != nil {
		return crow.Result{}, err
	}
	state := s.send(ctx, letterID)
	return crow.Textf("Shared %s with %s (id: %d). %s", in.name(), o.to.Label(), id, explain(state)).
		WithData(map[string]any{"id": id, "state": state}), nil
}

// send tries a queued letter now. Whatever stops that, the courier's job tries again.
func (s server) send(ctx context.Context, letterID string) courier.State {
	status, err := s.post.Send(ctx, letterID)
	if err != nil {
		s.Log.WarnContext(ctx, "a share stays queued", "error", err)
		return courier.Queued
	}
	return status.State
}

func explain(state courier.State) string {
	switch state {
	case courier.Delivered:
		return "Their Crow has acknowledged it."
	case courier.Abandoned:
		return "It could not be delivered; list_shares says why."
	case courier.Relayed:
		return "A relay holds it. It is delivered once their Crow acknowledges it; list_shares shows when."
	default:
		return "No relay has taken it yet, and Crow keeps trying; list_shares shows how it stands."
	}
}
