// Package pages holds the Nest's Messages and Contacts.
package pages

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// Panels declares Messages and Contacts.
func Panels(_ *crow.Env, _ *courier.Courier) []crow.Panel {
	return nil
}
