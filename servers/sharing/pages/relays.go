package pages

import (
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/directory"
)

type relayRow struct {
	courier.Relay
	courier.Link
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
		if rows[i].Link, err = s.Courier.Link(ctx, r.URL); err != nil {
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
