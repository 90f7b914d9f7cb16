package contacts

import (
	"context"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

// Find returns the accepted contact with a Crow ID, name, key or "#id". The
// error is NotFound for an unknown one, and Denied for a request or a blocked one.
func Find(ctx context.Context, q crow.Querier, who string) (Contact, error) {
	c, err := FindAny(ctx, q, who)
	if err != nil {
		return Contact{}, err
	}
	return c, c.Reachable()
}

// Reachable returns a Denied error unless the contact is accepted.
func (c Contact) Reachable() error {
	switch c.State {
	case Blocked:
		return crow.Errorf(crow.Denied, "contact: %s is blocked. The owner can unblock them in the Nest, under Contacts.", c.Label())
	case Request:
		return crow.Errorf(crow.Denied, "contact: %s is a request that waits for the owner in the Nest, under Contacts.", c.Label())
	default:
		return nil
	}
}

// FindAny is [Find] for a contact in any state.
func FindAny(ctx context.Context, q crow.Querier, who string) (Contact, error) {
	name := NameKey(who)
	id, _ := strconv.ParseInt(strings.TrimPrefix(name, "#"), 10, 64)
	c, err := crow.OneOr[Contact](ctx, q, nil, selectContacts+"WHERE crow_id = ?1 OR name_key = ?1 OR key = ?2 OR id = ?3",
		name, strings.TrimPrefix(name, "req:"), id)
	if err != nil || c.ID != 0 {
		return c, err
	}
	near, err := crow.All[string](ctx, q, "SELECT name FROM contacts WHERE state = 'accepted' AND instr(name_key, ?) ORDER BY name LIMIT 5", name)
	if err != nil {
		return Contact{}, err
	}
	if len(near) > 0 {
		return Contact{}, crow.Errorf(crow.NotFound, "contact: nobody is called %.60q. The nearest: %q", who, near)
	}
	return Contact{}, crow.Errorf(crow.NotFound, "contact: nobody has the name or Crow ID %.60q. crow_list_contacts shows who there is.", who)
}

// Resolve lets a contact_id be given as a name or a Crow ID. It finds a contact in any state.
func (b Book) Resolve(ctx context.Context, who string) (crow.ID, error) {
	if err := Mine(ctx); err != nil {
		return 0, err
	}
	c, err := FindAny(ctx, b.DB, who)
	return c.ID, err
}
