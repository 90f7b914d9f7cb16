package relaytest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	json2 "github.com/go-json-experiment/json"
)

const (
	maxMessage = 64 << 10 // the least that common relays allow an event
	maxBacklog = 1 << 15
	challenge  = "prove it"
)

type client struct {
	ws      *websocket.Conn
	backlog chan []any
	filters map[string]filter
	proved  []string
}

type filter struct {
	Kinds   []int    `json:"kinds"`
	Authors []string `json:"authors"`
	To      []string `json:"#p"`
	Since   int64    `json:"since"`
	Until   *int64   `json:"until"`
	Limit   int      `json:"limit"`
}

func (f filter) matches(e Event) bool {
	return (f.Kinds == nil || slices.Contains(f.Kinds, e.Kind)) &&
		(f.Authors == nil || slices.Contains(f.Authors, e.PubKey)) &&
		(f.To == nil || slices.Contains(f.To, e.tag("p"))) &&
		e.CreatedAt >= f.Since && (f.Until == nil || e.CreatedAt <= *f.Until)
}

func (e Event) tag(name string) string {
	for _, tag := range e.Tags {
		if len(tag) > 1 && tag[0] == name {
			return tag[1]
		}
	}
	return ""
}

func (c *client) send(message ...any) {
	select {
	case c.backlog <- message:
	default:
		_ = c.ws.CloseNow()
	}
}

func (r *Relay) serve(w http.ResponseWriter, req *http.Request) {
	c := r.accept(w, req)
	if c == nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer func() { _ = c.ws.CloseNow() }()
	go func() {
		for {
			select {
			case message := <-c.backlog:
				_ = wsjson.Write(ctx, c.ws, message) // reading fails too
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		var message []json.RawMessage
		err := wsjson.Read(ctx, c.ws, &message)
		r.mu.Lock()
		if err != nil || len(message) < 2 {
			delete(r.clients, c)
			r.mu.Unlock()
			return
		}
		r.answer(c, message)
		r.mu.Unlock()
	}
}

func (r *Relay) accept(w http.ResponseWriter, req *http.Request) *client {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.dials++
	if r.stopped {
		http.Error(w, "stopped", http.StatusServiceUnavailable)
		return nil
	}
	ws, err := websocket.Accept(w, req, nil)
	if err != nil {
		return nil
	}
	ws.SetReadLimit(maxMessage)
	c := &client{ws: ws, backlog: make(chan []any, maxBacklog), filters: map[string]filter{}}
	r.clients[c] = true
	return c
}

func (r *Relay) answer(c *client, message []json.RawMessage) {
	switch string(message[0]) {
	case `"EVENT"`:
		r.publish(c, decode[Event](message[1]))
	case `"AUTH"`:
		e := decode[Event](message[1])
		good := e.Kind == 22242 && e.tag("challenge") == challenge && e.tag("relay") == r.URL
		if good {
			c.proved = append(c.proved, e.PubKey)
		}
		c.send("OK", e.ID, good, "")
	case `"REQ"`:
		r.subscribe(c, decode[string](message[1]), decode[filter](message[len(message)-1]))
	case `"CLOSE"`:
		delete(c.filters, decode[string](message[1]))
	}
}

func decode[T any](data json.RawMessage) (value T) {
	_ = json2.Unmarshal(data, &value) // what is malformed counts as empty
	return value
}

func (r *Relay) publish(c *client, e Event) {
	if r.rules.Refuse != nil {
		if reason := r.rules.Refuse(e); reason != "" {
			c.send("OK", e.ID, false, reason)
			return
		}
	}
	if slices.ContainsFunc(r.events, func(old Event) bool { return old.ID == e.ID }) {
		c.send("OK", e.ID, true, "duplicate: already have this event")
		return
	}
	if r.rules.Drop == nil || !r.rules.Drop(e) {
		r.store(e)
	}
	c.send("OK", e.ID, true, "")
}

func (r *Relay) store(e Event) {
	r.events = append(r.events, e)
	for c := range r.clients {
		for id, f := range c.filters {
			if f.matches(e) {
				r.hand(c, id, e)
			}
		}
	}
}

func (r *Relay) hand(c *client, subscription string, e Event) {
	if r.rules.NeedAuth && !slices.Contains(c.proved, e.tag("p")) {
		return
	}
	c.send("EVENT", subscription, e)
	if r.rules.Repeat {
		c.send("EVENT", subscription, e)
	}
}

func (r *Relay) subscribe(c *client, id string, f filter) {
	if r.rules.NeedAuth && c.proved == nil {
		c.send("AUTH", challenge)
	}
	if r.rules.NeedAuth && !r.rules.Silent && slices.ContainsFunc(f.To, func(key string) bool { return !slices.Contains(c.proved, key) }) {
		c.send("CLOSED", id, "auth-required: events are for their recipients only")
		return
	}
	found := slices.DeleteFunc(slices.Clone(r.events), func(e Event) bool { return !f.matches(e) })
	slices.SortStableFunc(found, func(a, b Event) int { return cmp.Compare(b.CreatedAt, a.CreatedAt) })
	found = found[:min(len(found), cmp.Or(f.Limit, len(found)), cmp.Or(r.rules.MaxResults, len(found)))]
	if r.rules.OldestFirst {
		slices.Reverse(found)
	}
	for _, e := range found {
		r.hand(c, id, e)
	}
	c.send("EOSE", id)
	c.filters[id] = f
}
