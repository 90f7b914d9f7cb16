package contacts

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// Table holds the contacts.
const Table = "contacts"

// Portable lets contacts travel. A record needs only its key, which may have 66
// digits. A crow_id that starts with "req:" gives the key and no Crow ID. A name
// that cannot be one is left out, and another contact's gains the start of the key.
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: Table, Key: []string{"key"}, Omit: []string{"state", "name_key", "announced"}, Arrive: Book{Env: env}.arrives, Fit: setApart,
	}
}

// setApart ends a namesake's name with the start of their key.
func setApart(ctx context.Context, tx crow.Tx, r crow.Record) error {
	c, err := arriving(r)
	if err != nil {
		return err
	}
	name := nameFromOutside(r.Text("name"))
	taken, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM contacts WHERE name_key = ?)", NameKey(name))
	if taken {
		r["name"] = fmt.Sprintf("%.*s %.8s", wire.MaxName-9, name, c.Key)
	}
	return err
}

// PortableProfile lets the owner's own name travel. Being discoverable stays behind.
func PortableProfile() crow.Portable {
	return crow.Portable{Table: "sharing_profile", Key: []string{"id"}, Omit: []string{"email_hash"}, Arrive: func(r crow.Record) error {
		r["id"], r["name"] = int64(1), orNull(nameFromOutside(r.Text("name")))
		return nil
	}}
}

func (b Book) arrives(r crow.Record) error {
	errs := []error{
		arrival.Stamp(r, "created_at", b.Stamp()),
		arrival.Texts(r, map[string]int{"key": 200, "crow_id": 200, "ed25519": 200, "name": 1000, "relays": 5000}),
	}
	for _, flag := range []string{"pending", "blocked", "wrapped", "verified", "bot"} {
		errs = append(errs, arrival.Between(r, flag, 0, 1, 0))
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	c, err := arriving(r)
	if err != nil {
		return err
	}
	if c.Ed25519 == "" {
		r["verified"] = int64(0)
	}
	name := nameFromOutside(r.Text("name"))
	r["key"], r["crow_id"], r["ed25519"] = c.Key, orNull(c.CrowID), orNull(c.Ed25519)
	r["name"], r["name_key"] = orNull(name), orNull(NameKey(name))
	r["relays"] = orNull(strings.Join(wire.CleanRelays(strings.Fields(r.Text("relays"))), " "))
	r["announced"] = string(Accepted)
	if r.Int("pending") == 1 {
		r["announced"] = string(Request)
	}
	return nil
}

// arriving returns whom a record stands for.
func arriving(r crow.Record) (c Contact, err error) {
	id, key := r.Text("crow_id"), r.Text("key")
	if stranger, ok := strings.CutPrefix(id, "req:"); ok {
		id, key = "", cmp.Or(key, stranger)
	}
	switch {
	case key == "":
		return c, crow.Errorf(crow.Invalid, "key is missing: Crow keeps only contacts that it can write to")
	case id == "":
		c.Key, err = wire.NostrKey(key)
		return c, err
	}
	return WithKeys(id, r.Text("ed25519"), key)
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
