package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/suggest"
)

// Servers returns the servers in the order of their declaration. One that lacks
// a variable has its tables and nothing else; [Catalog.Ready] leaves it out.
func (c *Catalog) Servers() []*Server { return c.servers }

// Server returns the server with that name or alias, with or without "crow-".
// The error for an unknown one lists the names, and for one that lacks a variable says which.
func (c *Catalog) Server(name string) (*Server, error) {
	if err := c.server(name).heldBack(); err != nil && !c.narrowed {
		return nil, err
	} else if s := c.inView(c.server(name)); s != nil {
		return s, nil
	}
	return nil, unknownServer(name, c.Ready().servers)
}

func (c *Catalog) server(name string) *Server {
	key := suggest.Key(name)
	if s := c.byName[key]; s != nil {
		return s
	}
	return c.byName[strings.TrimPrefix(key, "crow")]
}

// Lookup is [Catalog.Server] for ctx's caller, and for outside servers too, which
// go by their exact names. One that lacks a variable is [crow.Unavailable] and
// says which. One that the caller may not use is as unknown as one that does not exist.
func (c *Catalog) Lookup(ctx context.Context, name string) (*Server, error) {
	caller := crow.CallerOf(ctx)
	if s := c.server(name); s != nil && (len(s.unset) == 0 || s.wholly(caller)) {
		return c.Server(name)
	}
	roster, err := c.awake(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(roster.Servers, func(s *Server) bool { return s.Name == name }); i >= 0 {
		s := roster.Servers[i]
		part, whole := s.partFor(caller), (&Action{Server: s, Foreign: &Foreign{}}).Permit(caller) == nil
		if (whole || len(part.Actions) > 0) && c.reach.Allowed(ctx, *s.Outside) == nil {
			if unset := c.standing(ctx, s).Unset; len(unset) > 0 {
				return nil, Need{Server: s.Name, Unset: unset}.Err()
			}
			return part, nil
		}
	}
	return nil, unknownServer(name, slices.Concat(c.Ready().For(caller).servers, c.visible(ctx, roster)))
}

func unknownServer(name string, servers []*Server) error {
	names := crow.Map(servers, func(s *Server) string { return s.Name })
	return crow.Errorf(crow.NotFound, "Unknown server %.60q.%s The servers are: %s.", name, suggest.Hint(name, names), strings.Join(names, ", "))
}
