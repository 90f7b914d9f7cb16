// Package moving brings the owner's data into Crow from other programs, and has
// the Nest's page for import and export. Only the owner moves data: its tools
// are for the conversations that were imported.
package moving

import (
	"embed"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/chats"
	"github.com/crow-mcp/crow/servers/moving/graph"
	"github.com/crow-mcp/crow/servers/moving/node"
	"github.com/crow-mcp/crow/servers/moving/notes"
	"github.com/crow-mcp/crow/servers/moving/table"
)

//go:embed migrations pages
var files embed.FS

// New declares the moving server.
func New(env *crow.Env) crow.Server {
	return crow.Server{
		Name:        "moving",
		Summary:     "Chats imported from ChatGPT and Claude.",
		Files:       files,
		Tools:       chats.Tools(env),
		Collections: []crow.Collection{chats.Collection(env)},
		Undoable:    []crow.Undoable{chats.Undoable()},
		Portable:    []crow.Portable{chats.Portable(env)},
		Panels:      []crow.Panel{(&desk{Env: env}).panel()},
		Importers:   []crow.Importer{node.Importer(env), chats.Importer(env), graph.Importer(env), table.Importer(env), notes.Importer(env)},
	}
}
