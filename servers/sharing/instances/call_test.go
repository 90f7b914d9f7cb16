package instances_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func TestMain(m *testing.M) {
	outsidetest.Main()
	m.Run()
}

// brief is the patience in tests where no answer can come.
const brief = 50 * time.Millisecond

func TestCallsReachWhatIsExposed(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.Call("store_memory", args{"content": "The ladder is behind the boiler"})
	laptop.Want(laptop.remote(crow.Denied, "attic", "list_memories", nil), "exposes nothing")
	laptop.remote(crow.Denied, "attic", "crow_discover", nil)

	attic.must(attic.fleet.Expose(attic.Context(), "laptop", []string{"memory", "bell"}, true))
	laptop.Want(laptop.remote("", "ATTIC", "crow_search_memories", args{"query": "ladder"}), `[From the instance "attic"`, "behind the boiler")
	laptop.Want(laptop.remote(crow.Denied, "attic", "store_memory", args{"content": "x"}), `[From the instance "attic"`, "not exposed")

	attic.expose("laptop", "bell/ring")
	attic.net.Settle()
	lines, err := apptest.Of(laptop).Catalog.Paired(laptop.Context())
	laptop.must(lines, err)
	laptop.Want(strings.Join(lines, "\n"), `"attic" (active`, "exposes: bell/ring")
	id := regexp.MustCompile(`id (\w+)`).FindStringSubmatch(lines[0])[1]
	laptop.Want(laptop.remote("", id, "bell/ring", nil), "Ring 1.")
	laptop.remote(crow.Denied, "attic", "toll", nil)
	laptop.remote(crow.Denied, "attic", "list_memories", nil)
	laptop.WantNo(laptop.remote(crow.NotFound, "attic", "list_memoris", nil), "list_memories")
	found := laptop.remote("", "attic", "crow_discover", args{"category": "tools"})
	laptop.Want(found, "bell/ring(")
	laptop.WantNo(found+laptop.remote("", "attic", "crow_discover", nil), "toll", "memory", "skills", "instances")

	attic.remote(crow.Denied, "laptop", "ring", nil) // each direction has its own terms
	laptop.Want(laptop.remote(crow.NotFound, "shed", "ring", nil), `"attic"`)
	laptop.remote(crow.Invalid, "laptop", "ring", nil)
	_, err = attic.fleet.Expose(attic.Context(), "laptop", []string{"memroy"}, false)
	attic.wantError(err, crow.Invalid, "memory")

	attic.Settle()
	log, err := apptest.Of(attic).Catalog.Activity(attic.Context(), 100)
	attic.must(log, err)
	if !slices.ContainsFunc(log, func(a catalog.Activity) bool {
		return a.Action == "ring" && a.Caller == "laptop" && a.Via == crow.ViaInstance
	}) {
		t.Errorf("the log does not name the caller: %v", log)
	}
}

func TestIntegrationsAnswerWithAllTheirContent(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.Integrate("north", outsidetest.New(t).Connection())
	attic.expose("laptop", "north/media", "north/huge")
	laptop.remote(crow.Denied, "attic", "north/lookup", nil)
	reply := apptest.Of(laptop).Catalog.CallInstance(laptop.Context(), "attic", []byte(`{"action":"media"}`))
	laptop.must(nil, reply.Err)
	laptop.Want(fmt.Sprintf("%s", reply.Passed.Content), "From the instance", "image/png", "4611686018427387905")
	handle := regexp.MustCompile(`r_\w{10}`).FindString(laptop.remote("", "attic", "huge", args{"size": 30_000}))
	laptop.remote("", "attic", "read_result", args{"handle": handle, "offset": 20_000})
}

func TestGatedToolKeepsItsConfirmation(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	token := regexp.MustCompile(`confirm_token: "(\w+)"`).FindStringSubmatch(laptop.remote("", "attic", "toll", nil))[1]
	attic.wantRings(0)
	laptop.remote("", "attic", "toll", args{"confirm_token": token})
	laptop.remote(crow.Invalid, "attic", "toll", args{"confirm_token": token})
	attic.wantRings(1)
}

