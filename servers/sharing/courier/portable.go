package courier

import (
	"context"

	"github.com/crow-mcp/crow"
	fields "github.com/crow-mcp/crow/servers/internal/arrival"
)

// Portable lets the owner's changes to the list of relays travel, so that one
// which was removed is not contacted from a new home either.
func (c *Courier) Portable() crow.Portable {
	return crow.Portable{
		Table: "courier_relays", Key: []string{"url"},
		Arrive: func(r crow.Record) error {
			address, ok := relayURL(r.Text("url"))
			if r["url"] = address; !ok {
				return errNoRelay(address)
			}
			return fields.Between(r, "removed", 0, 1, 0)
		},
		Fit: func(ctx context.Context, tx crow.Tx, r crow.Record) error {
			own, err := c.ownRelays(ctx, tx)
			if err == nil && r.Int("removed") == 0 && len(own) >= maxOwnRelays {
				return errTooMany()
			}
			return err
		},
	}
}
