// Package courier carries letters between Crows over Nostr relays.
//
//	post := courier.New(env)     // one for the server, handed to each part
//	post.Handle(handlers...)
//	server.Jobs = append(server.Jobs, post.Job())
//
// In tests, use package couriertest.
package courier

import (
	"context"
	"encoding/json"

	"github.com/crow-mcp/crow"
)

// A Courier is safe for concurrent use.
type Courier struct{}

// A Relay is one of this Crow's own relays. Origin is "default", "setting" or "added".
type Relay struct {
	URL    string `json:"url"`
	Origin string `json:"origin"`
}

// New returns a courier. It does no I/O.
func New(env *crow.Env) *Courier { return &Courier{} }

// Handle adds handlers. Call it while the server is being declared.
func (c *Courier) Handle(handlers ...Handler) {}

// Job listens to the relays and repeats what is unacknowledged.
func (c *Courier) Job() crow.Job { return crow.Job{} }

// Start lets Crow contact relays from now on. It must not be called inside a transaction.
func (c *Courier) Start(ctx context.Context) error { return nil }

// Started reports whether Start was ever called on this home, or a letter posted.
func (c *Courier) Started(ctx context.Context) (bool, error) { return false, nil }

// Key returns the public key of a self, in 64 hex digits, and makes it if need be.
func (c *Courier) Key(self Self) (string, error) { return "", nil }

// Post queues a letter as part of tx, and returns its ID. The job sends it soon after the commit.
func (c *Courier) Post(ctx context.Context, tx crow.Tx, l Letter) (id string, err error) {
	return "", nil
}

// Send publishes a posted letter now, unless a relay has it already. That no relay takes it is a status, not an error.
func (c *Courier) Send(ctx context.Context, id string) (Status, error) { return Status{}, nil }

// Status says how a letter stands. It is forgotten 30 days after its time ran out: see [Handler.Changed].
func (c *Courier) Status(ctx context.Context, q crow.Querier, id string) (Status, error) {
	return Status{}, nil
}

// Cancel stops the repeating of a letter, and forgets it.
func (c *Courier) Cancel(ctx context.Context, tx crow.Tx, id string) error { return nil }

// Forget drops a peer's unsent letters, pieces and relays.
func (c *Courier) Forget(ctx context.Context, tx crow.Tx, self Self, peer string) error { return nil }

// Relays lists this Crow's own relays, which an invite names.
func (c *Courier) Relays(ctx context.Context) ([]Relay, error) { return nil, nil }

// AddRelay adds a relay, and reports whether it is new. A bad address is [crow.Invalid].
func (c *Courier) AddRelay(ctx context.Context, url string) (added bool, err error) {
	return false, nil
}

// RemoveRelay removes any of the own relays. An unknown one is [crow.NotFound].
func (c *Courier) RemoveRelay(ctx context.Context, url string) error { return nil }

// Publish gives a signed event, as JSON, to the own relays. If none takes it, the error is [crow.Unavailable].
func (c *Courier) Publish(ctx context.Context, event json.RawMessage) error { return nil }

// EventsBy returns, unverified, the latest few events of kind 4 by an author from each own relay.
// If no relay answers, the error is [crow.Unavailable].
func (c *Courier) EventsBy(ctx context.Context, author string) ([]json.RawMessage, error) {
	return nil, nil
}
