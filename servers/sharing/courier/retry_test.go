package courier_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const day = 24 * time.Hour

// A node is a peer that speaks as Crow for Node does, by hand.
type node struct {
	*wire.Secret
	at    *office
	relay *relaytest.Relay
}

func (n node) say(kind, body string) wire.Event {
	text, err := wire.Envelope(kind, []byte(body))
	n.at.must(err)
	event, err := n.Direct(n.at.key, text, n.at.Env.Now())
	n.at.must(err)
	n.relay.Inject(event)
	return event
}

func (n node) heard() (texts []string) {
	for _, e := range n.relay.Events() {
		if m, err := n.Open(wire.Event(e)); err == nil {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

func TestBareMessageIsRepublishedOnSchedule(t *testing.T) {
	t.Parallel()
	net, ann, _ := pair(t)
	offered := make(chan string, 100)
	net.Relay.Set(relaytest.Rules{Refuse: func(e relaytest.Event) string { offered <- e.ID + e.Sig; return "" }})
	peer := node{wire.NewSecret(), ann, net.Relay}
	id := ann.send(courier.Letter{Peer: peer.Public(), Body: []byte("hi")})
	first := <-offered
	for _, pause := range []time.Duration{
		30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour, 4 * time.Hour,
		12 * time.Hour, 12 * time.Hour, 12 * time.Hour, 12 * time.Hour,
	} {
		net.Advance(pause - time.Second)
		if net.Settle(); len(offered) != 0 {
			t.Fatalf("repeated before %s had passed", pause)
		}
		net.Advance(time.Second)
		if net.Settle(); len(offered) != 1 || <-offered != first {
			t.Fatalf("after %s, the same event was not repeated once", pause)
		}
	}
	net.Advance(12 * time.Hour)
	if net.Settle(); len(offered) != 0 {
		t.Error("repeated after 60 hours")
	}

	node{wire.NewSecret(), ann, net.Relay}.say(wire.DeliveryReceipt, `{"event_ids":["`+id+`"]}`)
	net.Settle()
	ann.wantState(id, courier.Relayed) // only its recipient can acknowledge it
	peer.say(wire.HandshakeComplete, `{"event_ids":["`+id+`"]}`)
	net.Settle()
	ann.wantState(id, courier.Delivered)
}

func TestNodeGetsAReceiptForAMessageAndItsRepeat(t *testing.T) {
	t.Parallel()
	net, ann, _ := pair(t)
	peer := node{wire.NewSecret(), ann, net.Relay}
	event := peer.say("", "hi")
	peer.say(wire.Reaction, `{"emoji":"x"}`)
	net.Settle()
	net.Advance(30 * time.Second)
	net.Relay.Inject(event)
	net.Settle()
	ann.wantBodies([]byte("hi"), []byte(`{"emoji":"x"}`))
	receipt := `{"type":"crow_social","version":1,"subtype":"delivery_receipt","payload":{"event_ids":["` + event.ID + `"]}}`
	if got := peer.heard(); !slices.Equal(got, []string{receipt, receipt}) {
		t.Errorf("the peer heard %q", got)
	}
}

func TestParcelWaitsForWeeksThoughTheRelayForgets(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	bob.Offline()
	id := ann.send(box(bob, noise(200_000)))
	for range 6 {
		net.Relay.Clear()
		net.Advance(7 * day)
		net.Settle()
	}
	if n := len(net.Relay.Events()); n != 1 {
		t.Errorf("a reminder took %d events", n)
	}
	ann.wantState(id, courier.Relayed)
	bob.Online()
	net.Settle()
	ann.wantState(id, courier.Delivered)
	bob.wantBodies(noise(200_000))
}

func TestLetterIsAbandonedAtLast(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	bob.Offline()
	id := ann.send(box(bob, []byte("x")))
	net.Advance(90 * day)
	net.Settle()
	ann.wantState(id, courier.Abandoned)
	ann.wantRows("courier_contents", 0)
	net.Advance(31 * day)
	net.Settle()
	ann.wantRows("courier_outbox", 0)
}

func TestLetterGoesWhenTheRelayReturns(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	net.Relay.Stop()
	id, cancelled := ann.send(box(bob, []byte("late"))), ann.send(box(bob, []byte("never")))
	if reason := ann.wantState(id, courier.Failed); !strings.Contains(reason, net.Relay.URL) {
		t.Errorf("the reason is %q", reason)
	}
	ann.must(ann.Env.DB.Write(t.Context(), func(tx crow.Tx) error { return ann.post.Cancel(t.Context(), tx, cancelled) }))
	net.Relay.Start()
	net.Settle()
	ann.wantState(id, courier.Delivered)
	bob.wantBodies([]byte("late"))
}

func TestShortLetterIsNeitherRepeatedNorTakenLate(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	l := box(bob, []byte("now"))
	l.Life = 30 * time.Second
	ann.send(l)
	net.Settle()
	bob.Offline()
	ann.send(l)
	net.Advance(2 * time.Minute)
	bob.Online()
	net.Settle()
	bob.wantBodies([]byte("now"))
	if n := len(net.Relay.Events()); n != 2 {
		t.Errorf("the relay has %d events", n)
	}
}

func TestRefusalIsFinalAndAFaultIsNot(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	id := ann.send(box(bob, []byte("junk")))
	net.Settle()
	if reason := ann.wantState(id, courier.Abandoned); reason != "the recipient refused it: no junk" {
		t.Errorf("the reason is %q", reason)
	}
	bob.broken.Store(true)
	id = ann.send(box(bob, noise(50_000)))
	net.Settle()
	ann.wantState(id, courier.Relayed)
	bob.wantBodies()
	bob.broken.Store(false)
	net.Advance(30 * time.Second)
	net.Settle()
	ann.wantState(id, courier.Delivered)
	bob.wantBodies(noise(50_000))
}

func TestPostRefusesWhatNodeCannotRead(t *testing.T) {
	t.Parallel()
	_, ann, bob := pair(t)
	command, _ := json.Marshal(map[string]string{"type": wire.InviteAccepted})
	for name, l := range map[string]courier.Letter{
		"a command": {Peer: bob.key, Body: command},
		"too long":  {Peer: bob.key, Body: []byte(strings.Repeat("x", 41<<10))},
		"too large": box(bob, make([]byte, courier.MaxBody+1)),
		"no key":    {Peer: "bob", Body: []byte("hi")},
	} {
		if _, err := ann.queue(l); crow.KindOf(err) != crow.Invalid {
			t.Errorf("%s: %v", name, err)
		}
	}
	ann.wantRows("courier_outbox", 0)
}
