// Package pages holds the Nest's Messages and Contacts.
package pages

import "github.com/crow-mcp/crow"

// Panels declares Messages and Contacts.
func Panels(_ *crow.Env) []crow.Panel {
	return nil
}
