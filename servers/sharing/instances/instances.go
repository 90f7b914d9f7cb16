// Package instances pairs one person's Crows, and carries calls between them.
//
//	fleet := instances.New(env, post)
//	post.Handle(fleet.Handlers()...)
//	server.Tools = append(server.Tools, fleet.Tools()...)
//	server.Panels = append(server.Panels, fleet.Panel())
//	server.Instances = fleet
package instances

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// A Fleet is this Crow and those that it is paired with.
type Fleet struct{}

// New returns the fleet. It does no I/O.
func New(env *crow.Env, post *courier.Courier) *Fleet { return &Fleet{} }

// Handlers take the letters of pairing and of calls.
func (f *Fleet) Handlers() []courier.Handler { return nil }

// Tools are the four instance tools.
func (f *Fleet) Tools() []crow.Tool { return nil }

// Panel is the Nest's Instances.
func (f *Fleet) Panel() crow.Panel { return crow.Panel{ID: "instances", Title: "Instances"} }

// Call implements [crow.Instances].
func (f *Fleet) Call(ctx context.Context, instance string, request json.RawMessage) (string, crow.Answer, error) {
	return "", crow.Answer{}, nil
}

// Describe implements [crow.Instances].
func (f *Fleet) Describe(ctx context.Context) ([]string, error) { return nil, nil }
