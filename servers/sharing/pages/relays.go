package pages

import (
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/directory"
)

// A relayRow is an own relay, with the time at which Crow last knew it to work.
type relayRow struct {
	courier.Relay
	Reached crow.Time
}

func (s site) relaysView(v crow.Visit) error {
	ctx := v.Context()
	started, err := s.Courier.Started(ctx)
	if err != nil {
		return err
	}
	own, err := s.Courier.Relays(ctx)
	if err != nil {
		return err
	}
	rows := make([]relayRow, len(own))
	for i, r := range own {
		rows[i].Relay = r
		if rows[i].Reached, err = crow.One[crow.Time](ctx, s.DB, "SELECT max(read_at) FROM courier_cursors WHERE url = ?", r.URL); err != nil {
			return err
		}
	}
	all, err := crow.Fetch[[]directory.Relay](v, "discover_relays")
	if err != nil {
		return err
	}
	return v.Render("Relays", "relays.html", map[string]any{
		"Started": started, "Disabled": s.Courier.Disabled(), "Relays": rows,
		"Peers": slices.DeleteFunc(all, func(r directory.Relay) bool { return r.Type != "peer" }),
	})
}
