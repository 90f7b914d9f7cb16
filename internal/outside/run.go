package outside

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/child"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside/link"
)

const (
	// tick is how often a run checks that it is still approved and in use.
	tick = 400 * time.Millisecond
	// grace is the time that a process gets for each step of an orderly exit.
	grace = 300 * time.Millisecond
	// logEvery is how often the log of a running server is stored.
	logEvery = 5 * time.Second
	// pingPatience is how long a server that let a call time out has to show that it is alive.
	pingPatience = 5 * time.Second
)

// stopped is a reason for a run to end that is not its server's fault.
type stopped struct{ error }

var errWithdrawn error = stopped{errors.New("it was stopped, because its approval has ended")}

// A run is one life of a server in this process, under one approval.
type run struct {
	row
	registry *Registry
	limits   limits
	log      *logbook
	// failures counts the failed runs just before this one.
	failures int

	life    context.Context
	cancel  context.CancelCauseFunc
	ending  sync.Once
	endedAt time.Time     // set before life ends
	ready   chan struct{} // closed once session can be used
	ended   chan struct{} // closed once the end is recorded
	gone    chan struct{} // closed once the process has gone too
	session *link.Session
	process *child.Process // nil for a URL
	running *flock.Flock   // nil but for an add-on
	// banner says that it printed something before its first answer.
	banner bool

	launched, served atomic.Bool
	// spent is set on an HTTP session that takes no new calls. Those under way
	// are left to finish, since they may have run and cannot be sent again.
	spent atomic.Bool
	// stale is set while the server's list of tools has yet to be read, and listing holds a token while it is.
	stale   atomic.Bool
	listing chan struct{}

	// Guarded by the registry's mutex.
	users    int
	lastUsed time.Time
}

func (r *Registry) newRun(w row, l limits, failures int) *run {
	n := &run{
		row: w, registry: r, limits: l, log: &logbook{mask: r.masker(w.Registration)}, failures: failures, users: 1,
		ready: make(chan struct{}), ended: make(chan struct{}), gone: make(chan struct{}), listing: make(chan struct{}, 1),
	}
	n.life, n.cancel = context.WithCancelCause(r.life)
	return n
}

// end ends the run, for the first cause that is given.
func (n *run) end(cause error) {
	n.ending.Do(func() {
		n.endedAt = n.registry.env.Now()
		n.cancel(cause)
	})
}

// failed reports whether a run that has ended did so by a fault.
func (n *run) failed() bool {
	_, onPurpose := errors.AsType[stopped](context.Cause(n.life))
	return !onPurpose
}

// live starts the server once the run before has gone, and stops it in the end.
func (n *run) live(before *run) {
	defer close(n.gone)
	if before != nil {
		<-before.gone
	}
	stamp := n.stamp()
	n.registry.watchers.Go(func() { n.watch(stamp) })
	if err := n.start(); err != nil {
		n.end(err)
	} else {
		n.registry.record(n.row, outcome{log: n.log.news()})
		close(n.ready)
		n.serve()
	}
	cause := context.Cause(n.life)
	if n.session != nil {
		n.session.Fail(cause)
	}
	if n.failed() {
		n.registry.record(n.row, outcome{failure: clean(n.log.mask, cause.Error()), lapsed: errors.Is(cause, launch.ErrNotApproved), log: n.log.news()})
	}
	close(n.ended)
	if n.session != nil {
		n.session.Close()
	}
	if n.process != nil {
		n.process.Stop(grace)
	}
	if n.running != nil {
		_ = n.running.Close()
	}
	n.saveLog()
}

func (n *run) serve() {
	logs := time.NewTicker(logEvery)
	defer logs.Stop()
	for {
		select {
		case <-logs.C:
			n.saveLog()
		case <-n.session.Done():
			n.end(n.session.Err())
			return
		case <-n.life.Done():
			return
		}
	}
}

func (n *run) saveLog() {
	if text := n.log.news(); text != "" {
		n.registry.env.DB.Later(func(ctx context.Context, tx crow.Tx) error {
			_, err := tx.Exec(ctx, "UPDATE outside_servers SET log = ? WHERE name = ?", text, n.Name)
			return err
		})
	}
}

func (n *run) stamp() string { return n.registry.Gate.Stamp(n.Name, n.Connection, n.Proof) }

// lapse returns why the approval no longer holds, if a pinned file has changed since stamp, which it updates.
func (n *run) lapse(stamp *string) error {
	now := n.stamp()
	if now == *stamp {
		return nil
	}
	*stamp = now
	if _, err := n.registry.gateOf(n.Name, nil).Recheck(n.Name, n.Connection, n.Proof); errors.Is(err, launch.ErrNotApproved) {
		return err
	}
	return nil
}

// watch ends the run when its approval has ended, in any process, when a pinned
// file changes, or when it is idle.
func (n *run) watch(stamp string) {
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for {
		select {
		case <-n.life.Done():
			return
		case <-ticks.C:
		}
		now, err := readRow(n.life, n.registry.env.DB, n.Name)
		if crow.KindOf(err) == crow.NotFound || err == nil && (now.Proof != n.Proof || !n.registry.approved(now)) {
			n.end(errWithdrawn)
		} else if err := n.lapse(&stamp); err != nil {
			n.end(err)
		} else if !n.retire(n.limits.idle) && n.stale.Load() && len(n.listing) == 0 {
			n.registry.watchers.Go(func() { _ = n.await(n.life) }) // a failure ends the run
		}
	}
}

// await returns once the server has started and its latest tools are stored.
func (n *run) await(ctx context.Context) error {
	select {
	case <-n.ready:
	case <-n.ended:
		return context.Cause(n.life)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case n.listing <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if !n.stale.Swap(false) {
		<-n.listing
		return n.usable()
	}
	go func() { // others wait for it too, so it does not end with ctx
		defer func() { <-n.listing }()
		limited, stop := n.limited()
		defer stop()
		if err := n.list(limited); errors.Is(err, link.ErrStale) {
			n.spent.Store(true)
		} else if err != nil {
			n.end(err)
		}
	}()
	select {
	case n.listing <- struct{}{}:
		<-n.listing
		return n.usable()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (n *run) usable() error {
	if n.spent.Load() {
		return link.ErrStale
	}
	return context.Cause(n.life)
}

func (n *run) limited() (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(n.life, n.limits.start, fmt.Errorf("it did not answer within %s", n.limits.start))
}

// probe ends the run if the server has hung as a whole, and not just in one call.
func (n *run) probe() {
	if !n.session.Answers(pingPatience) {
		n.end(errors.New("it stopped answering"))
	}
}
