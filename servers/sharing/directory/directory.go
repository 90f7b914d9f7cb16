// Package directory says where to find people: it has the tools for the list
// of relays, looks up addresses on other Crows, and answers their look-ups.
package directory

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A Directory gives the tools their services.
type Directory struct {
	*crow.Env
	Courier *courier.Courier
}

// Tools declares the tools for relays and discovery.
func (d Directory) Tools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_discover_relays", "List relays.", crow.Reads, d.listRelays).
			WithHelp("Which Nostr servers carry my messages, and which peer gateways are asked when looking someone up."),
		crow.NewTool("crow_add_relay", "Add a relay.", crow.Adds|crow.Reaches, d.addRelay).
			WithHelp("Use another Nostr server (wss://) for messages from now on, or ask another Crow's gateway (https://, type peer) in find_contacts."),
		crow.NewTool("crow_remove_relay", "Remove a relay.", crow.Changes, d.removeRelay).
			WithHelp("Stop using a Nostr server, even a default one, or a peer gateway."),
		crow.NewTool("crow_find_contacts", "Look someone up by email.", crow.Reads|crow.Reaches, d.find).
			WithHelp("Does a person use Crow? Sends a hash of their email address to each peer relay."),
		crow.NewTool("crow_set_discoverable", "Be findable by email.", crow.Changes, d.setDiscoverable).
			WithHelp("Allow a look-up of my Crow ID, name and public keys by my email address, on this gateway.\n" +
				"enabled=false hides me again."),
	}
}
