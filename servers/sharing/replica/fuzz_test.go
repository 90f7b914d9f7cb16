package replica_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// No letter from a peer holds up the inbox, stops the sending, or leaves a conflict that cannot be shown.
func FuzzLetter(f *testing.F) {
	w, a, b := pair(f)
	a.store("Shared")
	a.Call("add_context_section", args{"section_key": "pond", "section_title": "Pond", "content": "Feed the carp."})
	w.sync()
	b.Call("update_memory", args{"id": 1, "content": "Edited there"})
	a.Call("update_memory", args{"id": 1, "content": "Edited here", "tags": "one"})
	a.Confirm("delete_context_section", args{"section_key": "pond"})
	a.Call("update_context_section", args{"section_key": "identity", "content": "I keep carp."})
	a.store("New")
	a.run()
	for _, l := range w.letters {
		f.Add(l.Body)
	}
	f.Add([]byte(`{"summary": {"sums": [1, 2]}}`))
	f.Add([]byte(`{"changes": [{"kind": "memories", "key": "k", "live": [{"id": "1", "sum": "erased"}]}, {"kind": "tokens"}]}`))
	f.Add([]byte(`{"changes": [{"kind": "context_sections", "key": ":identity", "live": [{"id": "1", "sum": "deleted", "tier": 9}]}]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		w.t, w.letters, b.Crow = t, nil, b.In(t)
		letter{courier.Letter{Kind: "sync", Peer: a.key, Body: body}, a, b}.arrive()
		b.run()
		b.conflicts()
		if held, err := crow.One[int](t.Context(), b.Env.DB, "SELECT count(*) FROM replica_inbox"); err != nil || held > 0 {
			t.Errorf("%d letters are held up (%v)", held, err)
		}
	})
}
