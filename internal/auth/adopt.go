package auth

import (
	"context"

	"github.com/crow-mcp/crow"
)

// Adopt adds a token without limits whose secret another program handed out,
// and is known by its SHA-256. It reports whether the secret was new here.
func Adopt(ctx context.Context, tx crow.Tx, name string, hash []byte, now crow.Time) (added bool, err error) {
	if known, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM token_secrets WHERE hash = ?)", hash); err != nil || known {
		return false, err
	}
	id, err := tx.Insert(ctx, "INSERT INTO tokens (name, limits, created_at) VALUES (?, ?, ?)", name, Limits{}.encode(), now)
	if err == nil {
		_, err = tx.Exec(ctx, "INSERT INTO token_secrets (token_id, hash) VALUES (?, ?)", id, hash)
	}
	return err == nil, err
}
