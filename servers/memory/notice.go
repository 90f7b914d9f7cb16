package memory

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
)

// A Notice is something that another server tells the owner.
type Notice struct {
	// Type is what the owner's settings switch on and off: "media", "peer",
	// "reminder" or, by default, "system".
	Type        string
	Title, Body string
	// Source names the sender, such as "blog".
	Source string
	// URL, if set, is where the owner can see more.
	URL string
	// Priority is "low", "high" or, by default, "normal".
	Priority string
}

// Notify stores a notification, unless the owner has switched its type off. It
// writes, so it must not be called within a transaction.
func Notify(ctx context.Context, env *crow.Env, n Notice) error {
	_, err := server{Env: env}.notifyIfWanted(ctx, notification{
		Type: cmp.Or(n.Type, "system"), Title: n.Title, Body: n.Body, Source: n.Source, ActionURL: n.URL, Priority: cmp.Or(n.Priority, "normal"),
	})
	return err
}

// notifyIfWanted stores a notification as of now. Its id is zero if its type is switched off.
func (s server) notifyIfWanted(ctx context.Context, n notification) (id crow.ID, err error) {
	settings, err := readSettings(ctx, s.DB)
	if err != nil || !settings.allow(n.Type) {
		return 0, err
	}
	n.CreatedAt = s.Stamp()
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		id, err = notify(ctx, tx, n)
		return err
	})
	return id, err
}
