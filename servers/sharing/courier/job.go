package courier

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/internal/probe"
)

const (
	// lookEvery is how soon the job notices what another process did.
	lookEvery     = 500 * time.Millisecond
	tidyEvery     = time.Hour
	lettersAtOnce = 8
)

// A shift is one run of the job: it listens, and sends what is due.
type shift struct {
	*Courier
	ctx       context.Context // ends with the shift
	listeners map[station]*listener
	arrivals  arrivals
	replies   replies
	tidied    crow.Time

	sending sync.Map // the IDs of the letters under way
	busy    atomic.Int64
	workers sync.WaitGroup
}

// Job listens to the relays and repeats what is unacknowledged. Until sharing
// has started, a run returns at once; from then on it lasts as long as its context.
func (c *Courier) Job() crow.Job {
	return crow.Job{Name: "courier", Every: time.Second, Run: func(ctx context.Context) error {
		if started, err := c.Started(ctx); err != nil || !started || c.Disabled() {
			select {
			case answer := <-probe.Requests(ctx):
				answer <- c.steps.Load()
			default:
			}
			return err
		}
		ctx, cancel := context.WithCancel(ctx)
		s := &shift{Courier: c, ctx: ctx, listeners: map[station]*listener{}}
		defer s.end()
		defer cancel()
		return s.run()
	}}
}

func (s *shift) run() error {
	tick := time.NewTicker(lookEvery)
	defer tick.Stop()
	for err := s.look(); ; {
		if err != nil {
			return err
		}
		select {
		case <-s.ctx.Done():
			return nil
		case <-tick.C:
			err = s.look()
		case <-s.woken:
			// Whoever woke the job may not have committed yet: wait for a turn to write.
			if err = s.env.DB.Write(s.ctx, func(crow.Tx) error { return nil }); err == nil {
				err = s.look()
			}
		case answer := <-probe.Requests(s.ctx):
			err = s.rest()
			answer <- s.steps.Load()
		}
	}
}

func (s *shift) end() {
	for _, l := range s.listeners {
		l.Stop()
	}
	s.workers.Wait()
}

// look starts whatever there is to do.
func (s *shift) look() error {
	if s.Disabled() {
		return nil
	}
	if err := s.tuneIn(); err != nil {
		return err
	}
	now := s.env.Stamp()
	if now >= s.tidied.Add(tidyEvery) {
		if err := s.tidy(now); err != nil {
			return err
		}
		s.tidied = now
	}
	s.reply()
	return s.sendDue(now)
}

func (s *shift) sendDue(now crow.Time) error {
	due, err := crow.All[string](s.ctx, s.env.DB, `SELECT id FROM courier_outbox WHERE due_at <= ? ORDER BY due_at, rowid LIMIT ?`, now, 2*lettersAtOnce)
	room := lettersAtOnce
	for range s.sending.Range {
		room--
	}
	for _, id := range due {
		if room <= 0 {
			break
		}
		if _, already := s.sending.LoadOrStore(id, true); already {
			continue
		}
		room--
		s.work("send a letter", func() error {
			defer s.sending.Delete(id)
			err := s.attempt(s.ctx, id, func(o outgoing) bool { return o.Due <= now })
			if crow.KindOf(err) == crow.NotFound { // cancelled meanwhile
				return nil
			}
			return err
		})
	}
	return err
}

// work runs f in the background, and then has the job look for more.
func (s *shift) work(what string, f func() error) {
	s.busy.Add(1)
	s.workers.Go(func() {
		defer s.busy.Add(-1)
		defer s.steps.Add(1)
		if s.try(what, f) {
			s.wake()
		}
	})
}

// try runs f, which may be a handler's code, and logs its failure or panic.
func (s *shift) try(what string, f func() error) (ok bool) {
	var err error
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
		if err != nil && s.ctx.Err() == nil {
			s.env.Log.Warn("sharing could not "+what, "error", err)
		}
	}()
	err = f()
	return err == nil
}

// rest returns when what the relays have sent is handled, and what that set off is done.
func (s *shift) rest() error {
	if err := s.look(); err != nil {
		return err
	}
	for _, l := range s.listeners {
		l.Flush()
	}
	s.replies.hurry()
	for {
		idle := s.busy.Load() == 0
		steps := s.steps.Load()
		if err := s.look(); err != nil || idle && s.busy.Load() == 0 && steps == s.steps.Load() {
			return err
		}
		time.Sleep(time.Millisecond)
	}
}
