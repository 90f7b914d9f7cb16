package surface

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

// Actions returns the catalog as a paired instance calls it.
func (s *Set) Actions() crow.Actions { return allActions{s} }

type allActions struct{ *Set }

// Serve reaches the caller's own actions, and a crow_discover that knows only those.
func (s allActions) Serve(ctx context.Context, request json.RawMessage) crow.Answer {
	view := &Set{cat: s.cat.For(crow.CallerOf(ctx)), options: Options{Finder: s.options.Finder}, narrowed: true}
	reply := view.runAny(ctx, request)
	return crow.Answer{Text: reply.Text, Failure: crow.KindOf(reply.Err), Passed: reply.Passed}
}

func (s *Set) runAny(ctx context.Context, envelope []byte) catalog.Reply {
	name, args, err := catalog.Unwrap(envelope)
	if err != nil {
		return catalog.Failure(err)
	}
	a, err := s.Find(ctx, name)
	if err != nil {
		return catalog.Failure(err)
	}
	return s.cat.CallWith(ctx, a, args)
}

// Find returns the action of any server that has the name, or crow_discover.
func (s *Set) Find(ctx context.Context, name string) (*catalog.Action, error) {
	if discover := s.discoverTool(); name == discover.Name || prefix+name == discover.Name {
		return catalog.Compile(discover)
	}
	return s.cat.Find(ctx, "", name)
}

func (s allActions) Only(typed []string) ([]string, error) { return s.cat.CheckLimits(typed) }

func (s allActions) List(ctx context.Context) ([]crow.ServerActions, error) {
	servers, err := s.serversOf(ctx, "")
	var all []crow.ServerActions
	for _, server := range servers {
		if len(server.Actions) > 0 {
			all = append(all, crow.ServerActions{Server: server.Name, Actions: crow.Map(server.Actions, func(a *catalog.Action) string { return a.Short })})
		}
	}
	return all, err
}
