package contacts

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A Book changes contacts. For an unknown id its methods return a NotFound error.
//
// Accept, Unblock and SetVerified extend trust, so no tool calls them: they are
// the owner's to do in the Nest.
type Book struct {
	*crow.Env
	Courier *courier.Courier
}

// Accept makes a contact of a stranger who wrote.
func (b Book) Accept(ctx context.Context, id crow.ID) error {
	return b.change(ctx, id, func(tx crow.Tx, _ Contact) error { return b.set(ctx, tx, id, "pending", false) })
}

// Block has a contact's letters dropped, and sends them nothing more. Their messages so far are kept.
func (b Book) Block(ctx context.Context, id crow.ID) error {
	return b.change(ctx, id, func(tx crow.Tx, c Contact) error { return b.block(ctx, tx, c) })
}

func (b Book) block(ctx context.Context, tx crow.Tx, c Contact) error {
	if err := b.Courier.Forget(ctx, tx, courier.Person, c.Key); err != nil {
		return err
	}
	return b.set(ctx, tx, c.ID, "blocked", true)
}

// Unblock makes a contact what they were before: accepted, or a request.
func (b Book) Unblock(ctx context.Context, id crow.ID) error {
	return b.change(ctx, id, func(tx crow.Tx, _ Contact) error { return b.set(ctx, tx, id, "blocked", false) })
}

// SetVerified notes whether the owner has compared safety numbers with a contact.
func (b Book) SetVerified(ctx context.Context, id crow.ID, verified bool) error {
	return b.change(ctx, id, func(tx crow.Tx, c Contact) error {
		if verified && c.Ed25519 == "" {
			return crow.Errorf(crow.Invalid, "%s has no safety number to compare. Exchange an invite first.", c.Label())
		}
		return b.set(ctx, tx, id, "verified", verified)
	})
}

// Remove deletes a contact and their messages for good. It also declines a
// request. If they write again, they wait as a new request.
func (b Book) Remove(ctx context.Context, id crow.ID) error {
	return b.change(ctx, id, func(tx crow.Tx, c Contact) error {
		if err := b.Courier.Forget(ctx, tx, courier.Person, c.Key); err != nil {
			return err
		}
		uuid, err := crow.One[string](ctx, tx, "DELETE FROM contacts WHERE id = ? RETURNING uuid", id)
		if err != nil {
			return err
		}
		return b.Mover.Erased(ctx, tx, Table, crow.Record{"id": int64(id), "uuid": uuid})
	})
}

func (b Book) change(ctx context.Context, id crow.ID, f func(tx crow.Tx, c Contact) error) error {
	return b.DB.Write(ctx, func(tx crow.Tx) error {
		c, err := Get(ctx, tx, id)
		if err != nil {
			return err
		}
		return f(tx, c)
	})
}

func (b Book) set(ctx context.Context, tx crow.Tx, id crow.ID, column string, value bool) error {
	_, err := tx.Exec(ctx, "UPDATE contacts SET "+column+" = ?, updated_at = ? WHERE id = ?", value, b.Stamp(), id)
	return err
}
