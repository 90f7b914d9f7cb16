package stdio

import (
	"context"
	"sync"
	"time"
)

// shortWait is the longest that a call waits for a write that it may pass.
const shortWait = time.Second

type connKey struct{}

// An order keeps a connection's tool calls in line. One call at a time is at
// the front, until it ends or calls [Turn].
type order struct {
	mu        sync.Mutex
	front     *request
	waiting   []*request
	lastWrite chan struct{}            // closed when every write so far has ended or may be passed
	lastTo    map[string]chan struct{} // closed when every write so far to a server has ended
}

// A Write is a tool call that may change something.
type Write struct {
	Server string
	// Reaches means that it may have to wait for something outside Crow.
	Reaches bool
}

// Turn tells the connection behind ctx what a tool call writes, which for a read
// is nil, and waits until the call may run. A write runs after all earlier writes
// have ended, except that one that Reaches holds up other servers for only a
// second. A read waits for earlier writes a second at most, and holds up nothing.
//
// A tool handler calls Turn at most once, before it acts, and then done when it
// has finished. If it does not, later tool calls wait until it returns. The
// only error is that of ctx. On another transport, Turn returns at once.
func Turn(ctx context.Context, write *Write) (done func(), err error) {
	c, ok := ctx.Value(connKey{}).(*conn)
	if !ok {
		return func() {}, nil
	}
	call, earlier, done := c.order.enter(write)
	if next := c.order.leave(call); next != nil {
		go c.work(next)
	}
	for _, ended := range earlier {
		if err := await(ctx, ended, write != nil); err != nil {
			go func(done func()) { // later writes must still wait for these
				awaitAll(earlier[:]...)
				done()
			}(done)
			return nil, err
		}
	}
	return done, nil
}

// enter returns the call at the front, what it must wait for, and what ends it.
func (o *order) enter(write *Write) (call *request, earlier [2]chan struct{}, done func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	before := o.lastWrite
	if write == nil {
		return o.front, [2]chan struct{}{before}, func() {}
	}
	if o.lastTo == nil {
		o.lastTo = map[string]chan struct{}{}
	}
	earlier = [2]chan struct{}{before, o.lastTo[write.Server]}
	ended := make(chan struct{})
	o.lastWrite, o.lastTo[write.Server] = ended, ended
	if write.Reaches {
		passable := make(chan struct{})
		o.lastWrite = passable
		go func() {
			defer close(passable)
			awaitAll(before)
			_ = await(context.Background(), ended, false)
		}()
	}
	return o.front, earlier, func() { close(ended) }
}

func awaitAll(writes ...chan struct{}) {
	for _, ended := range writes {
		_ = await(context.Background(), ended, true)
	}
}

// await waits for earlier writes to end: without limit if patient, and
// otherwise for shortWait.
func await(ctx context.Context, earlier <-chan struct{}, patient bool) error {
	if earlier == nil {
		return nil
	}
	select {
	case <-earlier:
		return nil
	default:
	}
	var limit <-chan time.Time
	if !patient {
		limit = time.After(shortWait)
	}
	select {
	case <-earlier:
	case <-limit:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// join puts a call in line, and reports whether it is at the front.
func (o *order) join(call *request) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.front != nil {
		o.waiting = append(o.waiting, call)
		return false
	}
	o.front = call
	return true
}

// leave takes call from the front, if it is still there, and returns the call
// that takes its place, if any.
func (o *order) leave(call *request) *request {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.front != call {
		return nil
	}
	o.front = nil
	if len(o.waiting) > 0 {
		o.front, o.waiting[0], o.waiting = o.waiting[0], nil, o.waiting[1:]
	}
	return o.front
}

// work answers the call at the front, and those that follow it there.
func (c *conn) work(call *request) {
	for ; call != nil; call = c.order.leave(call) {
		c.callTool(call)
	}
}
