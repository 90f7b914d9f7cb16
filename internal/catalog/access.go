package catalog

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// What a caller's limits allow is decided in this file alone. Whatever a server
// has not declared open to a limited caller is closed.

// Permit returns a [crow.Denied] error unless the caller may use the action.
func (a *Action) Permit(caller crow.Caller) error {
	switch {
	case caller.Via == crow.ViaInstance && a.Server != nil && (caller.ReadOnly && a.Effect != crow.Reads || !caller.Granted(a.Address())):
		return crow.Errorf(crow.Denied, "%s is not exposed to you. Only the owner can change that, on that machine, with crow instance expose.", a.called())
	case caller.ReadOnly && a.Effect != crow.Reads:
		return crow.Errorf(crow.Denied, "This token is read-only, so it cannot use %s.", a.called())
	case a.Server == nil: // a mode's own tool, which shows only the caller's view
	case !caller.Granted(a.Address()):
		return crow.Errorf(crow.Denied, "This token is limited to other actions than %s.", a.called())
	case a.Foreign != nil && caller.Contact != 0 && a.Server.Outside.Project == 0:
		return crow.Errorf(crow.Denied, "%s is for the owner alone.", a.Server.Name)
	case caller.Projects != nil && !a.InProjects && (a.Foreign == nil || !caller.Reaches(a.Server.Outside.Project)):
		return crow.Errorf(crow.Denied, "This token is limited to some projects, and %s reaches beyond them.", a.called())
	}
	return nil
}

// permitInstances refuses instance_id to a caller with any limit, since the other
// instance would not know of it. So a paired instance cannot pass a call on, either.
func permitInstances(caller crow.Caller) error {
	if caller.Limited() || caller.Contact != 0 {
		return crow.Errorf(crow.Denied, "This token is limited, so it cannot use instance_id.")
	}
	return nil
}

// called names an action in a refusal. Outside tools can share a name, so theirs has its server.
func (a *Action) called() string {
	if a.Foreign != nil {
		return a.Address()
	}
	return a.Short
}

// wholly reports whether a caller has all of a declared server, ReadOnly aside.
func (s *Server) wholly(caller crow.Caller) bool {
	return caller.Granted(s.Name) && (caller.Projects == nil ||
		len(s.Tools) > 0 && !slices.ContainsFunc(s.Tools, func(t crow.Tool) bool { return !t.InProjects }))
}

// Shows reports whether a caller may read what the server offers under a name
// that [crow.Tool.Covers] takes.
func (s *Server) Shows(caller crow.Caller, name string) bool {
	return s.wholly(caller) || slices.ContainsFunc(s.Actions, func(a *Action) bool {
		return slices.Contains(a.Covers, name) && a.Permit(caller) == nil
	})
}

// enter returns the context in which a server's code runs: the tables of each
// other server are closed, unless the caller has all of that one.
func (c *Catalog) enter(ctx context.Context, running *Server) context.Context {
	caller := crow.CallerOf(ctx)
	if !caller.Limited() {
		return ctx
	}
	caller.Closed = nil
	for _, s := range c.declared {
		if (running == nil || s.Name != running.Name) && !s.wholly(caller) {
			caller.Closed = slices.Concat(caller.Closed,
				crow.Map(s.Collections, func(c crow.Collection) string { return c.Table }),
				crow.Map(s.Undoable, func(u crow.Undoable) string { return u.Table }))
		}
	}
	return crow.WithCaller(ctx, caller)
}

// For returns the catalog as a caller sees it: with only the servers and actions
// that the caller may use. The name of any other action still resolves, so
// that calling it is refused with the reason.
func (c *Catalog) For(caller crow.Caller) *Catalog {
	if !caller.Limited() {
		return c
	}
	view := *c
	view.servers, view.narrowed = nil, true
	for _, s := range c.Ready().servers {
		if part := s.partFor(caller); len(part.Actions) > 0 || s.wholly(caller) {
			view.servers = append(view.servers, part)
		}
	}
	return &view
}

// partFor returns the server with only the actions that a caller's limits permit.
func (s *Server) partFor(caller crow.Caller) *Server {
	part := *s
	part.Actions = slices.DeleteFunc(slices.Clone(s.Actions), func(a *Action) bool { return a.Permit(caller) != nil })
	return &part
}

// inView returns a declared server as this view has it, or nil.
func (c *Catalog) inView(declared *Server) *Server {
	for _, s := range c.servers {
		if declared != nil && s.Name == declared.Name {
			return s
		}
	}
	return nil
}
