// Package contacts keeps the people that this Crow knows: who they are, how
// letters reach them, and whether they are heard. A contact is their Nostr
// key. Names and Crow IDs only lead to it, and each leads to one contact.
package contacts

import (
	"cmp"
	"context"
	"strings"

	"github.com/crow-mcp/crow"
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
	return crow.All[Contact](ctx, q, selectContacts+"WHERE state IN (SELECT value FROM json_each(?)) ORDER BY last_seen DESC, id DESC", crow.JSONList(states))
}

// Seen notes that a contact wrote at the given time.
func Seen(ctx context.Context, tx crow.Tx, id crow.ID, at crow.Time) error {
	_, err := tx.Exec(ctx, "UPDATE contacts SET last_seen = max(ifnull(last_seen, 0), ?) WHERE id = ?", at, id)
	return err
}
