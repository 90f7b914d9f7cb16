package integration

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/cost"
	"github.com/crow-mcp/crow/internal/outside"
)

// maxNamesakes bounds the search for a free name.
const maxNamesakes = 20

// A Move is the taking over of one entry of a client's file.
type Move struct {
	Server clients.Server `json:"-"`
	// Entry is its name in the client's file, and Name the integration's.
	Entry string `json:"entry"`
	Name  string `json:"name,omitempty"`
	Sheet Sheet  `json:"review,omitzero"`
	// Stays says why the entry stays in the client's file.
	Stays string `json:"stays,omitempty"`
	// Tools counts its tools once it works, and Tokens what they cost a client.
	Tools  int `json:"tools"`
	Tokens int `json:"tokens"`

	plan  Plan
	known bool // Crow has this very integration already
}

// PlanMoves works out what would become of each server but Crow's own. It runs
// and writes nothing, and never plans to replace anything.
func (m *Manager) PlanMoves(ctx context.Context, servers []clients.Server) ([]*Move, error) {
	taken, err := m.Registry.List(ctx)
	if err != nil {
		return nil, err
	}
	planned := map[string]string{}
	moves := []*Move{}
	for _, server := range servers {
		if server.Crow {
			continue
		}
		move := &Move{Server: server, Entry: server.Name}
		if err := m.planMove(move, taken, planned); err != nil {
			move.Stays = err.Error()
		} else {
			move.Name, move.Sheet = move.plan.Name, move.plan.Sheet
			maps.Copy(planned, move.plan.values)
			if !move.known {
				taken = append(taken, crow.OutsideStatus{Registration: move.plan.Registration})
			}
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// planMove finds a name that neither another server nor another value in .env stands in the way of.
func (m *Manager) planMove(move *Move, taken []crow.OutsideStatus, planned map[string]string) error {
	r, err := m.request(move.Server)
	if err != nil {
		return err
	}
	name := m.address(r.Name)
	for n := 2; n <= maxNamesakes; n++ {
		old, exists := named(taken, name)
		if !exists || old.ByOwner && !outside.IsAddon(old.Registration) {
			if move.plan, err = m.plan(cmp.Or(old.Name, name), r); err != nil {
				return err
			}
			same, free := m.compare(move.plan.values, planned)
			move.known = exists && same && old.Connection == move.plan.Connection
			if move.known || !exists && free {
				return nil
			}
		}
		name = m.address(fmt.Sprint(r.Name, " ", n))
	}
	return errors.New("no name is free for it")
}

// compare reports whether .env has all these values already, and whether they would overwrite no other.
func (m *Manager) compare(values, planned map[string]string) (same, free bool) {
	same, free = true, true
	for name, value := range values {
		saved := m.saved(name)
		same = same && saved == value
		free = free && planned[name] == "" && (saved == "" || saved == value)
	}
	return same, free
}

// request turns an entry into a request whose secrets are all among its Values.
func (m *Manager) request(s clients.Server) (Request, error) {
	if s.Obstacle != "" {
		return Request{}, errors.New(s.Obstacle)
	}
	const advice = " seems to hold a credential, which Crow keeps only in .env; give it to the server in a %s, then import again"
	r := Request{Name: cmp.Or(crow.Clip(Legible(s.Name), maxTitle), "server"), URL: s.URL, Dir: s.Dir, Values: map[string]string{}}
	if s.URL != "" {
		if secretInURL(s.URL) {
			return r, fmt.Errorf("its URL"+advice, "header")
		}
		for _, header := range slices.Sorted(maps.Keys(s.Headers)) {
			if value := s.Headers[header]; value != "" {
				r.Values[headerVariable(header)] = value
				r.Headers = append(r.Headers, header+"="+headerVariable(header))
			}
		}
		return r, nil
	}
	maps.Copy(r.Values, s.Env)
	maps.DeleteFunc(r.Values, func(_, value string) bool { return value == "" })
	r.Words = liftSecrets(s.Words, r.Values)
	r.Variables = slices.Collect(maps.Keys(r.Values))
	if i := secretAt(r.Words); i >= 0 {
		return r, fmt.Errorf("argument %d"+advice, i, "variable")
	}
	return r, nil
}

// Take adds a planned server and starts it. One that does not work leaves
// nothing behind in Crow, and gets its reason in Stays.
func (m *Manager) Take(ctx context.Context, move *Move) error {
	if move.known {
		if err := m.measure(ctx, move, m.Registry.Connect(ctx, move.Name)); err != nil {
			move.Stays = fmt.Sprintf("Crow has it as %s, but: %v", move.Name, err)
		}
		return nil
	}
	before := m.Saved(move.plan.values)
	err := m.measure(ctx, move, m.add(ctx, move.plan))
	if err == nil {
		return nil
	}
	move.Stays = "it did not work through Crow: " + err.Error()
	if err = m.Registry.Delete(context.WithoutCancel(ctx), move.Name); crow.KindOf(err) == crow.NotFound {
		err = nil
	}
	return errors.Join(err, m.Save(before))
}

// measure counts the tools of a server that has started.
func (m *Manager) measure(ctx context.Context, move *Move, started error) error {
	if started != nil {
		return started
	}
	tools, err := m.Registry.Tools(ctx, move.Name)
	if err != nil {
		return err
	}
	if len(tools) == 0 {
		return errors.New("it offers no tools, and Crow passes on nothing else")
	}
	move.Tools, move.Tokens = len(tools), Tokens(tools)
	return nil
}

// Tokens estimates what tools cost a client that lists them.
func Tokens(tools []crow.OutsideTool) int {
	text, _ := cost.Text(crow.Map(tools, func(t crow.OutsideTool) *mcp.Tool { // they were read as JSON
		return &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema}
	}))
	return cost.Estimate(text)
}