func TestNoWayRoundLimits(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	shed := newMachine(t, attic.net, "shed")
	attic.pairWith(shed)
	shed.expose("attic", "bell")
	attic.expose("laptop", "bell", "sharing", "memory")
	for _, caller := range []crow.Caller{{ReadOnly: true}, {Only: []string{"bell"}}, {Projects: []crow.ID{1}}, {Contact: 4}} {
		limited := laptop.As(caller)
		remote(t, limited, crow.Denied, "attic", "ring", nil)
		if lines, err := apptest.Of(limited).Catalog.Paired(limited.Context()); lines != nil || err != nil {
			t.Errorf("%+v sees %v, %v", caller, lines, err)
		}
	}
	laptop.remote(crow.NotFound, "attic", "crow_tools", args{"action": "ring", "instance_id": "shed"})
	laptop.remote(crow.Invalid, "attic", "ring", args{"instance_id": "shed"})
	laptop.WantNo(laptop.remote("", "attic", "crow_discover", args{"category": "instances"}), "shed")
	laptop.remote(crow.Denied, "attic", "register_instance", args{"name": "mine"})
	laptop.remote(crow.Denied, "attic", "update_instance", args{"instance_id": "shed", "status": "paused"})
	laptop.remote(crow.Denied, "attic", "revoke_instance", args{"instance_id": "shed", "confirm": true})
	attic.wantRings(0)
	shed.wantRings(0)
}

func TestRepeatedEventsRunOnce(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.net.Relay.Set(relaytest.Rules{Repeat: true})
	other := laptop.Another() // a process that does not listen
	var calls sync.WaitGroup
	answers := make([]string, 5)
	for i := range answers {
		calls.Go(func() {
			answers[i] = apptest.Of(other).Catalog.CallInstance(other.Context(), "attic", []byte(`{"action":"ring"}`)).Text
		})
	}
	calls.Wait()
	for i := range answers {
		laptop.Want(strings.Join(answers, "\n"), fmt.Sprintf("Ring %d.", i+1))
	}
	for _, event := range attic.net.Relay.Events() {
		attic.net.Relay.Inject(event)
	}
	attic.Offline()
	attic.Online()
	attic.net.Settle()
	attic.wantRings(5)
}

func TestCallToAnOfflinePeerNeverRuns(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.net.Settle()
	attic.Offline()
	attic.fleet.SetPatience(brief)
	laptop.fleet.SetPatience(brief)
	laptop.Want(laptop.remote(crow.Unavailable, "attic", "ring", nil), "offline", "Nothing was run")
	laptop.Want(laptop.Call("list_instances", args{"status": "offline"}), "attic")
	attic.Online()
	attic.net.Settle()
	laptop.Want(laptop.Call("list_instances", args{"status": "active"}), "attic")

	attic.net.Relay.Stop()
	laptop.Want(laptop.remote(crow.Unavailable, "attic", "ring", nil), "no relay", "Nothing was run")
	attic.wantRings(0)
}

func TestLateGoAheadRunsNothing(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.net.Settle()
	attic.fleet.SetPatience(400 * time.Millisecond)
	laptop.fleet.SetPatience(400 * time.Millisecond)
	var count atomic.Int32
	held := make(chan relaytest.Event, 1)
	attic.net.Relay.Set(relaytest.Rules{Drop: func(e relaytest.Event) bool {
		third := count.Add(1) == 3 // after the call and the sign of life
		if third {
			held <- e
		}
		return third
	}})
	laptop.remote(crow.Unavailable, "attic", "ring", nil)
	select {
	case event := <-held:
		attic.net.Relay.Inject(event)
	default: // this computer was too slow for the first round trip
	}
	attic.net.Settle()
	attic.wantRings(0)
}

func TestSlowActionOutlastsThePatience(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.net.Settle()
	attic.fleet.SetPatience(time.Second)
	laptop.fleet.SetPatience(time.Second)
	laptop.Want(laptop.remote("", "attic", "ring", args{"millis": 2200}), "Ring 1.")
}

func TestLongRequestAndAnswer(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "memory")
	var text strings.Builder
	for text.Len() < 49_000 {
		text.WriteString(crow.NewUUID() + " ")
	}
	text.WriteString("end")
	laptop.Want(laptop.remote("", "attic", "store_memory", args{"content": text.String()}), "(id: 1")
	laptop.Want(laptop.remote("", "attic", "get_memory", args{"id": 1}), text.String())
}

func BenchmarkCall(b *testing.B) {
	attic, laptop := twoPaired(b)
	attic.expose("laptop", "bell")
	for b.Loop() {
		laptop.remote("", "attic", "ring", nil)
	}
}
