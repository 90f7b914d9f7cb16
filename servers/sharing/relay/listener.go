package relay

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"time"
)

const (
	firstBackOff = 250 * time.Millisecond
	lastBackOff  = 2 * time.Minute
	signInTime   = 2 * time.Second
)

// An Interest says what a [Listener] listens for. Its functions are not called
// once [Listener.Stop] has returned.
type Interest struct {
	// Filter is asked on each connection.
	Filter func() Filter
	// Sign answers a relay's challenge.
	Sign Signer
	// Event gets the stored events and then the new ones, perhaps more than once.
	Event func(event json.RawMessage)
	// CaughtUp is called each time that all stored events have been read.
	CaughtUp func()
	// Lost hears why a connection failed or ended.
	Lost func(err error)
}

// A Listener stays subscribed to one relay. It reconnects with growing pauses.
type Listener struct {
	to       Address
	interest Interest
	cancel   context.CancelFunc
	done     chan struct{}
	flushes  chan chan struct{}
}

// Listen starts a listener.
func Listen(ctx context.Context, to Address, interest Interest) *Listener {
	l := &Listener{to: to, interest: interest, done: make(chan struct{}), flushes: make(chan chan struct{})}
	ctx, l.cancel = context.WithCancel(ctx)
	go l.run(ctx)
	return l
}

// Stop ends the listener, and waits for that.
func (l *Listener) Stop() {
	l.cancel()
	<-l.done
}

// Flush returns when all that the relay has sent so far has been handled. A
// listener without a connection first makes one attempt to get one.
func (l *Listener) Flush() {
	flushed := make(chan struct{})
	select {
	case l.flushes <- flushed:
		<-flushed
	case <-l.done:
	}
}

func (l *Listener) run(ctx context.Context) {
	defer close(l.done)
	var flushed chan struct{}
	for wait := firstBackOff; ctx.Err() == nil; wait = min(2*wait, lastBackOff) {
		began := time.Now()
		err := l.session(ctx, &flushed)
		if ctx.Err() == nil {
			l.interest.Lost(err)
		}
		release(&flushed)
		if time.Since(began) > lastBackOff {
			wait = firstBackOff
		}
		select {
		case <-time.After(wait/2 + rand.N(wait/2)):
		case flushed = <-l.flushes:
		case <-ctx.Done():
		}
	}
	release(&flushed)
}

func release(flushed *chan struct{}) {
	if *flushed != nil {
		close(*flushed)
		*flushed = nil
	}
}

// session listens for the life of one connection, and returns why that ended.
func (l *Listener) session(ctx context.Context, flushed *chan struct{}) error {
	c, err := dial(ctx, l.to, l.interest.Sign)
	if err != nil {
		return err
	}
	defer c.close()
	// The new events are asked for first, so that none falls between the two.
	filter := l.interest.Filter()
	filter.Limit = 1
	live, err := c.subscribe(ctx, filter, l.interest.Event)
	if err != nil {
		return err
	}
	challenged := c.challenged
	catchUp := func() error {
		select {
		case <-challenged:
			// Some relays hold messages back from those who have not signed in, and do not say so.
			// Some give no verdict, and others serve anyway: so a failure is not the end.
			challenged = nil
			brief, cancel := context.WithTimeout(ctx, signInTime)
			defer cancel()
			_ = c.signIn(brief)
		default:
		}
		return c.readAll(ctx, filter, l.interest.Event)
	}
	if err := catchUp(); err != nil {
		return err
	}
	l.interest.CaughtUp()
	for {
		release(flushed)
		select {
		case <-challenged:
			if err := catchUp(); err != nil {
				return err
			}
		case *flushed = <-l.flushes:
			// The answer to a request for nothing comes after all that was sent before.
			if err := c.query(ctx, Filter{Kinds: filter.Kinds, To: filter.To, Until: 1}, l.interest.Event); err != nil {
				return err
			}
		case err := <-live.closed:
			return err
		case <-c.life.Done():
			return context.Cause(c.life)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
