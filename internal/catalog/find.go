package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// Others is the category of all that has no router tool of its own.
const Others = "tools"

// Find is [Catalog.Resolve] for every action that there is, outside tools too.
// "server/tool" means that server's. A bare name means Crow's own action, or else
// the one outside tool of that name which the caller may use. If several have it,
// the error lists them. So it does in the category [Others] for a name that both
// an outside tool and another category's action have.
func (c *Catalog) Find(ctx context.Context, category, name string) (*Action, error) {
	if reader := c.Reader(name); reader != nil {
		return reader, nil
	}
	own := c.lookUp(category, name)
	server, _, addressed := strings.Cut(name, "/")
	if own != nil && (server == own.Server.Name ||
		!addressed && (category != Others || !own.Server.Category || strings.HasPrefix(name, "crow_"))) {
		return own, nil
	}
	roster, err := c.awake(ctx)
	if err != nil {
		return nil, err
	}
	found, home := c.matches(ctx, roster, name, own)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, crow.Errorf(crow.Invalid, "More than one tool is called %.60q. Name the one that you mean:\n%s",
			name, strings.Join(crow.Map(found[:min(len(found), maxNamed)], (*Action).Line), "\n"))
	}
	view := *c
	view.servers = slices.Concat(c.servers, c.visible(ctx, roster))
	if home == nil {
		home = c.home(category, name)
	}
	err = view.unknown(home, name)
	if addressed {
		err = c.explain(ctx, server, err)
	}
	return nil, err
}

// matches returns the actions that a name may mean, given Crow's own if it has
// one, and the outside server that the name starts with, if any.
func (c *Catalog) matches(ctx context.Context, roster *Roster, name string, own *Action) (found []*Action, home *Server) {
	server, tool, addressed := strings.Cut(name, "/")
	if home = Named(roster.Servers, server); addressed && home != nil {
		// One that the caller may not use is found too, so that the call is refused with the reason.
		found = slices.DeleteFunc(roster.spelt(tool), func(a *Action) bool { return a.Server != home })
		if found = preferExact(found, tool); len(found) > 0 || c.server(server) == nil && server == home.Name {
			return found, home
		}
	}
	found = slices.DeleteFunc(roster.spelt(name), func(a *Action) bool {
		return a.Name != name && (own != nil || addressed) || c.Allows(ctx, a) != nil
	})
	if found = preferExact(found, name); own != nil && (len(found) == 0 || own.Permit(crow.CallerOf(ctx)) == nil) {
		found = append(found, own)
	}
	if listed := roster.listed[name]; len(found) == 0 && listed != nil {
		found = append(found, listed)
	}
	return found, nil
}

// preferExact returns those of the actions that have exactly that name, or else all.
func preferExact(actions []*Action, name string) []*Action {
	if exact := slices.DeleteFunc(slices.Clone(actions), func(a *Action) bool { return a.Name != name }); len(exact) > 0 {
		return exact
	}
	return actions
}

// explain adds to the error for an unknown tool that its server waits for the owner.
func (c *Catalog) explain(ctx context.Context, server string, unknown error) error {
	if c.reach.Registry == nil || crow.CallerOf(ctx).Limited() {
		return unknown
	}
	switch status, err := c.reach.Status(ctx, server); {
	case err != nil || c.reach.Allowed(ctx, status.Registration) != nil:
	case status.State == crow.OutsidePending:
		return crow.Errorf(crow.Denied, "%s does not run until the owner approves it in the Nest.", server)
	case len(status.Unset) > 0:
		return Need{Server: server, Unset: status.Unset}.Err()
	case status.State == crow.OutsideFailed && status.Tools == 0:
		return crow.Errorf(crow.Unavailable, "%s is not working: %s", server, status.LastError)
	case status.Withheld > 0:
		return crow.Errorf(crow.NotFound, "%w\n%s has tools that are new or changed. They are withheld until the owner has seen them in the Nest.", unknown, server)
	}
	return unknown
}
