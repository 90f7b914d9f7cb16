package outside

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/crow-mcp/crow"
)

// The pause after a second failure in a row, which doubles up to the longest.
const (
	firstPause   = time.Second
	longestPause = time.Minute
)

// How long a server that prints junk as it starts has left to answer: for a
// caller, and for the owner, whose start may be the one that installs it.
const (
	junkInCall   = time.Second
	junkForOwner = 10 * time.Second
)

const startSetting = "CROW_OUTSIDE_START_TIMEOUT"

// limits are the times that one run is given.
type limits struct{ start, junk, call, idle time.Duration }

func (r *Registry) limits(e *entry, forOwner bool) (l limits, err error) {
	read := func(name string, fallback time.Duration) time.Duration {
		text := r.env.Getenv(name)
		if text == "" {
			return fallback
		}
		if _, notNumber := strconv.ParseFloat(text, 64); notNumber == nil {
			text += "s"
		}
		d, bad := time.ParseDuration(text)
		if bad != nil || d <= 0 {
			err = crow.Errorf(crow.Unavailable, "%s is %.60q, which is not a time such as 90s or 5m", name, r.env.Getenv(name))
		}
		return d
	}
	l.start = read(startSetting, time.Minute)
	l.call = read("CROW_OUTSIDE_CALL_TIMEOUT", 2*time.Minute)
	l.idle = read("CROW_OUTSIDE_IDLE_TIMEOUT", 10*time.Minute)
	switch {
	case e.pins.Banner || r.env.Getenv(startSetting) != "":
		l.junk = l.start
	case forOwner:
		l.junk = junkForOwner
	default:
		l.junk = junkInCall
	}
	return l, err
}

// use returns the run of a server, which it starts if there is none or if
// afresh is set. The caller releases it. It waits for nothing.
func (r *Registry) use(e *entry, afresh bool) (*run, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := context.Cause(r.life); err != nil {
		return nil, crow.Errorf(crow.Unavailable, "%s: %w", e.Name, err)
	}
	last, failures := r.runs[e.Name], 0
	switch {
	case last == nil:
	case last.Proof != e.Proof:
		last.end(errWithdrawn)
	case afresh:
		last.end(stopped{errors.New("the owner restarted it")})
	case last.spent.Load():
		last = nil // it ends once its calls have
	case last.life.Err() == nil:
		last.users++
		return last, nil
	default:
		failures = last.failuresSoFar()
		if wait := last.endedAt.Add(pause(failures)).Sub(r.env.Now()); failures > 1 && wait > 0 {
			return nil, crow.Errorf(crow.Unavailable, "%w; it keeps failing, and is not started again for %s",
				last.explain(context.Background(), context.Cause(last.life)), max(wait.Round(time.Second), time.Second))
		}
	}
	l, err := r.limits(e, afresh)
	if err != nil {
		return nil, err
	}
	n := r.newRun(e.row, l, failures)
	r.runs[e.Name] = n
	r.watchers.Go(func() { n.live(last) })
	return n, nil
}

// pause is the wait before a start that follows failures in a row. A single one is forgiven.
func pause(failures int) time.Duration {
	if failures < 2 {
		return 0
	}
	return min(firstPause<<min(failures-2, 16), longestPause)
}

// failuresSoFar counts the runs in a row that have failed, up to this one, which has ended.
func (n *run) failuresSoFar() int {
	switch {
	case !n.failed() || !n.launched.Load():
		return 0
	case n.served.Load():
		return 1
	}
	return n.failures + 1
}

func (n *run) release() {
	n.registry.mu.Lock()
	defer n.registry.mu.Unlock()
	n.users--
	n.lastUsed = time.Now()
}

// retire ends the run if nobody has used it for as long as idle, or it is spent.
func (n *run) retire(idle time.Duration) bool {
	n.registry.mu.Lock()
	defer n.registry.mu.Unlock()
	if n.users > 0 || time.Since(n.lastUsed) < idle && !n.spent.Load() {
		return false
	}
	n.end(stopped{errors.New("it was idle")})
	return true
}
