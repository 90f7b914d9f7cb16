// Package moving brings the owner's data into Crow from other programs. It has
// importers and a page of the Nest, but no tools: only the owner moves data.
package moving

import (
	"embed"

	"github.com/crow-mcp/crow"
)

//go:embed all:migrations
var files embed.FS

// New declares the moving server.
func New(_ *crow.Env) crow.Server {
	return crow.Server{
		Name:    "moving",
		Summary: "Imports from other programs.",
		Files:   files,
	}
}
