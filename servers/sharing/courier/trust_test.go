package courier_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func TestStrangerIsNeitherStoredNorAnswered(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	bob.shut.Store(true)
	parcel := ann.send(box(bob, noise(50_000)))
	message := ann.send(courier.Letter{Peer: bob.key, Body: []byte("hi"), Wrapped: true})
	net.Settle()
	bob.wantBodies([]byte("hi"))
	bob.wantRows("courier_pieces", 0)
	ann.wantState(message, courier.Relayed)

	hello := ann.send(courier.Letter{Peer: bob.key, Kind: "hello", Body: []byte("me"), Wrapped: true})
	net.Settle()
	ann.wantState(hello, courier.Delivered)
	ann.wantState(parcel, courier.Delivered) // it had overtaken the hello
	bob.wantBodies([]byte("hi"), []byte("me"), noise(50_000))
}

func TestForgeriesDoNotArriveOrHideTheRealEvent(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	bob.Offline()
	ann.send(courier.Letter{Peer: bob.key, Body: []byte("bare")})
	ann.send(box(bob, []byte("wrapped")))
	genuine := net.Relay.Clear()
	bob.Online()
	net.Settle()
	for _, e := range genuine {
		for _, forge := range []func(*relaytest.Event){
			func(e *relaytest.Event) { e.Sig = strings.Repeat("1", 128) },
			func(e *relaytest.Event) { e.PubKey = wire.NewSecret().Public() },
			func(e *relaytest.Event) { e.Content = "" },
			func(e *relaytest.Event) { e.CreatedAt++ },
		} {
			forged := e
			forge(&forged)
			net.Relay.Inject(forged)
		}
	}
	net.Settle()
	bob.wantBodies()
	for _, e := range genuine {
		net.Relay.Inject(e)
	}
	net.Settle()
	bob.wantBodies([]byte("bare"), []byte("wrapped"))

	for _, wait := range []time.Duration{time.Hour, 99 * day, 10 * day} { // the last is past all memory of them
		bob.Offline()
		net.Advance(wait)
		bob.Online()
		net.Settle()
		for _, e := range genuine {
			net.Relay.Inject(e)
		}
		net.Settle()
		bob.wantBodies([]byte("bare"), []byte("wrapped"))
	}
	bob.wantRows("courier_seen", 0)
}

func TestMalformedPiecesAreDropped(t *testing.T) {
	t.Parallel()
	net, _, bob := pair(t)
	var bomb bytes.Buffer
	w := gzip.NewWriter(&bomb)
	_, _ = w.Write(make([]byte, 1<<20))
	bob.must(w.Close())
	bob.shut.Store(true)
	peer := wire.NewSecret()
	for _, p := range []map[string]any{
		{"number": 0, "of": 1, "data": bomb.Bytes()},
		{"number": 0, "of": 1, "data": []byte("not gzip")},
		{"number": -1, "of": 1, "data": []byte("x")},
		{"number": 0, "of": int64(1) << 40, "data": []byte("x")},
		{"number": "one"},
	} {
		p["letter"], p["kind"], p["sent"] = wire.NewSecret().Public(), "hello", int64(bob.Env.Stamp())
		body, _ := json.Marshal(p)
		text, _ := wire.Envelope("courier_piece", body)
		event, err := peer.Wrap(peer.Rumor(bob.key, text, bob.Env.Now()), bob.Env.Now())
		bob.must(err)
		net.Relay.Inject(event)
	}
	net.Settle()
	bob.wantBodies()
	bob.wantRows("courier_pieces", 0)
	bob.wantRows("courier_seen WHERE refusal != ''", 2)
}

func TestAllArrivesOnceOverAWaywardRelay(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	luck := rand.New(rand.NewPCG(1, 2))
	net.Relay.Set(relaytest.Rules{
		Repeat: true, OldestFirst: true, MaxResults: 3, NeedAuth: true,
		Drop: func(relaytest.Event) bool { return luck.IntN(4) == 0 },
	})
	bob.Offline()
	want := map[string][]byte{}
	for i := range 6 {
		want[ann.send(box(bob, noise(i*15_000)))] = noise(i * 15_000)
	}
	bob.Online()
	for range 60 {
		net.Settle()
		waiting, err := crow.One[int](t.Context(), ann.Env.DB, `SELECT count(due_at) FROM courier_outbox`)
		if ann.must(err); waiting == 0 {
			break
		}
		net.Advance(12 * time.Hour)
	}
	for _, l := range bob.letters() {
		if body, ok := want[l.ID]; !ok || !bytes.Equal(body, l.Body) {
			t.Errorf("letter %s came twice, or changed", l.ID)
		}
		ann.wantState(l.ID, courier.Delivered)
		delete(want, l.ID)
	}
	if len(want) > 0 {
		t.Errorf("%d letters never came", len(want))
	}
}

func TestRelayLearnsNoSenderOfAWrap(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	machine, err := bob.post.Key(courier.Machine)
	bob.must(err)
	sender, err := ann.post.Key(courier.Machine)
	ann.must(err)
	id := ann.send(courier.Letter{Self: courier.Machine, Peer: machine, Kind: "box", Body: []byte("x"), Wrapped: true})
	net.Settle()
	ann.wantState(id, courier.Delivered)
	if got := bob.letters()[0].Peer; got != sender || sender == ann.key {
		t.Errorf("it came from %s, want the machine's own key", got)
	}
	for _, e := range net.Relay.Events() {
		if e.Kind != wire.KindGiftWrap || e.PubKey == sender || e.PubKey == machine {
			t.Errorf("the relay saw kind %d from %s", e.Kind, e.PubKey)
		}
	}
}

func TestPeersUnfinishedParcelsAreBoundedAndCanBeForgotten(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	_, err := crow.Exec(t.Context(), bob.Env.DB, `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 6999)
		INSERT INTO courier_pieces SELECT 'person', ?, i / 1000, i, ?, x'00' FROM n`, ann.key, bob.Env.Stamp())
	bob.must(err)
	ann.send(box(bob, noise(30_000)))
	net.Settle()
	bob.wantBodies(noise(30_000))
	bob.wantRows("courier_pieces", 6000) // the oldest parcel made room

	ann.Offline()
	id := bob.send(box(ann, []byte("x")))
	bob.must(bob.Env.DB.Write(t.Context(), func(tx crow.Tx) error { return bob.post.Forget(t.Context(), tx, courier.Person, ann.key) }))
	bob.wantState(id, courier.Abandoned)
	bob.wantRows("courier_pieces", 0)
}
