package catalog

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/crow-mcp/crow"
)

// guardDocuments puts the caller's limits in front of a server's prompts,
// resources and routes, so that no surface can serve one without them.
func (c *Catalog) guardDocuments(s *Server) error {
	names := []string{crow.CoversInstructions, crow.CoversBriefing}
	s.Prompts = crow.Map(s.Prompts, func(p crow.Prompt) crow.Prompt {
		get := p.Get
		p.Get = func(ctx context.Context, args map[string]string) (string, error) {
			return c.read(ctx, s, p.Name, func(ctx context.Context) (string, error) { return get(ctx, args) })
		}
		names = append(names, p.Name)
		return p
	})
	s.Resources = crow.Map(s.Resources, func(r crow.Resource) crow.Resource {
		read := r.Read
		r.Read = func(ctx context.Context) (string, error) { return c.read(ctx, s, r.URI, read) }
		names = append(names, r.URI)
		return r
	})
	s.Routes = crow.Map(s.Routes, func(route crow.Route) crow.Route {
		serve := route.Serve
		route.Serve = func(w http.ResponseWriter, r *http.Request) error {
			if route.Public {
				return serve(w, r.WithContext(c.enter(r.Context(), nil)))
			}
			if crow.CallerOf(r.Context()).ReadOnly && r.Method != http.MethodGet && r.Method != http.MethodHead {
				return crow.Errorf(crow.Denied, "This token is read-only.")
			}
			_, err := c.read(r.Context(), s, route.Pattern, func(ctx context.Context) (string, error) { return "", serve(w, r.WithContext(ctx)) })
			return err
		}
		names = append(names, route.Pattern)
		c.env.Log.Debug("route", "server", s.Name, "pattern", route.Pattern, "public", route.Public)
		return route
	})
	for _, a := range s.Actions {
		for _, name := range a.Covers {
			if !slices.Contains(names, name) {
				return fmt.Errorf("tool %s covers %q, which is no prompt, resource or route of the server", a.Name, name)
			}
		}
	}
	return nil
}

func (c *Catalog) read(ctx context.Context, s *Server, name string, get func(context.Context) (string, error)) (string, error) {
	if !s.Shows(crow.CallerOf(ctx), name) {
		return "", crow.Errorf(crow.Denied, "This token's limits leave out %s.", name)
	}
	return get(c.enter(ctx, s))
}
