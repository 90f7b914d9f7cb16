package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"sync/atomic"
	"time"

	json2 "github.com/go-json-experiment/json"
)

const (
	pageSize = 200
	pageTime = 5 * time.Minute
	maxPages = 500
)

// A Filter selects events. Times are in Unix seconds.
type Filter struct {
	Kinds   []int    `json:"kinds,omitempty"`
	Authors []string `json:"authors,omitempty"`
	To      []string `json:"#p,omitempty"`
	Since   int64    `json:"since,omitzero"`
	Until   int64    `json:"until,omitzero"`
	Limit   int      `json:"limit,omitzero"`
}

// A request is one subscription.
type request struct {
	id   string
	each func(event json.RawMessage)
	// stored hears that the stored events are over, and closed that all is.
	stored, closed chan error
}

func (r *request) hear(verb string, message []json.RawMessage) {
	switch {
	case verb == "EOSE":
		tell(r.stored, nil)
	case verb == "CLOSED":
		tell(r.stored, refusal(text(message, 2)))
		tell(r.closed, refusal(text(message, 2)))
	case len(message) > 2:
		r.each(message[2])
	}
}

func tell(listener chan<- error, err error) {
	select {
	case listener <- err:
	default:
	}
}

// subscribe returns once the stored events have been given to each, which then
// gets the new ones until unsubscribe. While each runs, nothing else is read.
func (c *conn) subscribe(ctx context.Context, f Filter, each func(json.RawMessage)) (r *request, err error) {
	filter, err := json2.Marshal(f)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, pageTime)
	defer cancel()
	err = c.insist(ctx, func() error {
		c.mu.Lock()
		c.serial++
		r = &request{id: strconv.Itoa(c.serial), each: each, stored: make(chan error, 1), closed: make(chan error, 1)}
		c.requests[r.id] = r
		c.mu.Unlock()
		c.write(fmt.Appendf(nil, `["REQ",%q,%s]`, r.id, filter))
		err := c.await(ctx, r.stored)
		if err != nil {
			c.unsubscribe(r)
		}
		return err
	})
	return r, err
}

func (c *conn) unsubscribe(r *request) {
	c.mu.Lock()
	delete(c.requests, r.id)
	c.mu.Unlock()
	c.write(fmt.Appendf(nil, `["CLOSE",%q]`, r.id))
}

// query gives each the stored events of one request.
func (c *conn) query(ctx context.Context, f Filter, each func(json.RawMessage)) error {
	r, err := c.subscribe(ctx, f, each)
	if err == nil {
		c.unsubscribe(r)
	}
	return err
}

// readAll gives each all stored events, some of them twice. A relay caps its
// answers without saying so, so only an empty page is the last.
func (c *conn) readAll(ctx context.Context, f Filter, each func(json.RawMessage)) error {
	f.Limit = pageSize
	for range maxPages {
		var oldest atomic.Int64
		oldest.Store(math.MaxInt64)
		err := c.query(ctx, f, func(event json.RawMessage) {
			var head struct {
				CreatedAt int64 `json:"created_at"`
			}
			if json2.Unmarshal(event, &head) == nil && head.CreatedAt >= f.Since {
				oldest.Store(min(oldest.Load(), head.CreatedAt))
				each(event)
			}
		})
		if err != nil || oldest.Load() == math.MaxInt64 {
			return err
		}
		// The next page overlaps, since relays differ on whether Until is included.
		if next := oldest.Load() + 1; f.Until == 0 || next < f.Until {
			f.Until = next
		} else if f.Until--; f.Until < f.Since {
			break
		}
	}
	return nil
}
