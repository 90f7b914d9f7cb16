// Package apptest gives Crow's own tests the platform underneath a
// crowtest.Crow, which the author of a server has no use for.
//
//	c := crowtest.New(t, memory.New)
//	home := apptest.Of(c).Config.Home
package apptest

import (
	"context"

	"github.com/crow-mcp/crow/internal/app"
)

type key struct{}

// With returns a context that carries a, for [Of].
func With(ctx context.Context, a *app.App) context.Context { return context.WithValue(ctx, key{}, a) }

// Of returns the platform of a crowtest.Crow, or of anything that embeds one.
func Of(c interface{ Context() context.Context }) *app.App {
	return c.Context().Value(key{}).(*app.App)
}
