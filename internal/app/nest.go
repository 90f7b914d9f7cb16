package app

import (
	"net/http"
	"slices"

	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/owner"
	"github.com/crow-mcp/crow/internal/panels"
)

// BuildNest checks the panels, and sets [App.Nest] and [App.Owner]. [New] leaves
// that out, since only a gateway shows pages.
func (a *App) BuildNest() error {
	own := panels.All(panels.Options{
		Config: a.Config, Env: a.Env, Catalog: a.Catalog, Surfaces: a.Surfaces, Search: a.Search, Skills: a.Skills, Version: Version(),
	})
	pages, err := nest.New(nest.Options{
		Env: a.Env, Catalog: a.Catalog, Token: owner.CSRFToken,
		Panels: slices.Insert(own, 1, a.Integrations.Panel(), a.Addons.Panel()), Inserts: []nest.Insert{a.Integrations.Approval(), integration.SheetView()},
	})
	if err != nil {
		return err
	}
	a.Nest, a.Owner = pages, owner.New(a.Env)
	a.Owner.Keep = pages.Keep
	a.Owner.Frame = func(w http.ResponseWriter, r *http.Request, p owner.Page) {
		pages.Frame(w, r, nest.Page{Status: p.Status, Title: p.Title, Body: p.Body, Bare: !p.SignedIn})
	}
	return nil
}

// Dashboard serves /dashboard and all below it: sign-in, and behind that the
// Nest. It needs [App.BuildNest].
func (a *App) Dashboard() http.Handler {
	mux := http.NewServeMux()
	a.Owner.Mount(mux)
	mux.Handle("/", a.Nest.Handler(a.Owner.Require))
	return mux
}

// Listen builds the Nest and opens the gateway's ports, as [gateway.Listen] does.
func (a *App) Listen(config gateway.Config) (*gateway.Gateway, error) {
	if err := a.BuildNest(); err != nil {
		return nil, err
	}
	return gateway.Listen(config, gateway.Options{
		Env: a.Env, Catalog: a.Catalog, Surfaces: a.Surfaces, Owner: a.Owner, Nest: a.Dashboard(), Health: a.DB.Health, Leases: a.leases(),
	})
}
