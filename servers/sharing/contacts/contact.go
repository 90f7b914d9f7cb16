// Package contacts keeps the people that this Crow knows: who they are, how
// letters reach them, and whether they are heard. A contact is their Nostr
// key. Names and Crow IDs only lead to it, and each leads to one contact.
package contacts

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A State says how a contact's letters are treated.
type State string

// The states.
const (
	Accepted State = "accepted"
	Request  State = "request" // a stranger who wrote, and waits for the owner
	Blocked  State = "blocked"
)

// A Contact is another person, or a bot.
type Contact struct {
	ID crow.ID `json:"id"`
	// Key is the Nostr key that signs their letters, as 64 hex digits.
	Key string `json:"key"`
	// CrowID and Ed25519 are empty for someone who wrote without pairing.
	CrowID  string `json:"crow_id,omitempty"`
	Ed25519 string `json:"ed25519,omitempty"`
	Name    string `json:"name,omitempty"`
	State   State  `json:"state"`
	// Wrapped says that they run this Crow, and take gift-wrapped letters and shares.
	Wrapped bool `json:"wrapped"`
	// RelayList holds [Contact.Relays], separated by spaces.
	RelayList string `json:"relays,omitempty"`
	// Verified says that the owner has compared safety numbers with them.
	Verified  bool      `json:"verified"`
	Bot       bool      `json:"bot"`
	LastSeen  crow.Time `json:"last_seen,omitzero"`
	CreatedAt crow.Time `json:"created_at"`
}

const selectContacts = `SELECT id, key, crow_id, ed25519, name, state, wrapped, relays, verified, bot, last_seen, created_at FROM contacts `

// Relays returns the relays that the contact said they listen on.
func (c Contact) Relays() []string { return strings.Fields(c.RelayList) }

// Address returns the contact's Crow ID or, without one, "req:" and their key.
// [Find] takes it.
func (c Contact) Address() string { return cmp.Or(c.CrowID, "req:"+c.Key) }

// Label returns what to call the contact: their name, or else their address.
func (c Contact) Label() string { return cmp.Or(c.Name, c.Address()) }

// Title returns the contact's name with their address, which nobody can imitate.
func (c Contact) Title() string { return Titled(c.Name, c.Address()) }

// Titled is [Contact.Title] for a name, which may be empty, and an address.
func Titled(name, address string) string {
	if name == "" {
		return address
	}
	return name + " (" + address + ")"
}

// Online reports whether the contact was heard from in the last five minutes.
// Relays tell nobody who is connected.
func (c Contact) Online(now crow.Time) bool { return c.LastSeen.Add(5*time.Minute) > now }

// SafetyNumber returns the number that the owner and the contact compare, or ""
// for a contact who has not paired. It covers both keys only if they are Wrapped.
func (c Contact) SafetyNumber(own wire.Card) string {
	card, err := wire.NewCard(c.CrowID, c.Ed25519, c.Key)
	switch {
	case err != nil:
		return ""
	case c.Wrapped:
		return wire.SafetyNumber(own, card)
	}
	return wire.NodeSafetyNumber(own, card)
}

// Letter returns a letter to the contact, in the form that they can read.
func (c Contact) Letter(kind string, body []byte) courier.Letter {
	return courier.Letter{Self: courier.Person, Peer: c.Key, Kind: kind, Body: body, Wrapped: c.Wrapped, Relays: c.Relays()}
}

// Get returns a contact in any state, or a NotFound error.
func Get(ctx context.Context, q crow.Querier, id crow.ID) (Contact, error) {
	return crow.OneOr[Contact](ctx, q, crow.Errorf(crow.NotFound, "there is no contact #%d", id), selectContacts+"WHERE id = ?", id)
}

// ByKey returns the contact, in any state, who signs with a key. For an
// unknown key it returns the zero Contact.
func ByKey(ctx context.Context, q crow.Querier, key string) (Contact, error) {
	return crow.OneOr[Contact](ctx, q, nil, selectContacts+"WHERE key = ?", key)
}

// Admit reports whether a key is that of an accepted contact.
func Admit(ctx context.Context, q crow.Querier, key string) (bool, error) {
	c, err := ByKey(ctx, q, key)
	return c.State == Accepted, err
}

// List returns the contacts in the given states, the last heard from first.
func List(ctx context.Context, q crow.Querier, states ...State) ([]Contact, error) {
	return Where(ctx, q, crow.Filter{}.And("state IN (SELECT value FROM json_each(?))", crow.JSONList(states)))
}

// Where returns the contacts that pass a filter, in the order of [List].
func Where(ctx context.Context, q crow.Querier, f crow.Filter) ([]Contact, error) {
	return crow.All[Contact](ctx, q, selectContacts+"WHERE "+f.SQL()+" ORDER BY last_seen DESC, id DESC", f.Args()...)
}

// Count counts the contacts in a state.
func Count(ctx context.Context, q crow.Querier, state State) (int, error) {
	return crow.One[int](ctx, q, "SELECT count(*) FROM contacts WHERE state = ?", string(state))
}

// Seen notes that a contact wrote at the given time.
func Seen(ctx context.Context, tx crow.Tx, id crow.ID, at crow.Time) error {
	_, err := tx.Exec(ctx, "UPDATE contacts SET last_seen = max(ifnull(last_seen, 0), ?) WHERE id = ?", at, id)
	return err
}
