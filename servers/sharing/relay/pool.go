package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

const (
	idleTime    = time.Minute
	publishTime = 30 * time.Second
	queryTime   = 5 * time.Second
	// grace is how long the other relays are waited for, once one has an event.
	grace = 500 * time.Millisecond
)

// A Pool publishes and asks. It connects when needed, and hangs up when idle.
// It is safe for concurrent use.
type Pool struct {
	sign Signer

	mu    sync.Mutex
	links map[string]*link
}

// A link is a connection that is made once for all who need it.
type link struct {
	dial func() (*conn, error)
	idle *time.Timer
}

// NewPool returns a pool that uses sign where a relay insists on it.
func NewPool(sign Signer) *Pool { return &Pool{sign: sign, links: map[string]*link{}} }

// Publish gives an event to the relays, and succeeds if one takes it. Slow ones
// get it in the background. The error names what each relay did.
func (p *Pool) Publish(ctx context.Context, to []Address, event json.RawMessage) error {
	verdicts := p.everywhere(context.WithoutCancel(ctx), to, publishTime, func(ctx context.Context, c *conn) error {
		return c.publish(ctx, event)
	})
	var failures []error
	var enough <-chan time.Time
	for range to {
		select {
		case err := <-verdicts:
			if err != nil {
				failures = append(failures, err)
			} else if enough == nil {
				enough = time.After(grace)
			}
		case <-enough:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return unlessOneWorked(to, failures)
}

// Query returns up to f.Limit stored events from each relay that answers within
// five seconds. It fails if none does.
func (p *Pool) Query(ctx context.Context, to []Address, f Filter) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTime)
	defer cancel()
	found := make(chan json.RawMessage, 2*f.Limit*len(to)) // a relay may be asked twice
	verdicts := p.everywhere(ctx, to, queryTime, func(ctx context.Context, c *conn) error {
		left := f.Limit
		return c.query(ctx, f, func(event json.RawMessage) {
			if left--; left >= 0 {
				found <- event
			}
		})
	})
	var failures []error
	for range to {
		if err := <-verdicts; err != nil {
			failures = append(failures, err)
		}
	}
	events := make([]json.RawMessage, len(found))
	for i := range events {
		events[i] = <-found
	}
	return events, unlessOneWorked(to, failures)
}

func unlessOneWorked(to []Address, failures []error) error {
	switch {
	case len(to) == 0:
		return errors.New("there is no relay to use")
	case len(failures) < len(to):
		return nil
	}
	return errors.New(strings.ReplaceAll(errors.Join(failures...).Error(), "\n", "; "))
}

// everywhere runs f on each relay at once, and gives one verdict for each.
func (p *Pool) everywhere(ctx context.Context, to []Address, limit time.Duration, f func(context.Context, *conn) error) <-chan error {
	verdicts := make(chan error, len(to))
	for _, address := range to {
		go func() {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			err := p.use(ctx, address, f)
			if err != nil {
				err = fmt.Errorf("%s: %w", address.URL, err)
			}
			verdicts <- err
		}()
	}
	return verdicts
}

// use runs f, and once more if the connection turns out to be dead.
func (p *Pool) use(ctx context.Context, to Address, f func(context.Context, *conn) error) (err error) {
	for range 2 {
		l := p.link(to)
		var c *conn
		dialled := make(chan error, 1)
		go func() {
			var err error
			if c, err = l.dial(); err != nil {
				p.drop(to.URL, l)
			}
			dialled <- err
		}()
		select {
		case err := <-dialled:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			return fmt.Errorf("cannot connect in time: %w", ctx.Err())
		}
		if err = f(ctx, c); err == nil || c.life.Err() == nil {
			return err
		}
		p.drop(to.URL, l)
	}
	return err
}

func (p *Pool) link(to Address) *link {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := p.links[to.URL]
	if l == nil {
		l = &link{dial: sync.OnceValues(func() (*conn, error) { return dial(context.Background(), to, p.sign) })}
		l.idle = time.AfterFunc(idleTime, func() { p.drop(to.URL, l) })
		p.links[to.URL] = l
	}
	l.idle.Reset(idleTime)
	return l
}

func (p *Pool) drop(url string, l *link) {
	p.mu.Lock()
	if p.links[url] == l {
		delete(p.links, url)
	}
	l.idle.Stop()
	p.mu.Unlock()
	if c, err := l.dial(); err == nil {
		c.close()
	}
}
