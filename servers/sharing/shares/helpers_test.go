package shares_test

import (
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/shares"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

// friends are Ann and Bob, who have paired.
type friends struct {
	*couriertest.Network
	t        testing.TB
	ann, bob *couriertest.Crow
}

func pair(t testing.TB) friends {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	f := friends{Network: couriertest.New(t), t: t}
	servers := []crow.Factory{memory.New, projects.New, storage.New, blog.New, sharing.New}
	f.ann, f.bob = f.Crow(servers...), f.Crow(servers...)
	var invite struct{ Code string }
	f.ann.Data("generate_invite", args{"display_name": "Bob"}, &invite)
	f.bob.Call("accept_invite", args{"invite_code": invite.Code, "display_name": "Ann"})
	f.Settle()
	return f
}

func toBob(shareType string, id crow.ID) args {
	return args{"contact": "Bob", "share_type": shareType, "item_id": id}
}

// share sends Bob an item of Ann's.
func (f friends) share(shareType string, id crow.ID) {
	f.t.Helper()
	f.ann.Confirm("share", toBob(shareType, id))
	f.Settle()
}

func (f friends) inbox() []shares.Share {
	var page crow.Page[shares.Share]
	f.bob.Data("list_shares", args{"waiting_only": true}, &page)
	return page.Items
}

func (f friends) wantWaiting(n int) []shares.Share {
	f.t.Helper()
	waiting := f.inbox()
	if len(waiting) != n {
		f.t.Fatalf("want %d shares in the inbox, got %+v", n, waiting)
	}
	return waiting
}

// accept has Bob accept the one share that waits.
func (f friends) accept() string {
	f.t.Helper()
	return f.bob.Confirm("accept_share", args{"id": f.wantWaiting(1)[0].ID})
}

// deliver hands Bob's handler a letter from Ann that no tool wrote.
func (f friends) deliver(body any) error {
	ctx := f.bob.Context()
	ann, err := contacts.Find(ctx, f.bob.Env.DB, "Ann")
	must(f.t, err)
	data, err := json.Marshal(body)
	must(f.t, err)
	return f.bob.Env.DB.Write(ctx, func(tx crow.Tx) error {
		return shares.Handlers(f.bob.Env)[0].Receive(ctx, tx, courier.Letter{ID: crow.NewUUID(), Peer: ann.Key, Body: data})
	})
}

func letter(thread string, turn int, shareType string, content any) args {
	return args{"thread": thread, "turn": turn, "share_type": shareType, "content": content}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func value(t testing.TB, c *couriertest.Crow, query string) string {
	t.Helper()
	text, err := crow.One[string](c.Context(), c.Env.DB, query)
	must(t, err)
	return text
}
