// Package sharing is Crow's sharing server. It connects a person with their
// contacts, and their machines with each other, over Nostr relays.
package sharing

import (
	"embed"

	"github.com/crow-mcp/crow"
)

//go:embed migrations
var files embed.FS

// New declares the sharing server.
func New(_ *crow.Env) crow.Server {
	return crow.Server{
		Name:     "sharing",
		Summary:  "Contacts, messages, sharing, paired machines.",
		Category: true,
		Files:    files,
	}
}
