// Package couriertest runs several Crows against one relay on loopback.
//
//	net := couriertest.New(t)
//	ann, bob := net.Crow(memory.New, sharing.New), net.Crow(memory.New, sharing.New)
//	bob.Offline()
//	ann.Call("send_message", args)
//	bob.Online()
//	net.Settle()
package couriertest

import (
	"context"
	"maps"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/sharing/courier/internal/probe"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

const patience = time.Minute

// A Network is a relay and the Crows that use it.
type Network struct {
	Relay *relaytest.Relay

	t     testing.TB
	crows []*Crow
}

// A Crow is an instance whose courier's job runs in the background.
// Its RunJobs runs the other jobs.
type Crow struct {
	*crowtest.Crow

	t      testing.TB
	probes chan probe.Request
	stop   func()
}

// New starts a relay.
func New(t testing.TB) *Network { return &Network{Relay: relaytest.New(t), t: t} }

// Crow starts a Crow that is online. One of the servers must have a courier's job.
func (n *Network) Crow(servers ...crow.Factory) *Crow { return n.CrowWith(nil, servers...) }

// CrowWith is [Network.Crow] with settings.
func (n *Network) CrowWith(settings map[string]string, servers ...crow.Factory) *Crow {
	n.t.Helper()
	all := map[string]string{"CROW_NOSTR_RELAYS": n.Relay.URL}
	maps.Copy(all, settings)
	c := &Crow{Crow: crowtest.NewWith(n.t, all, servers...), t: n.t, probes: make(chan probe.Request)}
	n.crows = append(n.crows, c)
	c.Online()
	return c
}

// Offline stops the Crow from listening and repeating. Its tools can still
// send; stop the relay to prevent that.
func (c *Crow) Offline() {
	if c.stop != nil {
		c.stop()
		c.stop = nil
	}
}

// Online undoes [Crow.Offline].
func (c *Crow) Online() {
	if c.stop == nil {
		c.stop = c.StartJob(probe.With(context.Background(), c.probes), "courier")
	}
}

// Advance moves every Crow's clock on. Half a minute brings a letter's first repeat.
func (n *Network) Advance(d time.Duration) {
	for _, c := range n.crows {
		c.Advance(d)
	}
}

// Settle returns when the Crows that are online have sent all that is due, and
// have received, handled and acknowledged all that the relay has for them.
func (n *Network) Settle() {
	n.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for before, after := int64(-1), int64(0); before != after; {
		before, after = after, 1
		for _, c := range n.crows {
			if c.stop == nil {
				continue
			}
			steps, err := probe.Ask(ctx, c.probes)
			if err != nil {
				n.t.Fatalf("the Crows did not come to rest: %v", err)
			}
			after += steps
		}
	}
}
