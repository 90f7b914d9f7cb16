package relay_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/sharing/relay"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func TestListenerReadsEveryStoredEventWhateverTheRelaysRules(t *testing.T) {
	r := relaytest.New(t)
	property.Check(t, func(rt *rapid.T) {
		flag := func(name string) bool { return rapid.Bool().Draw(rt, name) }
		rules := relaytest.Rules{
			MaxResults: rapid.IntRange(2, 6).Draw(rt, "cap"),
			Repeat:     flag("repeat"), OldestFirst: flag("reversed"), NeedAuth: flag("auth"), Silent: flag("silent"),
		}
		r.Clear()
		r.Set(rules)
		unread := map[string]bool{}
		for second, n := range rapid.SliceOfN(rapid.IntRange(0, rules.MaxResults), 0, 8).Draw(rt, "events in each second") {
			for i := range n {
				id := fmt.Sprint(second, "/", i)
				unread[id] = true
				r.Inject(relaytest.Event{ID: id, CreatedAt: int64(100 + second), Tags: [][]string{{"p", "me"}}})
			}
		}
		l := relay.Listen(t.Context(), relay.Address{URL: r.URL}, relay.Interest{
			Filter: func() relay.Filter { return relay.Filter{To: []string{"me"}, Since: 100} },
			Sign: func(tags [][]string) (json.RawMessage, error) {
				return json.Marshal(relaytest.Event{ID: "proof", PubKey: "me", Kind: 22242, Tags: tags})
			},
			Event: func(raw json.RawMessage) {
				var e relaytest.Event
				_ = json.Unmarshal(raw, &e)
				delete(unread, e.ID)
			},
			CaughtUp: func() {},
			Lost:     func(err error) { t.Error(err) },
		})
		l.Flush()
		l.Stop()
		if len(unread) > 0 {
			rt.Fatalf("never read: %v", unread)
		}
	})
}

func TestOneRelayIsEnoughToPublish(t *testing.T) {
	up, down := relaytest.New(t), relaytest.New(t)
	down.Stop()
	pool, both := relay.NewPool(nil), []relay.Address{{URL: down.URL}, {URL: up.URL}}
	for _, id := range []string{"1", "1", "2"} {
		if err := pool.Publish(t.Context(), both, []byte(`{"id":"`+id+`"}`)); err != nil {
			t.Fatal(err)
		}
		up.Stop() // the pool's connection is now dead
		up.Start()
	}
	if n := len(up.Events()); n != 2 {
		t.Errorf("the relay has %d events", n)
	}
	if pool.Publish(t.Context(), both[:1], []byte(`{"id":"3"}`)) == nil || pool.Publish(t.Context(), nil, []byte(`{"id":"3"}`)) == nil {
		t.Error("an event that no relay took counts as published")
	}
}
