package invites

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func contactOf(card wire.Card, relays []string, wraps bool) contacts.Contact {
	return contacts.Contact{Key: card.Nostr(), CrowID: card.CrowID, Ed25519: card.Ed25519, Wrapped: wraps, RelayList: strings.Join(relays, " ")}
}

// A newcomer is someone whom the owner adds.
type newcomer struct {
	contacts.Contact
	// suggested is the name that they give themselves.
	suggested string
	// greeting, if set, makes the body of a letter of this kind that tells them.
	kind     string
	greeting func(self wire.Acceptance) any
}

// A Pairing is the Data of the tools that add a contact.
type Pairing struct {
	contacts.Contact
	Outcome      contacts.Outcome `json:"outcome"`
	SafetyNumber string           `json:"safety_number,omitempty"`
	Caveat       string           `json:"caveat,omitempty"`
}

// welcome adds a contact and greets them. That no relay can be reached is no error.
func (d Door) welcome(ctx context.Context, n newcomer) (crow.Result, error) {
	keys, relays, err := d.start(ctx)
	if err != nil {
		return crow.Result{}, err
	}
	if n.Key == keys.Nostr() || n.CrowID == keys.CrowID {
		return crow.Result{}, crow.Errorf(crow.Invalid, "that is this Crow's own identity. An invite is for the other person to accept.")
	}
	var p Pairing
	var letter, note string
	err = d.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if p.Contact, p.Outcome, err = d.Add(ctx, tx, n.Contact, n.suggested); err != nil || n.greeting == nil {
			return err
		}
		name, err := contacts.OwnName(ctx, tx)
		if err != nil {
			return err
		}
		letter, err = d.post(ctx, tx, p.Contact, n.kind, n.greeting(wire.Acceptance{Card: keys.Card, DisplayName: name, Relays: relays, Wraps: true}))
		return err
	})
	if err == nil && letter != "" {
		var status courier.Status
		if status, err = d.Courier.Send(ctx, letter); status.State == courier.Failed {
			note = " No relay could be reached to tell them yet; Crow keeps trying."
		}
	}
	p.SafetyNumber, p.Caveat = p.Contact.SafetyNumber(keys.Card), p.Contact.Caveat(keys.Card)
	result := crow.Textf("%s is a contact (id: %d). Outcome: %s.%s\n%s", p.Title(), p.ID, p.Outcome, note, p.Check(keys.Card))
	result.Text = strings.TrimSpace(result.Text)
	return result.WithData(p), err
}

func (d Door) post(ctx context.Context, tx crow.Tx, to contacts.Contact, kind string, payload any) (string, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return "", err
	}
	return d.Courier.Post(ctx, tx, to.Letter(kind, body))
}

type acceptance struct {
	InviteCode string `json:"invite_code" max:"1000" also:"code"`
	naming
}

func (d Door) accept(ctx context.Context, in acceptance) (crow.Result, error) {
	invite, err := wire.ParseInvite(in.InviteCode, d.Now())
	if err != nil {
		return crow.Result{}, err
	}
	c := contactOf(invite.Card, invite.Relays, invite.Wraps)
	c.Name = in.DisplayName
	return d.welcome(ctx, newcomer{Contact: c, kind: wire.InviteAccepted, greeting: func(self wire.Acceptance) any {
		self.InviteID = invite.ID
		return self
	}})
}

type botAcceptance struct {
	InviteCode string `json:"invite_code" max:"2000"`
	naming
}

func (d Door) acceptBot(ctx context.Context, in botAcceptance) (crow.Result, error) {
	invite, err := wire.ParseBotInvite(in.InviteCode)
	if err != nil {
		return crow.Result{}, err
	}
	c := contactOf(invite.Card, invite.Relays, false)
	c.Name, c.Bot = in.DisplayName, true
	return d.welcome(ctx, newcomer{c, invite.Name, wire.BotInviteAccept, func(self wire.Acceptance) any {
		return map[string]any{"token": invite.Token, "sender": map[string]string{
			"crow_id": self.CrowID, "ed25519_pubkey": self.Ed25519, "secp256k1_pubkey": self.Secp256k1, "display_name": cmp.Or(self.DisplayName, self.CrowID),
		}}
	}})
}

type byKeys struct {
	CrowID    string `json:"crow_id" max:"200"`
	Secp256k1 string `json:"secp256k1_pubkey" max:"200"`
	Ed25519   string `json:"ed25519_pubkey,omitempty" max:"200"`
	naming
}

func (d Door) add(ctx context.Context, in byKeys) (crow.Result, error) {
	c, err := contacts.WithKeys(in.CrowID, in.Ed25519, in.Secp256k1)
	if err != nil {
		return crow.Result{}, err
	}
	c.Name = in.DisplayName
	return d.welcome(ctx, newcomer{Contact: c})
}
