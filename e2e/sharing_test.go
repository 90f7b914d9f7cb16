package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// A friend is a Crow whose one stdio server is its only link to the relay.
type friend struct {
	*harness.Home
	*harness.Client
	t *testing.T
}

func newFriend(t *testing.T, relay *harness.Relay) *friend {
	f := &friend{Home: harness.NewHome(t, relay.Setting(), "CROW_SKIP_CONFIRM_GATES=1"), t: t}
	f.comeOnline()
	return f
}

func (f *friend) comeOnline() { f.Client = f.Stdio("sharing") }

// await repeats a call until its answer has the text, and returns that answer.
func (f *friend) await(tool, text string) (answer string) {
	f.t.Helper()
	harness.Await(f.t, fmt.Sprintf("%s to show %q", tool, text), func() bool {
		answer = f.Call(tool, nil)
		return strings.Contains(answer, text)
	})
	return answer
}

func (f *friend) count(rows string) (n int) {
	f.t.Helper()
	db := f.DB()
	defer db.Close()
	harness.Must(f.t, db.QueryRow("SELECT count(*) FROM "+rows).Scan(&n))
	return n
}

// importSources gives a new project n sources, whose abstracts hardly compress.
func (f *friend) importSources(project string, n int) {
	f.t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	var entries []harness.Args
	for i := range n {
		var abstract strings.Builder
		for range 40 {
			fmt.Fprintf(&abstract, "%x ", random.Uint64())
		}
		entries = append(entries, harness.Args{"id": fmt.Sprint(i), "type": "book", "title": fmt.Sprint("Tide table ", i), "abstract": abstract.String()})
	}
	text, err := json.Marshal(entries)
	harness.Must(f.t, err)
	file := filepath.Join(f.t.TempDir(), "sources.json")
	harness.Must(f.t, os.WriteFile(file, text, 0o600))
	f.Run("call", "create_project", "name="+project)
	f.Run("import", file, "--project", project)
}

// forged returns copies of events with ids of their own, which their signatures then do not fit.
func forged(events []harness.Event) (forgeries []harness.Event) {
	for i, e := range events {
		e.ID, e.Content = fmt.Sprintf("%064x", i+1), events[(i+1)%len(events)].Content
		forgeries = append(forgeries, e)
	}
	return forgeries
}

func TestTwoCrowsShareOverAnOutsideRelay(t *testing.T) {
	t.Parallel()
	relay := harness.NostrRelay(t)
	ann, bob := newFriend(t, relay), newFriend(t, relay)

	invite := ann.Call("crow_generate_invite", nil)
	annID := harness.Match(t, invite, `Crow ID: (crow:\w+)`)
	accepted := bob.Call("crow_accept_invite", harness.Args{"invite_code": harness.Match(t, invite, "`(crow:[^`]+)`")})
	bobID := harness.Match(t, bob.Call("crow_sharing_status", nil), `(crow:\w+)`)
	harness.Contains(t, accepted, annID)
	ann.await("crow_list_contacts", bobID)

	ann.Call("crow_send_message", harness.Args{"contact": bobID, "message": "Low tide is at six."})
	bob.await("crow_inbox", "Low tide is at six.")
	bob.Call("crow_send_message", harness.Args{"contact": annID, "message": "Send me the tables."})
	ann.await("crow_inbox", "Send me the tables.")

	bob.Close()
	ann.importSources("Tides", 500)
	ann.Call("crow_share", harness.Args{"contact": bobID, "share_type": "project", "item_id": 1})
	ann.await("crow_list_shares", "relayed")

	// The relay comes back with the events in reverse, among forgeries.
	relay.Stop()
	events := relay.Drain()
	if len(events) < 12 || slices.ContainsFunc(events, func(e harness.Event) bool { return e.Kind != 1059 }) {
		t.Fatalf("the relay held %d events, want more, and gift wraps only", len(events))
	}
	slices.Reverse(events)
	relay.Start()
	relay.Publish(slices.Concat(forged(events), events)...)
	if shares := ann.Call("crow_list_shares", nil); strings.Contains(shares, "delivered") {
		t.Fatalf("delivered to a Crow that is offline: %s", shares)
	}

	bob.comeOnline()
	share := harness.Match(t, bob.await("crow_inbox", "500 sources"), `share #(\d+)`)
	ann.await("crow_list_shares", "delivered")
	if n := bob.count("research_sources"); n != 0 {
		t.Fatalf("%d sources came in before the share was accepted", n)
	}
	bob.Call("crow_accept_share", harness.Args{"id": json.Number(share)})

	// All of it comes a second time, and then a message that shows it has been read.
	relay.Drain()
	relay.Publish(events...)
	ann.Call("crow_send_message", harness.Args{"contact": bobID, "message": "That is all."})
	bob.await("crow_inbox", "That is all.")
	for rows, want := range map[string]int{"research_sources": 500, "shares": 1, "messages": 3, "courier_pieces": 0} {
		if n := bob.count(rows); n != want {
			t.Errorf("%s has %d rows, want %d", rows, n, want)
		}
	}
}
