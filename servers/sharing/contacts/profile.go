package contacts

import (
	"context"

	"github.com/crow-mcp/crow"
)

// OwnName returns the name that the owner gives to new contacts, or "".
func OwnName(ctx context.Context, q crow.Querier) (string, error) {
	return crow.OneOr[string](ctx, q, nil, "SELECT name FROM sharing_profile")
}

// SetOwnName sets [OwnName]. A name that looks like an id is Invalid.
func (b Book) SetOwnName(ctx context.Context, name string) error {
	name, err := CheckName(name)
	if err != nil {
		return err
	}
	_, err = crow.Exec(ctx, b.DB, "INSERT INTO sharing_profile (id, name) VALUES (1, ?1) ON CONFLICT DO UPDATE SET name = ?1", name)
	return err
}
