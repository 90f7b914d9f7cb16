package sharing_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/sharing/contacts"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/invites"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func TestAnInviteWorksOnce(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob, eve := person(net, "Ann"), person(net, "Bob"), person(net, "Eve")
	for _, action := range []string{"sharing_status", "inbox", "list_contacts", "discover_relays"} {
		ann.Call(action, nil)
	}
	if net.Settle(); net.Relay.Dials() != 0 {
		t.Error("a relay was contacted before the first invite")
	}
	ann.Setenv("CROW_INVITE_PAGE_URL", "https://example.org/invite")
	var i invites.Invite
	ann.Data("generate_invite", nil, &i)
	ann.Fail(crow.Invalid, "accept_invite", args{"invite_code": i.Code})
	var p invites.Pairing
	bob.Data("accept_invite", args{"invite_code": i.Link}, &p)
	net.Settle()
	eve.Call("accept_invite", args{"invite_code": i.Code})
	bob.Want(bob.Call("accept_invite", args{"invite_code": i.Code}), "noop")
	net.Settle()

	ann.Want(ann.Call("list_contacts", nil), "1 contact.", "Bob (crow:", "online", "safety number: "+p.SafetyNumber)
	bob.Want(bob.Call("list_contacts", nil), "Ann ("+i.CrowID)
	ann.Want(ann.Call("check_notifications", nil), "accepted your invite", p.SafetyNumber)
	for _, e := range net.Relay.Events() {
		if e.Kind != wire.KindGiftWrap {
			t.Errorf("an event of kind %d shows who talks to whom", e.Kind)
		}
	}
}

func TestExpiry(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob, cat := person(net, "Ann"), person(net, "Bob"), person(net, "Cat")
	early, late := invite(ann), invite(ann)
	ann.Offline()
	bob.Call("accept_invite", args{"invite_code": early})
	ann.Advance(25 * time.Hour)
	ann.Online()
	net.Settle()
	ann.Want(ann.Call("sharing_status", nil), "Contacts: 0", "Requests: 1")

	cat.Advance(25 * time.Hour)
	cat.Want(cat.Fail(crow.Invalid, "accept_invite", args{"invite_code": late}), "expired")
	n := newNode(t, net, 1, ann)
	text, err := wire.Envelope(wire.InviteAccepted, []byte(`{"crowId":"`+n.CrowID+`","ed25519Pub":"`+n.Ed25519+`","secp256k1Pub":"`+n.Secp256k1+
		`","inviteId":"`+n.acceptance(late, "")["inviteId"].(string)+`"}`))
	must(t, err)
	event, err := n.Secret.Direct(n.to, text, ann.Env.Now())
	must(t, err)
	net.Relay.Inject(event)
	net.Settle()
	ann.Want(ann.Call("sharing_status", nil), "Contacts: 0", "Requests: 1")
}

func TestShortCode(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob := person(net, "Ann"), person(net, "Bob")
	var i invites.Invite
	ann.Data("generate_short_invite", nil, &i)
	bob.Fail(crow.Invalid, "accept_short_invite", args{"short_code": "ABC"})
	bob.Want(bob.Call("accept_short_invite", args{"short_code": strings.ToLower(i.Code), "display_name": "Annie"}), "Annie", "Safety number")
	net.Settle()
	ann.Want(ann.Call("list_contacts", nil), "Bob")
	bob.Want(bob.Call("list_contacts", nil), "Annie")
}

func TestPairingWithCrowForNode(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	guest, host, bot := newNode(t, net, 1, ann), newNode(t, net, 2, ann), newNode(t, net, 3, ann)

	id := guest.say(guest.acceptance(invite(ann), "Gus"))
	net.Settle()
	heard, _ := guest.heard()
	ann.Want(heard, `"subtype":"handshake_complete"`, id, `"displayName":"Ann"`)

	code := host.CrowID + "." + host.encode(args{"expires": crowtest.Start.Add(time.Hour).UnixMilli(), "inviteId": "abc"}) + ".bWFj"
	ann.Want(ann.Call("accept_invite", args{"invite_code": code}), "Safety number", "Crow for Node")
	heard, id = host.heard()
	ann.Want(heard, `"type":"invite_accepted"`, `"inviteId":"abc"`, `"secp256k1Pub":"0`, host.to)
	host.social("handshake_complete", args{"event_ids": []string{id}, "displayName": "Hal"})

	offer := bot.encode(args{"token": "t0k", "relays": []string{}, "name": "Helper", "v": 1})
	ann.Fail(crow.Invalid, "accept_bot_invite", args{"invite_code": bot.CrowID + "." + offer + "." + host.Sign([]byte(offer))})
	ann.Call("accept_bot_invite", args{"invite_code": bot.CrowID + "." + offer + "." + bot.Sign([]byte(offer))})
	heard, _ = bot.heard()
	ann.Want(heard, `"subtype":"bot_invite_accept"`, `"token":"t0k"`, `"display_name":"Ann"`)
	net.Settle()
	ann.Want(ann.Call("list_contacts", nil), "Gus (crow:2lcmgdaql4)", "Hal (crow:29ie0col84)", "Helper", "messages only")
}

