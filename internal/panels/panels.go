// Package panels holds the platform's own pages of the Nest: Home, Connect,
// Skills, Context and Settings.
//
//	all := panels.All(panels.Options{Config: cfg, Env: env, Catalog: cat, Surfaces: set, Search: engine, Version: version})
package panels

import (
	"embed"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/cost"
	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/search"
	"github.com/crow-mcp/crow/internal/skills"
	"github.com/crow-mcp/crow/internal/surface"
)

//go:embed pages
var files embed.FS

// Options are the parts of Crow that the pages show.
type Options struct {
	Config   *config.Config
	Env      *crow.Env
	Catalog  *catalog.Catalog
	Surfaces *surface.Set
	Search   *search.Engine
	Skills   *skills.Library
	Version  string
}

type pages struct {
	Options
	tokens *auth.Tokens
	meter  *cost.Meter
}

// All returns the panels, Home first. It does no I/O.
func All(o Options) []crow.Panel {
	p := &pages{Options: o, tokens: auth.NewTokens(o.Env), meter: cost.NewMeter(o.Surfaces)}
	return []crow.Panel{{
		ID: nest.HomeID, Title: "Home", Icon: "M3 11l9-8 9 8M5 9.5V20h5v-6h4v6h5V9.5", Files: files,
		Views: []crow.View{
			{Pattern: "GET /", Serve: p.home},
			{Pattern: "GET /search", Serve: p.search},
			{Pattern: "GET /activity", Serve: p.activity},
			{Pattern: "GET /notifications", Serve: p.notifications},
		},
	}, {
		ID: "connect", Title: "Connect", Icon: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3", Files: files,
		Waiting: p.appsWaiting,
		Views: []crow.View{
			{Pattern: "GET /", Serve: p.connect},
			{Pattern: "GET /tokens", Serve: p.listTokens},
			{Pattern: "POST /tokens", Serve: p.createToken},
			{Pattern: "POST /tokens/{id}/rotate", Serve: p.rotateToken},
			{Pattern: "POST /tokens/{id}/revoke", Serve: p.revokeToken},
		},
	}, p.skillsPanel(), {
		ID: "context", Title: "Context", Icon: "M4 4v16h16M8 8h5M8 12h11M8 16h8", Files: files,
		Views: []crow.View{{Pattern: "GET /", Serve: p.context}},
	}, {
		ID: "settings", Title: "Settings", Icon: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
		Files: files,
		Views: []crow.View{
			{Pattern: "GET /", Serve: p.settings},
			{Pattern: "POST /zone", Serve: p.saveZone},
			{Pattern: "POST /notifications", Serve: p.saveTypes},
		},
	}}
}

// has reports whether a server offers a tool. A custom binary may lack any.
func (p *pages) has(tool string) bool {
	_, err := p.Catalog.Resolve("", tool)
	return err == nil
}
