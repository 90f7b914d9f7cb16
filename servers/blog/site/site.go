// Package site serves the public blog: its pages, songbook, feeds and media.
package site

import "github.com/crow-mcp/crow"

// Routes returns the routes of the public site. It does no I/O.
func Routes(env *crow.Env) []crow.Route {
	return nil
}
