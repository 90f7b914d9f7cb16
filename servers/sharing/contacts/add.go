package contacts

import (
	"context"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// maxRequests is the most strangers that wait at once.
const maxRequests = 100

// An Outcome says what [Book.Add] did.
type Outcome string

// The outcomes.
const (
	Created  Outcome = "created"
	Promoted Outcome = "promoted" // they were a request
	Merged   Outcome = "merged"   // they were a contact, and more is known now
	Known    Outcome = "noop"
)

// WithKeys returns the person with a Crow ID and keys, as they were typed. The
// Ed25519 key may be empty. The error is Invalid.
func WithKeys(crowID, ed25519, secp256k1 string) (Contact, error) {
	id := strings.ToLower(strings.TrimSpace(crowID))
	if digits, ok := strings.CutPrefix(id, "crow:"); !ok || len(digits) != 10 || strings.Trim(digits, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return Contact{}, crow.Errorf(crow.Invalid, "crow_id must be crow: and ten letters or digits, not %.60q", crowID)
	}
	if strings.TrimSpace(ed25519) == "" {
		key, err := wire.NostrKey(strings.TrimSpace(secp256k1))
		return Contact{Key: key, CrowID: id}, err
	}
	card, err := wire.NewCard(id, ed25519, secp256k1)
	return Contact{Key: card.Nostr(), CrowID: id, Ed25519: card.Ed25519}, err
}

// Add makes a contact of the person with c's Key and CrowID, or completes the
// one there is. They are accepted, unless c.State is Request. c.Name is the
// owner's name for them; suggested is their own. A key or Crow ID that is known
// with another is a Conflict, and a blocked key is Denied.
func (b Book) Add(ctx context.Context, tx crow.Tx, c Contact, suggested string) (Contact, Outcome, error) {
	old, err := ByKey(ctx, tx, c.Key)
	if err == nil {
		err = vet(ctx, tx, old, c)
	}
	if err != nil {
		return Contact{}, "", err
	}
	c.ID, err = crow.One[crow.ID](ctx, tx, `
		INSERT INTO contacts (id, uuid, key, crow_id, ed25519, pending, wrapped, relays, bot, created_at, updated_at)
		VALUES (?10, ?1, ?2, ?3, nullif(?4, ''), ?5, ?6, nullif(?7, ''), ?8, ?9, ?9)
		ON CONFLICT (id) DO UPDATE SET crow_id = ?3, ed25519 = ifnull(ed25519, excluded.ed25519), pending = pending AND ?5,
			wrapped = wrapped OR ?6, verified = verified AND (wrapped OR NOT ?6),
			relays = ifnull(excluded.relays, relays), bot = bot OR ?8, updated_at = ?9
		RETURNING id`,
		crow.NewUUID(), c.Key, c.CrowID, c.Ed25519, c.State == Request, c.Wrapped, c.RelayList, c.Bot, b.Stamp(), old.ID)
	if err != nil {
		return Contact{}, "", err
	}
	if old.ID = c.ID; strings.TrimSpace(c.Name) != "" {
		err = b.rename(ctx, tx, c.ID, c.Name)
	} else {
		err = b.Suggest(ctx, tx, old, suggested)
	}
	if err != nil {
		return Contact{}, "", err
	}
	c, err = Get(ctx, tx, c.ID)
	return c, outcome(old, c), err
}

func outcome(old, now Contact) Outcome {
	switch {
	case old.Key == "":
		return Created
	case old.State != now.State:
		return Promoted
	case old != now:
		return Merged
	}
	return Known
}

// vet refuses to change whom a key or a Crow ID stands for.
func vet(ctx context.Context, q crow.Querier, old, c Contact) error {
	if old.State == Blocked {
		return old.Reachable()
	}
	if old.CrowID != "" && old.CrowID != c.CrowID || old.Ed25519 != "" && c.Ed25519 != "" && old.Ed25519 != c.Ed25519 {
		return crow.Errorf(crow.Conflict, "that key belongs to %s, under another identity. Nothing was changed.", old.Title())
	}
	taken, err := crow.One[bool](ctx, q, "SELECT EXISTS (SELECT 1 FROM contacts WHERE crow_id = ? AND key != ?)", c.CrowID, c.Key)
	if err == nil && taken {
		return crow.Errorf(crow.Conflict, "%s is already a contact, with another key: someone may be posing as them. Nothing was changed.", c.CrowID)
	}
	return err
}

// Stranger makes a request of an unknown key. While too many wait, the error is Unavailable.
func (b Book) Stranger(ctx context.Context, tx crow.Tx, key string) (Contact, error) {
	waiting, err := Count(ctx, tx, Request)
	if err != nil {
		return Contact{}, err
	}
	if waiting >= maxRequests {
		return Contact{}, crow.Errorf(crow.Unavailable, "%d requests wait already: accept or decline some in the Nest", waiting)
	}
	id, err := tx.Insert(ctx, "INSERT INTO contacts (uuid, key, pending, created_at, updated_at) VALUES (?1, ?2, 1, ?3, ?3)", crow.NewUUID(), key, b.Stamp())
	if err != nil {
		return Contact{}, err
	}
	return Get(ctx, tx, id)
}

// Wraps notes that a contact reads gift wraps, since they sent one. Their safety
// number changes with that, so they are no longer verified.
func (b Book) Wraps(ctx context.Context, tx crow.Tx, id crow.ID) error {
	_, err := tx.Exec(ctx, "UPDATE contacts SET wrapped = 1, verified = 0, updated_at = ? WHERE id = ? AND NOT wrapped", b.Stamp(), id)
	return err
}