func TestNobodyTakesAnothersPlace(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus, eve := newNode(t, net, 1, ann), newNode(t, net, 2, ann)
	gus.join(ann, "Gus")

	code := invite(ann)
	for _, lie := range []args{
		{"inviteId": nil}, {"inviteId": "guessed"}, {"crowId": gus.CrowID},
		{"crowId": gus.CrowID, "ed25519Pub": gus.Ed25519}, {"secp256k1Pub": gus.Secp256k1},
	} {
		a := eve.acceptance(code, "Eve")
		maps.Copy(a, lie)
		eve.say(a)
	}
	net.Settle()
	ann.Want(ann.Call("sharing_status", nil), "Contacts: 1", "Requests: 0")
	if heard, _ := eve.heard(); heard != "" {
		t.Errorf("a stranger was answered: %s", heard)
	}

	eve.say(eve.acceptance(code, " gUS\u200b"))
	eve.social("voice_memo", args{"text": "lend me money", "sender_name": "Gus", "sender_crow_id": gus.CrowID})
	gus.social("handshake_complete", args{"displayName": "Your bank"})
	net.Settle()
	inbox := ann.Call("inbox", nil)
	ann.Want(inbox, "from "+eve.CrowID, "lend me money")
	ann.WantNo(inbox+ann.Call("check_notifications", nil), "from Gus", "bank")
	ann.Want(ann.Call("read_messages", args{"contact": "gus"}), "0 messages")
	ann.Fail(crow.Conflict, "update_contact", args{"contact": eve.CrowID, "display_name": "GUS"})
	for _, name := range []string{"#1", "2", gus.Nostr(), "ｃrow:2lcmgdaql4"} {
		ann.Fail(crow.Invalid, "update_contact", args{"contact": eve.CrowID, "display_name": name})
	}
}

func TestAddContact(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus, hal := newNode(t, net, 1, ann), newNode(t, net, 2, ann)
	add := func(n node, ed string) string {
		return ann.Call("add_contact", args{"crow_id": n.CrowID, "secp256k1_pubkey": n.Secp256k1, "ed25519_pubkey": ed})
	}
	ann.Want(add(gus, ""), "created")
	ann.Want(add(gus, gus.Ed25519), "merged", "Safety number")
	ann.Want(add(gus, ""), "noop")
	hal.say("remember me?")
	net.Settle()
	ann.Fail(crow.Conflict, "add_contact", args{"crow_id": gus.CrowID, "secp256k1_pubkey": hal.Secp256k1})
	ann.Fail(crow.Conflict, "add_contact", args{"crow_id": hal.CrowID, "secp256k1_pubkey": gus.Secp256k1})
	ann.Fail(crow.Invalid, "add_contact", args{"crow_id": hal.CrowID, "secp256k1_pubkey": hal.Secp256k1, "ed25519_pubkey": gus.Ed25519})
	ann.Fail(crow.Invalid, "add_contact", args{"crow_id": "Hal", "secp256k1_pubkey": hal.Secp256k1})
	ann.Want(add(hal, hal.Ed25519), "promoted")
	ann.Want(ann.Call("inbox", nil), "remember me?")

	ann.Call("update_contact", args{"contact": hal.CrowID, "display_name": "Hal Ó Súilleabháin"})
	project := ann.Create("create_project", args{"name": "Bees"})
	ann.Want(ann.Call("add_member", args{"project_id": project, "contact_id": "hal ó súilleabháin", "role": "viewer"}), "contact #2")
	ann.Want(ann.Fail(crow.NotFound, "add_member", args{"project_id": project, "contact_id": "Hal", "role": "viewer"}), "Hal Ó")
	ann.As(crow.Caller{Contact: 1}).Fail(crow.Denied, "inbox", nil)
}

func TestTheShortSafetyNumberSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob := person(net, "Ann"), person(net, "Bob")
	var own args
	bob.Data("sharing_status", nil, &own)
	added := ann.Call("add_contact", args{"crow_id": own["crow_id"], "ed25519_pubkey": own["ed25519_pubkey"], "secp256k1_pubkey": own["secp256k1_pubkey"]})
	for _, shown := range []string{added, ann.Call("list_contacts", nil)} {
		ann.Want(shown, "leaves out the key", "theirs is "+own["secp256k1_pubkey"].(string)[2:18])
	}

	must(t, contacts.Book{Env: ann.Env}.SetVerified(t.Context(), 1, true))
	p := pair(net, ann, bob)
	listed := ann.Call("list_contacts", nil)
	ann.Want(listed, "safety number: "+p.SafetyNumber)
	ann.WantNo(listed, "verified", "leaves out")
}
