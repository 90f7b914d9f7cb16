// Package instances pairs one person's Crows, and carries calls between them.
//
//	fleet := instances.New(env, post)
//	post.Handle(fleet.Handlers()...)
//	server.Tools = append(server.Tools, fleet.Tools()...)
//	server.Panels = append(server.Panels, fleet.Panel())
//	server.Jobs = append(server.Jobs, fleet.Job())
//	server.Instances = fleet
//
// Pairing, exposing and turning sync on are methods of [Fleet] for the command
// line and the Nest. No tool calls them.
package instances

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// The kinds of letter.
const (
	kindJoin  = "instance_join"  // proves a code
	kindTerms = "instance_terms" // what one side allows the other, or that it is over
	kindCall  = "instance_call"  // a request, which does not run yet
	kindReply = "instance_reply" // a sign of life, or the answer
	kindGo    = "instance_go"    // the caller still waits, so the request may run
)

// A Fleet is this Crow and those that it is paired with.
type Fleet struct {
	env  *crow.Env
	post *courier.Courier
	// patience is how long either side of a call waits for the other's next letter.
	patience time.Duration
	// keyChecked is set once the pairings are known to be those of this machine's key.
	keyChecked atomic.Bool

	mu      sync.Mutex
	serving map[served]chan struct{} // each gets the go-ahead of its call
}

// New returns the fleet. It does no I/O.
func New(env *crow.Env, post *courier.Courier) *Fleet {
	return &Fleet{env: env, post: post, patience: 5 * time.Second, serving: map[served]chan struct{}{}}
}

// Handlers take the letters of pairing and of calls.
func (f *Fleet) Handlers() []courier.Handler {
	admit := func(states ...state) func(context.Context, crow.Querier, string) (bool, error) {
		return func(ctx context.Context, q crow.Querier, key string) (bool, error) {
			return crow.One[bool](ctx, q, "SELECT count(*) FROM instances WHERE key = ? AND state IN (SELECT value FROM json_each(?))", key, crow.JSONList(states))
		}
	}
	return []courier.Handler{
		{Self: courier.Machine, Kind: kindJoin, Admit: admit(paired), Strangers: true, Receive: f.receiveJoin},
		{Self: courier.Machine, Kind: kindTerms, Admit: admit(joining, paired, revoked), Receive: f.receiveTerms},
		{Self: courier.Machine, Kind: kindCall, Admit: admit(paired), Receive: f.noteAlive, After: f.serve},
		{Self: courier.Machine, Kind: kindGo, Admit: admit(paired), Receive: f.noteAlive, After: f.goAhead},
		{Self: courier.Machine, Kind: kindReply, Admit: admit(paired), Receive: f.receiveReply},
	}
}

// queue posts a letter to a machine, with body as JSON.
func (f *Fleet) queue(ctx context.Context, tx crow.Tx, l courier.Letter, body any) (id string, err error) {
	if l.Body, err = json.Marshal(body); err != nil {
		return "", err
	}
	l.Self, l.Wrapped = courier.Machine, true
	return f.post.Post(ctx, tx, l)
}

func decode[T any](l courier.Letter) (body T, err error) {
	if json.Unmarshal(l.Body, &body) != nil {
		return body, crow.Errorf(crow.Invalid, "a letter of the kind %s cannot be read", l.Kind)
	}
	return body, nil
}

// poll calls done at that pace until it returns true or an error, or ctx ends.
func poll(ctx context.Context, pace time.Duration, done func() (bool, error)) error {
	for {
		if finished, err := done(); finished || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pace):
		}
	}
}
