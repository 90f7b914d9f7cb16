// Package servers lists Crow's built-in servers.
package servers

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/consulting"
	"github.com/crow-mcp/crow/servers/data"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/moving"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/storage"
)

// All returns the built-in servers, in the order that clients see them.
func All() []crow.Factory {
	return []crow.Factory{
		memory.New,
		projects.New,
		consulting.New,
		storage.New,
		blog.New,
		data.New,
		media.New,
		sharing.New,
		moving.New,
	}
}
