package sharing_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func insert(t *testing.T, c *couriertest.Crow, table string, r crow.Record) error {
	return c.Env.DB.Write(t.Context(), func(tx crow.Tx) (err error) {
		p, _ := c.Env.Mover.Portable(table)
		if p.Fit != nil {
			err = p.Fit(t.Context(), tx, r)
		}
		if err == nil {
			_, err = p.Insert(t.Context(), tx, r)
		}
		return err
	})
}

func TestEverythingTravelsAndNothingIsSentAgain(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus := newNode(t, net, 1, ann)
	gus.join(ann, "Gus")
	gus.say("Hello, Ann")
	net.Settle()
	ann.Call("create_message_group", args{"name": "Choir", "members": []string{"Gus"}})
	ann.Call("identity_attest", args{"app": "mastodon", "external_handle": "@ann@example.social", "confirm": "yes"})
	net.Relay.Set(relaytest.Rules{Refuse: func(relaytest.Event) string { return "blocked: full" }})
	ann.Fail(crow.Unavailable, "send_message", args{"contact": "Gus", "message": "Unsent"})
	ann.Offline()
	net.Relay.Set(relaytest.Rules{})

	copied := net.Crow(factories()...)
	for _, p := range sharing.New(ann.Env).Portable {
		must(t, p.Read(t.Context(), ann.Env.DB, crow.Filter{}, func(r crow.Record) error { return insert(t, copied, p.Table, r) }))
	}
	invite(copied)
	net.Advance(time.Hour)
	net.Settle()
	copied.Want(copied.Call("sharing_status", nil), "Name: Ann")
	copied.Want(copied.Call("list_message_groups", nil), "Choir", "Gus")
	copied.Want(copied.Call("read_messages", args{"contact": "gus"}), "Hello, Ann", "unread", "Unsent", "abandoned")
	heard, _ := gus.heard()
	copied.WantNo(heard, "Unsent")

	var claim crow.Record
	must(t, crow.Portable{Table: "attestations"}.Read(t.Context(), copied.Env.DB, crow.Filter{}, func(r crow.Record) error { claim = r; return nil }))
	copied.Want(copied.Call("identity_verify", args{"crow_id": claim["crow_id"], "app": "mastodon", "external_handle": "ann@example.social"}), `"valid":true`)
	claim["id"], claim["uuid"], claim["external_handle"] = nil, nil, "@eve@example.social"
	if err := insert(t, copied, "attestations", claim); crow.KindOf(err) != crow.Invalid {
		t.Errorf("an altered claim gave %v", err)
	}
}

func TestRecordsNeedOnlyTheEssentials(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus, namesake, stranger := newNode(t, net, 1, ann), newNode(t, net, 2, ann), newNode(t, net, 3, ann)
	must(t, insert(t, ann, "contacts", crow.Record{"key": gus.Secp256k1, "crow_id": gus.CrowID, "ed25519": gus.Ed25519, "name": "Gus"}))
	must(t, insert(t, ann, "contacts", crow.Record{"key": namesake.Nostr(), "name": "GUS"}))
	must(t, insert(t, ann, "contacts", crow.Record{"crow_id": "req:" + stranger.Nostr(), "key": "", "pending": int64(1)}))
	must(t, insert(t, ann, "messages", crow.Record{"contact_id": int64(1), "body": "Once", "letter": gus.say("Once")}))
	invite(ann)
	net.Settle()
	ann.Want(ann.Call("list_contacts", nil), "2 contacts", "Gus ("+gus.CrowID, "GUS "+namesake.Nostr()[:8])
	ann.Want(ann.Call("inbox", nil), "1 message.", "1 request")
	ann.Want(ann.Call("read_messages", args{"contact": "gus"}), "Once")

	for _, bad := range []struct{ table, record string }{
		{"contacts", `{"name": "No key"}`},
		{"contacts", `{"key": "abc"}`},
		{"contacts", `{"key": "` + gus.to + `", "crow_id": "crow:0000000000", "ed25519": "` + gus.Ed25519 + `"}`},
		{"messages", `{"contact_id": 1}`},
		{"messages", `{"contact_id": 9, "body": "To nobody"}`},
		{"messages", `{"contact_id": 1, "body": "x", "kind": "order"}`},
		{"message_groups", `{"name": " "}`},
	} {
		var r crow.Record
		must(t, json.Unmarshal([]byte(bad.record), &r))
		if err := insert(t, ann, bad.table, r); crow.KindOf(err) != crow.Invalid {
			t.Errorf("%s gave %v", bad.record, err)
		}
	}
}

func TestSharesAndRelaysTravelInAnExport(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob, moved := person(net, "Ann"), person(net, "Bob"), net.Crow(factories()...)
	bob.Call("accept_invite", args{"invite_code": invite(ann)})
	net.Settle()
	bob.Confirm("share", args{"contact": "Ann", "share_type": "memory", "item_id": bob.Create("store_memory", args{"content": "Sow in March"})})
	net.Settle()
	ann.Call("remove_relay", args{"url": net.Relay.URL})
	ann.Confirm("share", args{"contact": "Bob", "share_type": "memory", "item_id": ann.Create("store_memory", args{"content": "Reap in July"})})

	var archive bytes.Buffer
	_, err := ann.Env.Mover.Export(ann.Context(), &archive)
	must(t, err)
	path := filepath.Join(t.TempDir(), "export.zip")
	must(t, os.WriteFile(path, archive.Bytes(), 0o600))
	moved.Call("store_memory", args{"content": "Has the first id"})
	_, err = moved.Env.Mover.Import(moved.Context(), crow.ImportRequest{Path: path})
	must(t, err)

	moved.Want(moved.Call("discover_relays", nil), "0 relays")
	moved.Want(moved.Call("list_shares", args{"direction": "sent"}), "memory #2", "to Bob", "abandoned")
	moved.Confirm("accept_share", args{"id": 1})
	moved.Want(moved.Call("list_memories", nil), "Sow in March", "shared by Bob")
}
