// Package discovery finds the actions that serve a request. The tools are one
// more collection of the search engine, kept in step with the catalog.
package discovery

import (
	"context"
	"embed"
	"slices"
	"sync/atomic"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/search"
)

// Files holds the migrations of the table of tools.
//
//go:embed migrations
var Files embed.FS

const table = "crow_tools"

// A Finder searches one catalog's actions.
type Finder struct {
	db     crow.DB
	engine *search.Engine
	cat    *catalog.Catalog
	synced atomic.Pointer[catalog.Roster]
}

// New declares the collection of tools. It does no I/O.
func New(db crow.DB, engine *search.Engine, cat *catalog.Catalog) (*Finder, error) {
	return &Finder{db: db, engine: engine, cat: cat}, engine.DeclarePrivate(crow.Collection{
		Table: table, Text: []string{"title", "text"}, Labels: []string{"labels"},
	})
}

// Find returns up to limit actions of the given servers, best first. An action
// that the request names is the best.
func (f *Finder) Find(ctx context.Context, request string, servers []*catalog.Server, limit int) ([]*catalog.Action, error) {
	// If they cannot be written, as on a full disk, those that were are still found.
	unsynced := f.Sync(ctx)
	actions := map[string]*catalog.Action{}
	var ranked []*catalog.Action
	for _, s := range servers {
		for _, a := range s.Actions {
			if actions[a.Address()] = a; a.Foreign != nil && (request == a.Name || request == a.Address()) {
				ranked = append(ranked, a)
			}
		}
	}
	if named, err := f.cat.Resolve("", request); err == nil {
		ranked = slices.Insert(ranked, 0, actions[named.Address()])
	}
	byID, err := f.byID(ctx, actions)
	if err != nil {
		return nil, err
	}
	fitting, err := f.rank(ctx, request, byID)
	var found []*catalog.Action
	for _, a := range append(ranked, fitting...) {
		if a != nil && len(found) < limit && !slices.Contains(found, a) {
			found = append(found, a)
		}
	}
	if found == nil && err == nil {
		err = unsynced
	}
	return found, err
}

// byID returns those of the actions, by address, that are in the table.
func (f *Finder) byID(ctx context.Context, actions map[string]*catalog.Action) (map[crow.ID]*catalog.Action, error) {
	rows, err := crow.All[struct {
		ID      crow.ID `json:"id"`
		Address string  `json:"address"`
	}](ctx, f.db, "SELECT id, server || '/' || tool AS address FROM crow_tools")
	byID := make(map[crow.ID]*catalog.Action, len(actions))
	for _, r := range rows {
		if a := actions[r.Address]; a != nil {
			byID[r.ID] = a
		}
	}
	return byID, err
}
