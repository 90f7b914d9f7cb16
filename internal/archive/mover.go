// Package archive moves the owner's data in and out. It writes and reads the
// archive of `crow export`, which docs/reference/archive.md describes, and gives any other
// source to the importer that accepts it.
package archive

import (
	"context"
	"embed"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/catalog"
)

// Files holds the migrations.
//
//go:embed migrations
var Files embed.FS

// A Mover is the [crow.Mover] of one Crow.
type Mover struct {
	Env     *crow.Env
	Catalog *catalog.Catalog
	// Home is Crow's home, which holds the owner's skills.
	Home string
	// Version is that of the program.
	Version string
}

// Portable implements [crow.Mover].
func (m *Mover) Portable(table string) (crow.Portable, bool) {
	for _, s := range m.Catalog.Servers() {
		for _, p := range s.Portable {
			if p.Table == table {
				return p, true
			}
		}
	}
	return crow.Portable{}, false
}

// AdoptToken implements [crow.Mover].
func (m *Mover) AdoptToken(ctx context.Context, tx crow.Tx, name string, hash []byte) (bool, error) {
	return auth.Adopt(ctx, tx, name, hash, m.Env.Stamp())
}
