// Package courier carries letters between Crows over Nostr relays.
//
//	post := courier.New(env) // one for the server, handed to each part
//	post.Handle(handlers...)
//	server.Jobs = append(server.Jobs, post.Job())
//
// A letter is repeated until its recipient acknowledges it, and is handed over
// once. It travels in one of three forms: bare, as the kind 4 event of Crow for
// Node; wrapped, as the same text in a gift wrap; or as a parcel, compressed and
// cut into pieces that are each wrapped. In tests, use package couriertest.
package courier

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/relay"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A Courier is safe for concurrent use.
type Courier struct {
	env      *crow.Env
	handlers map[address]Handler
	pool     *relay.Pool
	attempts singleflight.Group // by letter
	// woken tells the job, if this process runs it, that there is work.
	woken chan struct{}
	// steps rises with each thing done, so that a test can tell when all is at rest.
	steps atomic.Int64

	machineMu sync.Mutex
	machine   *wire.Secret
}

type address struct {
	self Self
	kind string
}

// New returns a courier. It does no I/O.
func New(env *crow.Env) *Courier {
	c := &Courier{env: env, handlers: map[address]Handler{}, woken: make(chan struct{}, 1)}
	// Signing in with a key of its own would tell a relay who sends the gift wraps.
	c.pool = relay.NewPool(func(tags [][]string) (json.RawMessage, error) { return c.signIn(wire.NewSecret(), tags) })
	return c
}

// Handle adds handlers. Call it while the server is being declared. It panics
// if a self and kind have one already.
func (c *Courier) Handle(handlers ...Handler) {
	for _, h := range handlers {
		at := address{h.Self, h.Kind}
		if _, taken := c.handlers[at]; taken {
			panic("courier: two handlers for the kind " + h.Kind)
		}
		c.handlers[at] = h
	}
}

// Start lets Crow contact relays from now on. It must not be called inside a transaction.
func (c *Courier) Start(ctx context.Context) error {
	return c.env.DB.Write(ctx, func(tx crow.Tx) error { return c.start(ctx, tx) })
}

func (c *Courier) start(ctx context.Context, tx crow.Tx) error {
	c.wake()
	_, err := tx.Exec(ctx, `INSERT OR IGNORE INTO courier_state VALUES (1, ?)`, c.env.Stamp())
	return err
}

// Started reports whether Start was ever called on this home, or a letter posted.
func (c *Courier) Started(ctx context.Context) (bool, error) {
	return crow.One[bool](ctx, c.env.DB, `SELECT EXISTS (SELECT 1 FROM courier_state)`)
}

func (c *Courier) wake() {
	select {
	case c.woken <- struct{}{}:
	default:
	}
}

// Publish gives a signed event, as JSON, to the own relays. If none takes it,
// the error is [crow.Unavailable].
func (c *Courier) Publish(ctx context.Context, event json.RawMessage) error {
	to, err := c.relaysTo(ctx, Person, "")
	if err != nil {
		return err
	}
	return unreached(c.pool.Publish(ctx, to, event))
}

// EventsBy returns, unverified, the latest few events of kind 4 by an author
// from each own relay. If no relay answers, the error is [crow.Unavailable].
func (c *Courier) EventsBy(ctx context.Context, author string) ([]json.RawMessage, error) {
	to, err := c.relaysTo(ctx, Person, "")
	if err != nil {
		return nil, err
	}
	events, err := c.pool.Query(ctx, to, relay.Filter{Kinds: []int{wire.KindDirect}, Authors: []string{author}, Limit: 4})
	return events, unreached(err)
}

func unreached(err error) error {
	if err == nil {
		return nil
	}
	return crow.Errorf(crow.Unavailable, "no relay could be reached: %.500s", err.Error())
}
