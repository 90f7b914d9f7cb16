package instances

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// maxServing is the most calls of other instances that are in hand at once.
const maxServing = 64

// served names a peer's call.
type served struct{ peer, call, taker string }

// serve answers a peer's call. Until its go-ahead comes, the call exists only in
// this process's memory, so no restart can run it.
func (f *Fleet) serve(ctx context.Context, l courier.Letter) {
	answer, answered := f.answer(ctx, l)
	if !answered {
		return
	}
	err := f.tell(ctx, l.Peer, kindReply, reply{Call: l.ID, Answer: &answer})
	if crow.KindOf(err) == crow.Invalid { // too large for a letter
		answer = crow.Answer{Text: "The action ran, but its answer cannot be sent: " + err.Error(), Failure: crow.Unavailable}
		err = f.tell(ctx, l.Peer, kindReply, reply{Call: l.ID, Answer: &answer})
	}
	if err != nil {
		f.env.Log.Warn("an instance's call could not be answered", "error", err)
	}
}

func (f *Fleet) answer(ctx context.Context, l courier.Letter) (_ crow.Answer, answered bool) {
	call := served{l.Peer, l.ID, rand.Text()}
	released := f.hold(call)
	if released == nil {
		return crow.Answer{Text: "This instance has too many calls in hand. Nothing was run: try again.", Failure: crow.Unavailable}, true
	}
	defer f.drop(call)
	// The wall clock counts the time that a laptop slept, which the timer does not.
	wall, timer := time.Now().Round(0), time.After(f.patience)
	if f.tell(ctx, l.Peer, kindReply, reply{Call: l.ID, Taker: call.taker}) != nil {
		return crow.Answer{}, false
	}
	select {
	case <-ctx.Done():
		return crow.Answer{}, false
	case <-timer:
		return crow.Answer{}, false
	case <-released:
	}
	if time.Since(wall) > f.patience {
		return crow.Answer{Text: "The go-ahead for the call came too late. Nothing was run: try again.", Failure: crow.Unavailable}, true
	}
	running, stop := context.WithTimeout(ctx, maxRun)
	var signs sync.WaitGroup
	defer signs.Wait()
	defer stop()
	signs.Go(func() { f.signLife(running, l) })
	return f.run(running, l), true
}

// run makes the call with what the owner allows the peer at this moment.
func (f *Fleet) run(ctx context.Context, l courier.Letter) crow.Answer {
	r, err := readRoll(ctx, f.env.DB)
	if err != nil {
		return crow.Answer{Text: "This instance cannot read its database. Nothing was run.", Failure: crow.Unavailable}
	}
	in := r.byKey(l.Peer)
	t := termsFor(r.self(), in)
	switch {
	case t.Paused:
		return crow.Answer{Text: "This instance has paused your calls.", Failure: crow.Denied}
	case in.State != paired || len(t.Only) == 0:
		return crow.Answer{Text: "This instance exposes nothing to you. Only the owner can change that, on that machine, with crow instance expose.", Failure: crow.Denied}
	}
	caller := crow.Caller{Name: in.Name, Via: crow.ViaInstance, Only: t.Only, ReadOnly: t.ReadOnly}
	return f.env.Actions.Serve(crow.WithCaller(ctx, caller), l.Body)
}

func (f *Fleet) signLife(ctx context.Context, l courier.Letter) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(f.patience / 2):
			_ = f.tell(ctx, l.Peer, kindReply, reply{Call: l.ID}) // the next may get through
		}
	}
}

// hold returns where a call's go-ahead will come, or nil if there is no room for it.
func (f *Fleet) hold(call served) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.serving) >= maxServing {
		return nil
	}
	f.serving[call] = make(chan struct{}, 1)
	return f.serving[call]
}

func (f *Fleet) drop(call served) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.serving, call)
}

func (f *Fleet) goAhead(_ context.Context, l courier.Letter) {
	to, _ := decode[reply](l) // one that cannot be read names no call
	f.mu.Lock()
	defer f.mu.Unlock()
	select {
	case f.serving[served{l.Peer, to.Call, to.Taker}] <- struct{}{}:
	default: // the call is over, or has its go-ahead
	}
}
