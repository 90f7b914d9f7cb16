package sharing

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/messages"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

type status struct {
	CrowID    string        `json:"crow_id"`
	Ed25519   string        `json:"ed25519_pubkey"`
	Secp256k1 string        `json:"secp256k1_pubkey"`
	Name      string        `json:"display_name,omitempty"`
	Contacts  int           `json:"contacts"`
	Online    int           `json:"online"`
	Requests  int           `json:"requests"`
	Relays    int           `json:"relays"`
	Started   bool          `json:"started"`
	Shares    shares.Totals `json:"shares"`
	Unread    int           `json:"unread"`
}

func statusTool(book contacts.Book) crow.Tool {
	return crow.NewTool("crow_sharing_status", "Show your Crow ID and counts.", crow.Reads, func(ctx context.Context, _ struct{}) (crow.Result, error) {
		s, err := readStatus(ctx, book)
		return crow.Result{Text: s.String(), Data: s}, err
	}).WithHelp("What is my own identity and public key? An overview of how many contacts, relays, shares and unread messages there are.")
}

func readStatus(ctx context.Context, b contacts.Book) (status, error) {
	load := identity.Load
	if crow.CallerOf(ctx).ReadOnly {
		load = identity.Existing
	}
	keys, err := load(b.Env)
	if err != nil {
		return status{}, err
	}
	var s status
	if keys != nil {
		s = status{CrowID: keys.CrowID, Ed25519: keys.Ed25519, Secp256k1: keys.Secp256k1}
	}
	known, errKnown := contacts.List(ctx, b.DB, contacts.Accepted)
	relays, errRelays := b.Courier.Relays(ctx)
	s.Contacts, s.Relays = len(known), len(relays)
	for _, c := range known {
		if c.Online(b.Stamp()) {
			s.Online++
		}
	}
	var errs [5]error
	s.Name, errs[0] = contacts.OwnName(ctx, b.DB)
	s.Requests, errs[1] = contacts.Count(ctx, b.DB, contacts.Request)
	s.Started, errs[2] = b.Courier.Started(ctx)
	s.Shares, errs[3] = shares.Count(ctx, b.DB)
	s.Unread, errs[4] = messages.Unread(ctx, b.DB)
	return s, errors.Join(errKnown, errRelays, errors.Join(errs[:]...))
}

func (s status) String() string {
	return fmt.Sprintf("Crow ID: %s\nName: %s\nEd25519 key: %s\nsecp256k1 key: %s\nContacts: %d (%d online)\nRequests: %d\nRelays: %d%s\n"+
		"Shares: %d sent, %d received, %d waiting\nUnread messages: %d",
		cmp.Or(s.CrowID, "none yet"), cmp.Or(s.Name, "none (crow_set_display_name)"), cmp.Or(s.Ed25519, "none"), cmp.Or(s.Secp256k1, "none"),
		s.Contacts, s.Online, s.Requests, s.Relays, crow.FactIf(!s.Started, " (none is contacted before the first invite)"), s.Shares.Sent, s.Shares.Received, s.Shares.Waiting, s.Unread)
}
