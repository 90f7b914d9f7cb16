package shares

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// Portable lets the record of shares travel, with what waits in the inbox. That
// is checked as when it first came. Nothing is sent again.
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: "shares", Links: map[string]string{"contact_id": contacts.Table}, Omit: []string{"letter"},
		Arrive: func(r crow.Record) error { return arrives(r, env.Stamp()) },
		Relink: func(r crow.Record, to crow.Moves) {
			if _, table, err := blank(r.Text("share_type")); err == nil && r["item_id"] != nil {
				r["item_id"] = int64(to.ID(table, crow.ID(r.Int("item_id"))))
			}
		},
		Fit: func(ctx context.Context, _ crow.Tx, r crow.Record) error {
			if r.Text("state") != Waiting {
				return nil
			}
			c, err := decode(r.Text("share_type"), []byte(r.Text("content")))
			if err != nil {
				return err
			}
			return c.check(ctx, env)
		},
	}
}

func arrives(r crow.Record, now crow.Time) error {
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", now), arrival.OneOf(r, "direction", Received+","+Sent), arrival.Between(r, "revoked", 0, 1, 0),
		arrival.Texts(r, map[string]int{"thread": maxThread, "share_type": 20, "digest": 64, "state": 20, "reason": 2000, "letter": 0}),
		r.Within(map[string]int{"content": maxContent, "title": 200, "extent": 200}), arrival.Required(r, "thread", "state"),
	); err != nil {
		return err
	}
	if state := courier.State(r.Text("state")); state == courier.Queued || state == courier.Failed {
		r["state"], r["reason"] = string(courier.Abandoned), "it had not been sent when it was imported"
	}
	if r.Text("state") != Waiting {
		r["content"], r["title"], r["extent"] = nil, nil, nil
	}
	return nil
}
