// Package relaytest runs a Nostr relay on loopback, inside a test. It checks no
// signature, and can be told to misbehave.
package relaytest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Rules say how a [Relay] behaves. The zero value is a perfect relay.
type Rules struct {
	// Repeat sends every event twice.
	Repeat bool
	// OldestFirst reverses the order in which stored events are sent.
	OldestFirst bool
	// Drop says which events to accept and then lose.
	Drop func(Event) bool
	// Refuse returns why an event is turned down, or "" to accept it.
	Refuse func(Event) string
	// MaxResults caps the stored events sent for one request.
	MaxResults int
	// NeedAuth serves events only to their recipient, after NIP-42 AUTH.
	NeedAuth bool
	// Silent, with NeedAuth, holds events back instead of refusing the request.
	Silent bool
}

// An Event is one that a [Relay] holds.
type Event struct {
	ID        string     `json:"id"`
	PubKey    string     `json:"pubkey"`
	CreatedAt int64      `json:"created_at"`
	Kind      int        `json:"kind"`
	Tags      [][]string `json:"tags"`
	Content   string     `json:"content"`
	Sig       string     `json:"sig"`
}

// A Relay keeps events in memory.
type Relay struct {
	// URL starts with ws://.
	URL string

	mu      sync.Mutex
	rules   Rules
	stopped bool
	events  []Event
	clients map[*client]bool
	dials   int
}

// New starts a relay, and ends it with the test.
func New(t testing.TB) *Relay {
	r := &Relay{clients: map[*client]bool{}}
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	r.URL = "ws" + strings.TrimPrefix(server.URL, "http")
	t.Cleanup(func() { r.Stop(); server.Close() })
	return r
}

// Set changes the rules.
func (r *Relay) Set(rules Rules) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rules = rules
}

// Stop ends all connections, and turns new ones away until [Relay.Start].
func (r *Relay) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	for c := range r.clients {
		_ = c.ws.CloseNow()
	}
	clear(r.clients)
}

// Start undoes [Relay.Stop]. The events are still there.
func (r *Relay) Start() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = false
}

// Clear loses every stored event, and returns them.
func (r *Relay) Clear() (events []Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	events, r.events = r.events, nil
	return events
}

// Events returns the stored events, in the order of their arrival.
func (r *Relay) Events() []Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

// Dials counts the connections that were ever attempted.
func (r *Relay) Dials() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dials
}

// Inject takes a value whose JSON is an event, stores it and sends it to
// subscribers, even if the relay has it already.
func (r *Relay) Inject(event any) {
	var e Event
	data, err := json.Marshal(event)
	if err != nil || json.Unmarshal(data, &e) != nil {
		panic("relaytest: Inject was given no event")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.store(e)
}
