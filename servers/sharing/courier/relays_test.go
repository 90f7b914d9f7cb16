package courier_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func allowing(r *relaytest.Relay) map[string]string {
	return map[string]string{"CROW_FETCH_ALLOW": strings.TrimPrefix(r.URL, "ws://")}
}

func TestNoRelayIsContactedBeforeTheStartOrWhenDisabled(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	idle, off := open(t, net, nil), open(t, net, map[string]string{"CROW_DISABLE_NOSTR": "1"})
	id := off.send(box(idle, []byte("x")))
	net.Settle()
	if reason := off.wantState(id, courier.Failed); !strings.Contains(reason, "CROW_DISABLE_NOSTR") {
		t.Errorf("the reason is %q", reason)
	}
	if n := net.Relay.Dials(); n != 0 {
		t.Errorf("the relay was dialled %d times", n)
	}
}

func TestRelaysAreAddedAndRemoved(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	o := open(t, couriertest.New(t), map[string]string{"CROW_NOSTR_RELAYS": "WS://127.0.0.1:1/, ws://127.0.0.1:2"}) // never started
	o.must(o.post.RemoveRelay(ctx, "ws://127.0.0.1:1"))
	for i, address := range []string{" wss://Relay.Example:443/ ", "wss://relay.example", "ws://127.0.0.1:2"} {
		if added, err := o.post.AddRelay(ctx, address); err != nil || added != (i == 0) {
			t.Errorf("adding %q: %v, %v", address, added, err)
		}
	}
	want := []courier.Relay{{URL: "ws://127.0.0.1:2", Origin: "setting"}, {URL: "wss://relay.example", Origin: "added"}}
	if got, err := o.post.Relays(ctx); !slices.Equal(got, want) {
		t.Errorf("the relays are %v (%v)", got, err)
	}
	for _, address := range []string{"", "https://relay.example", "wss://", "wss://me:secret@relay.example"} {
		if _, err := o.post.AddRelay(ctx, address); crow.KindOf(err) != crow.Invalid {
			t.Errorf("adding %q: %v", address, err)
		}
	}
	if err := o.post.RemoveRelay(ctx, "wss://other.example"); crow.KindOf(err) != crow.NotFound {
		t.Errorf("removing an unknown relay: %v", err)
	}
}

func TestChangeOfRelaysReachesTheListener(t *testing.T) {
	t.Parallel()
	net, second := couriertest.New(t), relaytest.New(t)
	ann, bob := open(t, net, map[string]string{"CROW_NOSTR_RELAYS": second.URL}), open(t, net, allowing(second))
	bob.must(bob.post.Start(t.Context()))
	ann.send(box(bob, []byte("one")))
	net.Settle()
	bob.wantBodies()

	elsewhere := courier.New(bob.Env) // shares only the database with the listener
	_, err := elsewhere.AddRelay(t.Context(), second.URL)
	bob.must(err)
	net.Settle()
	bob.wantBodies([]byte("one"))

	bob.must(elsewhere.RemoveRelay(t.Context(), second.URL))
	net.Settle()
	ann.send(box(bob, []byte("two")))
	net.Settle()
	bob.wantBodies([]byte("one"))
}

func TestPeersRelayPassesTheGuard(t *testing.T) {
	t.Parallel()
	net, theirs := couriertest.New(t), relaytest.New(t)
	guarded, allowed := open(t, net, nil), open(t, net, allowing(theirs))
	bob := open(t, net, map[string]string{"CROW_NOSTR_RELAYS": theirs.URL})
	l := box(bob, []byte("x"))
	l.Relays = []string{theirs.URL}
	guarded.send(l)
	net.Settle()
	if n := theirs.Dials(); n != 0 {
		t.Errorf("a private address from a peer was dialled %d times", n)
	}

	bob.must(bob.post.Start(t.Context()))
	id := allowed.send(l)
	net.Settle()
	allowed.wantState(id, courier.Delivered) // with no relay in common
}

func TestRateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	refusals := []string{"rate-limited: slow down", "", "", "blocked: no"}
	net.Relay.Set(relaytest.Rules{Refuse: func(relaytest.Event) (reason string) {
		reason, refusals = refusals[0], append(refusals[1:], refusals[3])
		return reason
	}})
	id := ann.send(box(bob, []byte("x")))
	net.Settle()
	ann.wantState(id, courier.Delivered)
	if reason := ann.wantState(ann.send(box(bob, []byte("y"))), courier.Failed); !strings.Contains(reason, "blocked: no") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestEventIsPublishedAndFound(t *testing.T) {
	t.Parallel()
	net, ann, bob := pair(t)
	ann.must(ann.post.Publish(t.Context(), []byte(`{"id":"1","kind":4,"pubkey":"a"}`)))
	if events, err := bob.post.EventsBy(t.Context(), "a"); len(events) != 1 {
		t.Errorf("found %s (%v)", events, err)
	}
	net.Relay.Stop()
	if _, err := bob.post.EventsBy(t.Context(), "a"); crow.KindOf(err) != crow.Unavailable {
		t.Errorf("with no relay: %v", err)
	}
}
