// Package invites makes contacts of people: by an invite, a short code, a
// bot's invite or their keys. An invite holds a secret that its acceptor must
// send back, and that works once.
package invites

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// lateness is how long after an invite's end its acceptance may still turn up.
const lateness = 30 * 24 * time.Hour

// A Door lets people in.
type Door struct{ contacts.Book }

// An Invite is the Data of crow_generate_invite and crow_generate_short_invite.
type Invite struct {
	Code string `json:"code"`
	// Link is empty for a short code, and without CROW_INVITE_PAGE_URL.
	Link    string    `json:"link,omitempty"`
	CrowID  string    `json:"crow_id"`
	Expires crow.Time `json:"expires"`
	// Relays are those on which the answer is awaited.
	Relays []string `json:"relays"`
}

// Tools declares the tools that make and accept invites.
func (d Door) Tools() []crow.Tool {
	const pairs = crow.Adds | crow.Reaches
	return []crow.Tool{
		crow.NewTool("crow_generate_invite", "Invite a new contact by code.", pairs, d.generate).
			WithHelp("Add a friend, relative or colleague who also uses Crow as a new contact: give them this code to connect, pair or link up.\n" +
				"It works once, within 24 hours. display_name is your name for them."),
		crow.NewTool("crow_accept_invite", "Add a contact by their invite.", pairs, d.accept).
			WithHelp("Add the friend or colleague who gave or sent me a long code starting crow: as a contact.\n" +
				"display_name is your name for them. Show the user the safety number."),
		crow.NewTool("crow_generate_short_invite", "Make a 12-character invite.", pairs, d.generateShort).
			WithHelp("A pairing code to read aloud over the phone or type in person. It works once, within 10 minutes."),
		crow.NewTool("crow_accept_short_invite", "Accept a 12-character invite.", pairs, d.acceptShort).
			WithHelp("Enter the short pairing code that a friend read out.\n" +
				"display_name is your name for them."),
		crow.NewTool("crow_add_contact", "Add a contact by keys.", crow.Changes|crow.Reaches, d.add).
			WithHelp("Add a person by hand from their Crow ID and public keys, with no invite, or repair a pairing. They are not told."),
		crow.NewTool("crow_accept_bot_invite", "Accept a bot's invite.", pairs, d.acceptBot).
			WithHelp("Add someone's chatbot, agent or assistant as a contact, to message it."),
	}
}

// start lets Crow listen, and returns its keys and relays.
func (d Door) start(ctx context.Context) (*wire.Keys, []string, error) {
	keys, err := identity.Load(d.Env)
	if err != nil {
		return nil, nil, err
	}
	if err := d.Courier.Start(ctx); err != nil {
		return nil, nil, err
	}
	relays, err := d.Courier.Relays(ctx)
	return keys, crow.Map(relays, func(r courier.Relay) string { return r.URL }), err
}

// issue records a new invite, for someone whom the owner calls name.
func (d Door) issue(ctx context.Context, name string, life time.Duration) (Invite, error) {
	keys, relays, err := d.start(ctx)
	if err != nil {
		return Invite{}, err
	}
	invite, code := keys.NewInvite(d.Now().Add(life), relays)
	expires := crow.TimeOf(invite.Expires)
	return Invite{Code: code, CrowID: keys.CrowID, Expires: expires, Relays: relays}, d.DB.Write(ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(ctx, "DELETE FROM invites WHERE expires_at < ?", d.Stamp().Add(-lateness)); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "INSERT INTO invites (secret, name, expires_at) VALUES (?, ?, ?)", invite.ID, name, expires)
		return err
	})
}

type naming struct {
	DisplayName string `json:"display_name,omitempty" max:"100"`
}

func (d Door) generate(ctx context.Context, in naming) (crow.Result, error) {
	if strings.TrimSpace(in.DisplayName) != "" {
		if _, err := contacts.CheckName(in.DisplayName); err != nil {
			return crow.Result{}, err
		}
	}
	invite, err := d.issue(ctx, in.DisplayName, wire.InviteLife)
	if err != nil {
		return crow.Result{}, err
	}
	text := fmt.Sprintf("Give this invite to one person, in private. It works once, until %s.\n`%s`\n", d.Clock(invite.Expires), invite.Code)
	if page := d.Getenv("CROW_INVITE_PAGE_URL"); page != "" {
		invite.Link = wire.InviteLink(page, invite.Code)
		text += "Link: " + invite.Link + "\n"
	}
	if len(invite.Relays) == 0 {
		text += "You have no relay, so no answer can reach you: add one with crow_add_relay, and make a new invite.\n"
	}
	return crow.Textf("%sYour Crow ID: %s", text, invite.CrowID).WithData(invite), nil
}
