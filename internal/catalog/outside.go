package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog/shape"
	"github.com/crow-mcp/crow/internal/outside"
	"github.com/crow-mcp/crow/internal/suggest"
)

// clashMark follows the name of an outside server that a declared one has too. No
// registered name has it, so a limit or an address means only one of the two.
const clashMark = "+"

// A Registry knows the outside servers, as [outside.Registry] does.
type Registry interface {
	Snapshot(ctx context.Context) (*outside.Snapshot, error)
	Status(ctx context.Context, name string) (crow.OutsideStatus, error)
	Allowed(ctx context.Context, r crow.Registration) error
	Connect(ctx context.Context, name string) error
	Call(ctx context.Context, call crow.OutsideCall) (crow.OutsideResult, error)
}

// reach is a catalog's way to the outside servers. Its views share it.
type reach struct {
	Registry
	latest      atomic.Pointer[Roster]
	firstStarts sync.Map // by registration
}

// A Roster is the outside servers at one moment. It does not change.
type Roster struct {
	// Revision differs between rosters whose servers or tools do.
	Revision int64
	Servers  []*Server

	byKey  map[string][]*Action // by the key of a tool's own name
	listed map[string]*Action
}

// Foreign is what the action of an outside server has in place of Params.
type Foreign struct {
	crow.OutsideTool
	// Listed is a name that every client accepts and that no other tool has.
	Listed string
	// Shape reads the InputSchema, once.
	Shape func() *shape.Shape
}

// Reach makes the tools of r's servers callable. It does no I/O: r is first
// asked when a caller wants more than the declared servers.
func (c *Catalog) Reach(r Registry) { c.reach.Registry = r }

// Roster returns every approved outside server, whoever asks. It starts none.
func (c *Catalog) Roster(ctx context.Context) (*Roster, error) {
	if c.reach.Registry == nil {
		return &Roster{}, nil
	}
	var snapshot *outside.Snapshot
	if err := c.Guard(ctx, "the list of outside servers", func() (err error) {
		snapshot, err = c.reach.Snapshot(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	roster := c.reach.latest.Load()
	if roster == nil || roster.Revision != snapshot.Revision {
		roster = c.newRoster(snapshot)
		c.reach.latest.Store(roster)
	}
	return roster, nil
}

func (c *Catalog) newRoster(snapshot *outside.Snapshot) *Roster {
	r := &Roster{Revision: snapshot.Revision, byKey: map[string][]*Action{}}
	for _, from := range snapshot.Servers {
		s := &Server{Server: crow.Server{Name: from.Name, Summary: from.Title}, Outside: &from.Registration, needless: new(atomic.Bool)}
		if c.server(from.Name) != nil || slices.Contains(reserved, from.Name) || strings.HasPrefix(from.Name, Others+"-") {
			s.Name += clashMark
		}
		for _, tool := range from.Tools {
			a := &Action{
				Tool:   crow.Tool{Name: tool.Name, Help: tool.Description, Effect: crow.Changes | crow.Reaches},
				Server: s, Short: tool.Name,
				Foreign: &Foreign{OutsideTool: tool, Shape: sync.OnceValue(func() *shape.Shape { return shape.Of(tool.InputSchema) })},
			}
			a.Summary = oneLine(clipBytes(cmp.Or(strings.TrimSpace(tool.Description), tool.Title), 4*maxSummary))
			key := suggest.Key(tool.Name)
			s.Actions, r.byKey[key] = append(s.Actions, a), append(r.byKey[key], a)
		}
		r.Servers = append(r.Servers, s)
	}
	r.nameForClients()
	return r
}

// Outside returns the outside servers as ctx's caller sees them: with only the
// tools that the caller may use, and none that has no such tool or lacks a variable.
func (c *Catalog) Outside(ctx context.Context) ([]*Server, error) {
	roster, err := c.awake(ctx)
	if err != nil {
		return nil, err
	}
	return c.visible(ctx, roster), nil
}

func (c *Catalog) visible(ctx context.Context, roster *Roster) (servers []*Server) {
	caller := crow.CallerOf(ctx)
	for _, s := range roster.Servers {
		if part := s.partFor(caller); len(part.Actions) > 0 && c.reach.Allowed(ctx, *s.Outside) == nil && len(c.standing(ctx, s).Unset) == 0 {
			servers = append(servers, part)
		}
	}
	return servers
}

// Allows is [Action.Permit] for ctx's caller, together with the say that a
// project has over its backends.
func (c *Catalog) Allows(ctx context.Context, a *Action) error {
	if err := a.Permit(crow.CallerOf(ctx)); err != nil || a.Foreign == nil {
		return cmp.Or(err, a.Server.heldBack())
	}
	return c.reach.Allowed(ctx, *a.Server.Outside)
}

// Named returns the outside server that goes by name: exactly, or else as the
// only one with that name or title in any spelling. It returns nil if none does.
func Named(servers []*Server, name string) *Server {
	if i := slices.IndexFunc(servers, func(s *Server) bool { return s.Name == name || s.Outside.Name == name }); i >= 0 {
		return servers[i]
	}
	key := suggest.Key(name)
	like := slices.DeleteFunc(slices.Clone(servers), func(s *Server) bool {
		return key == "" || suggest.Key(s.Name) != key && suggest.Key(s.Outside.Title) != key
	})
	if len(like) != 1 {
		return nil
	}
	return like[0]
}

// spelt returns the outside tools that have a name in any style, with or without "crow_".
func (r *Roster) spelt(name string) []*Action {
	key := suggest.Key(name)
	return slices.Concat(r.byKey[key], r.byKey["crow"+key])
}

// Listed returns the outside tool that has that name in a client's list, or nil.
func (r *Roster) Listed(name string) *Action { return r.listed[name] }
