package courier

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	json2 "github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/relay"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// piecesAtOnce is how many pieces of a parcel may wait for a relay's word.
const piecesAtOnce = 8

// pauses come after each attempt. The last one repeats.
var pauses = [...]time.Duration{30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour, 4 * time.Hour, 12 * time.Hour}

// Send publishes a posted letter now, unless a relay has it already. It works
// in any process, but not inside a transaction. That no relay takes the letter
// is a status, not an error: the job goes on trying unless it is cancelled.
func (c *Courier) Send(ctx context.Context, id string) (Status, error) {
	err := c.attempt(ctx, id, func(o outgoing) bool { return o.State == Queued || o.State == Failed })
	if err != nil {
		return Status{}, err
	}
	return c.Status(ctx, c.env.DB, id)
}

// attempt sends a letter if it is needed, or waits for an attempt that is under way.
func (c *Courier) attempt(ctx context.Context, id string, needed func(outgoing) bool) error {
	for {
		ours := false
		_, err, _ := c.attempts.Do(id, func() (any, error) {
			ours = true
			defer c.steps.Add(1)
			o, claimed, err := c.claim(ctx, id, needed)
			if err != nil || !claimed {
				return nil, err
			}
			sent, failure := c.publishPieces(ctx, o)
			return nil, c.record(context.WithoutCancel(ctx), o, sent, failure)
		})
		if ours {
			return err
		}
	}
}

// claim schedules the next attempt before this one is made, so that other
// processes leave the letter alone, and a crash loses nothing.
func (c *Courier) claim(ctx context.Context, id string, needed func(outgoing) bool) (o outgoing, claimed bool, err error) {
	now := c.env.Stamp()
	err = c.env.DB.Write(ctx, func(tx crow.Tx) (err error) {
		o, err = c.update(ctx, tx, id, func(o *outgoing) {
			switch {
			case o.Due == 0 || !needed(*o):
			case now < o.Expires:
				claimed = true
				o.Tried, o.Due = now, min(now.Add(pauses[min(o.Attempts, len(pauses)-1)]), o.Expires)
				o.Attempts++
			case o.Form == bare && o.State == Relayed:
				o.finish(Relayed, "") // the relay may yet hand it over
			default:
				o.finish(Abandoned, "it was not acknowledged in time")
			}
		})
		return err
	})
	return o, claimed, err
}

// publishPieces sends the wanted pieces or, as a reminder, the last one. It
// stops at the first failure, and returns those that a relay took.
func (c *Courier) publishPieces(ctx context.Context, o outgoing) (sent []int, err error) {
	to, err := c.relaysTo(ctx, o.Self, o.Peer)
	if err != nil {
		return nil, err
	}
	numbers := o.wanted()
	reminder := len(numbers) == 0
	if reminder {
		numbers = []int{o.Pieces - 1}
	}
	var mu sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(piecesAtOnce)
	for _, n := range numbers {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			if err := c.publishPiece(ctx, to, o, n, reminder); err != nil || reminder {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			sent = append(sent, n)
			return nil
		})
	}
	err = group.Wait()
	return sent, err
}

func (c *Courier) publishPiece(ctx context.Context, to []relay.Address, o outgoing, n int, reminder bool) error {
	data, err := crow.One[[]byte](ctx, c.env.DB, `SELECT data FROM courier_contents WHERE letter = ? AND piece = ?`, o.ID, n)
	if err != nil {
		return err
	}
	switch o.Form {
	case wrapped:
		// A new wrap each time: a relay passes on no event that it has already.
		var rumor wire.Event
		if err = json2.Unmarshal(data, &rumor); err == nil {
			data, err = c.wrap(o.Self, rumor)
		}
	case parcel:
		p := piece{Letter: o.ID, Kind: o.Kind, Sent: int64(o.Sent), Number: n, Of: o.Pieces, Ask: reminder, Data: data}
		if !o.Awaited {
			p.Expires = int64(o.Expires)
		}
		data, err = c.envelope(party{o.Self, o.Peer, true}, kindPiece, p)
	}
	if err != nil {
		return err
	}
	return unreached(c.pool.Publish(ctx, to, data))
}

// envelope returns the signed event that carries a body to a party.
func (c *Courier) envelope(to party, kind string, body any) (json.RawMessage, error) {
	secret, err := c.secret(to.self)
	if err != nil {
		return nil, err
	}
	payload, err := json2.Marshal(body)
	if err != nil {
		return nil, err
	}
	text, err := wire.Envelope(kind, payload)
	if err != nil {
		return nil, err
	}
	if to.wrapped {
		return c.wrap(to.self, secret.Rumor(to.peer, text, c.env.Now()))
	}
	event, err := secret.Direct(to.peer, text, c.env.Now())
	if err != nil {
		return nil, err
	}
	return json2.Marshal(event)
}

func (c *Courier) wrap(self Self, rumor wire.Event) (json.RawMessage, error) {
	secret, err := c.secret(self)
	if err != nil {
		return nil, err
	}
	event, err := secret.Wrap(rumor, c.env.Now())
	if err != nil {
		return nil, err
	}
	return json2.Marshal(event)
}

// record notes how an attempt went, unless the letter was settled meanwhile.
func (c *Courier) record(ctx context.Context, tried outgoing, sent []int, failure error) error {
	slices.Sort(sent)
	return c.env.DB.Write(ctx, func(tx crow.Tx) error {
		_, err := c.update(ctx, tx, tried.ID, func(o *outgoing) {
			if o.Due == 0 {
				return
			}
			if len(sent) > 0 { // after progress, the pauses start over
				o.Wanted = listOf(slices.DeleteFunc(o.wanted(), func(n int) bool { _, found := slices.BinarySearch(sent, n); return found }))
				o.Attempts, o.Due = 1, min(c.env.Stamp().Add(pauses[0]), o.Expires)
			}
			switch {
			case failure == nil && o.Awaited:
				o.State, o.Reason = Relayed, ""
			case failure == nil:
				o.finish(Relayed, "")
			case o.State != Relayed:
				o.State, o.Reason = Failed, failure.Error()
			}
		})
		return err
	})
}
