package courier_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
)

// An office is a Crow with a courier, which files each letter in a table.
type office struct {
	*couriertest.Crow
	post *courier.Courier
	t    testing.TB
	key  string
	// shut admits nobody until a "hello" arrives. broken fails to receive.
	shut, broken atomic.Bool
	followed     chan string
}

type filed struct {
	ID   string    `json:"id"`
	Peer string    `json:"peer"`
	Kind string    `json:"kind"`
	Body []byte    `json:"body"`
	Sent crow.Time `json:"sent"`
}

func open(t testing.TB, net *couriertest.Network, settings map[string]string) *office {
	o := &office{t: t, followed: make(chan string, 1)}
	migration, err := os.ReadFile("../migrations/001_courier.sql")
	o.must(err)
	o.Crow = net.CrowWith(settings, func(env *crow.Env) crow.Server {
		o.post = courier.New(env)
		for _, kind := range []string{"", "hello", "box", "reaction"} {
			for _, self := range []courier.Self{courier.Person, courier.Machine} {
				o.post.Handle(courier.Handler{
					Self: self, Kind: kind, Strangers: kind == "" || kind == "hello", Receive: o.receive, After: o.after,
					Admit: func(context.Context, crow.Querier, string) (bool, error) { return !o.shut.Load(), nil },
				})
			}
		}
		return crow.Server{Name: "office", Summary: "Files letters.", Jobs: []crow.Job{o.post.Job()}, Files: fstest.MapFS{
			"migrations/1.sql": {Data: migration},
			"migrations/2.sql": {Data: []byte(`CREATE TABLE filed (id, peer, kind, body, sent)`)},
		}}
	})
	o.key, err = o.post.Key(courier.Person)
	o.must(err)
	return o
}

// pair returns two offices that listen.
func pair(t testing.TB) (net *couriertest.Network, ann, bob *office) {
	net = couriertest.New(t)
	ann, bob = open(t, net, nil), open(t, net, nil)
	ann.must(ann.post.Start(t.Context()))
	bob.must(bob.post.Start(t.Context()))
	net.Settle()
	return net, ann, bob
}

func (o *office) receive(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	_, err := tx.Exec(ctx, `INSERT INTO filed VALUES (?, ?, ?, ?, ?)`, l.ID, l.Peer, l.Kind, l.Body, l.Sent)
	switch {
	case o.broken.Load():
		panic("the cabinet fell over")
	case string(l.Body) == "junk":
		return crow.Errorf(crow.Invalid, "no\njunk")
	case l.Kind == "hello":
		o.shut.Store(false)
	}
	return err
}

func (o *office) after(_ context.Context, l courier.Letter) {
	select {
	case o.followed <- l.ID:
	default:
	}
}

func (o *office) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *office) queue(l courier.Letter) (id string, err error) {
	if l.Self == "" {
		l.Self = courier.Person
	}
	err = o.Env.DB.Write(o.t.Context(), func(tx crow.Tx) (err error) {
		id, err = o.post.Post(o.t.Context(), tx, l)
		return err
	})
	return id, err
}

func (o *office) send(l courier.Letter) string {
	o.t.Helper()
	id, err := o.queue(l)
	o.must(err)
	_, err = o.post.Send(o.t.Context(), id)
	o.must(err)
	return id
}

func (o *office) wantState(id string, want courier.State) (reason string) {
	o.t.Helper()
	status, err := o.post.Status(o.t.Context(), o.Env.DB, id)
	if err != nil || status.State != want {
		o.t.Fatalf("the letter is %v (%v), want %s", status, err, want)
	}
	return status.Reason
}

func (o *office) letters() []filed {
	o.t.Helper()
	all, err := crow.All[filed](o.t.Context(), o.Env.DB, `SELECT * FROM filed`)
	o.must(err)
	return all
}

func (o *office) wantBodies(want ...[]byte) {
	o.t.Helper()
	got := o.letters()
	if len(got) != len(want) {
		o.t.Fatalf("%d letters were filed, want %d", len(got), len(want))
	}
	for i := range want {
		if !bytes.Equal(got[i].Body, want[i]) {
			o.t.Fatalf("letter %d is %.40q, want %.40q", i, got[i].Body, want[i])
		}
	}
}

func (o *office) wantRows(table string, want int) {
	o.t.Helper()
	if n, err := crow.One[int](o.t.Context(), o.Env.DB, `SELECT count(*) FROM `+table); n != want || err != nil {
		o.t.Fatalf("%s has %d rows (%v), want %d", table, n, err, want)
	}
}

// noise returns bytes that do not compress.
func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func box(to *office, body []byte) courier.Letter {
	return courier.Letter{Peer: to.key, Kind: "box", Body: body, Wrapped: true}
}

func TestEachFormArrivesOnceAndIsAcknowledged(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	for i, l := range []courier.Letter{
		{Body: []byte("héllo <b>")},
		{Body: []byte("héllo <b>"), Wrapped: true},
		{Body: []byte("héllo <b>"), Wrapped: true},
		{Body: bytes.Repeat([]byte("x"), 40<<10)},
		{Body: bytes.Repeat([]byte("x"), 27_990), Wrapped: true},
		{Body: bytes.Repeat([]byte("\x01"), 20_000), Wrapped: true},
		{Body: []byte(`{"type":"invite_accepted"}`), Wrapped: true},
		{Kind: "reaction", Body: []byte(`{"emoji":"👍"}`), Wrapped: true},
		{Kind: "box", Wrapped: true},
		{Kind: "box", Body: noise(100_000), Wrapped: true},
	} {
		l.Peer = bob.key
		id := ann.send(l)
		net.Settle()
		ann.wantState(id, courier.Delivered)
		all := bob.letters()
		if len(all) != i+1 {
			t.Fatalf("after %d letters, %d were filed", i+1, len(all))
		}
		if got := all[i]; got.ID != id || got.Peer != ann.key || got.Kind != l.Kind || !bytes.Equal(got.Body, l.Body) || got.Sent != ann.Env.Stamp() {
			t.Errorf("letter %d arrived as %.80v", i, got)
		}
		if followed := <-bob.followed; followed != id {
			t.Errorf("After got %s, want %s", followed, id)
		}
	}
	ann.wantRows("courier_contents", 0)
	bob.wantRows("courier_pieces", 0)
}

func BenchmarkLetter(b *testing.B) {
	for name, l := range map[string]courier.Letter{
		"message": {Body: []byte("hello"), Wrapped: true},
		"4MB":     {Kind: "box", Body: noise(4 << 20), Wrapped: true},
		"40MB":    {Kind: "box", Body: noise(40 << 20), Wrapped: true},
	} {
		b.Run(name, func(b *testing.B) {
			net, ann, bob := pair(b)
			l.Peer = bob.key
			for b.Loop() {
				ann.send(l)
				<-bob.followed
				net.Relay.Clear()
			}
		})
	}
}
