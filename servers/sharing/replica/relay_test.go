package replica_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

// A remote is a machine with a real courier.
type remote struct {
	*couriertest.Crow
	mail *courier.Courier
}

func newRemote(net *couriertest.Network) (r remote) {
	r.Crow = net.Crow(memory.New, func(env *crow.Env) crow.Server {
		r.mail = courier.New(env)
		r.mail.Handle(replica.Handlers(env, r.mail)...)
		return server(env, r.mail, append(replica.Jobs(env, r.mail), r.mail.Job())...)
	})
	return r
}

func (r remote) follow(t testing.TB, other remote) {
	key, err := other.mail.Key(courier.Machine)
	check(t, err)
	check(t, r.mail.Start(r.Context()))
	check(t, r.Env.DB.Write(r.Context(), func(tx crow.Tx) error { return replica.Start(r.Context(), tx, key) }))
}

// fill adds memories of about 200 characters, in words that compress no better than prose.
func (r remote) fill(t testing.TB, count int) {
	random := rand.New(rand.NewPCG(1, 2))
	check(t, r.Env.DB.Write(r.Context(), func(tx crow.Tx) error {
		for range count {
			var text strings.Builder
			for range 28 {
				fmt.Fprintf(&text, "w%x ", 7919*random.IntN(1+random.IntN(20000)))
			}
			if _, err := memory.Memories(r.Env).Insert(r.Context(), tx, crow.Record{"content": text.String(), "tags": "one, two"}); err != nil {
				return err
			}
		}
		return nil
	}))
	r.Settle()
}

func (r remote) count(ctx context.Context, t testing.TB) int {
	count, err := crow.One[int](ctx, r.Env.DB, "SELECT count(*) FROM memories")
	check(t, err)
	return count
}

func TestThroughARelayToAMachineThatWasOffline(t *testing.T) {
	net := couriertest.New(t)
	net.Relay.Set(relaytest.Rules{Repeat: true})
	a, b := newRemote(net), newRemote(net)
	a.fill(t, 600)
	a.follow(t, b)
	b.follow(t, a)
	b.Offline()
	a.RunJobs()
	net.Settle()
	a.Offline()
	b.Online()
	net.Settle()
	b.RunJobs()
	if got := b.count(t.Context(), t); got != 600 {
		t.Errorf("%d memories arrived", got)
	}
}

func TestAnErasureReachesTheLettersThatWait(t *testing.T) {
	net := couriertest.New(t)
	a, b := newRemote(net), newRemote(net)
	a.follow(t, b)
	b.follow(t, a)
	b.Offline()
	net.Relay.Set(relaytest.Rules{Drop: func(relaytest.Event) bool { return true }})
	a.Call("store_memory", args{"content": "zqsecret"})
	a.Call("store_memory", args{"content": "Posted with it"})
	a.RunJobs()
	net.Settle()
	a.Confirm("delete_memory", args{"id": 1, "permanent": true})
	if kept, err := crow.One[int](t.Context(), a.Env.DB, "SELECT count(*) FROM courier_contents"); err != nil || kept > 0 {
		t.Errorf("the outbox keeps %d pieces (%v)", kept, err)
	}
	wantNoTrace(t, a.Env, "zqsecret")

	net.Relay.Set(relaytest.Rules{})
	b.Online()
	a.Advance(time.Second)
	a.RunJobs()
	net.Settle()
	b.Want(b.Call("list_memories", nil), "1 memor", "Posted with it")
}

// BenchmarkFirstSync times both machines and the relay, from pairing until the last memory is stored.
func BenchmarkFirstSync(b *testing.B) {
	for _, count := range []int{1000, 10000, 100000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				net := couriertest.New(b)
				from, to := newRemote(net), newRemote(net)
				from.fill(b, count)
				b.StartTimer()
				to.follow(b, from)
				from.follow(b, to)
				to.RunJobs()
				from.RunJobs()
				for to.count(b.Context(), b) < count {
					time.Sleep(20 * time.Millisecond)
				}
			}
		})
	}
}
