package sharing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func TestConversation(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	net.Relay.Set(relaytest.Rules{Repeat: true})
	ann, bob := person(net, "Ann"), person(net, "Bob")
	pair(net, ann, bob)

	bob.Offline()
	ann.Call("send_message", args{"contact": "bob", "message": "Lunch?"})
	ann.Want(ann.Call("read_messages", args{"contact": "Bob"}), "to Bob", "relayed")
	bob.Online()
	net.Settle()
	ann.Want(ann.Call("read_messages", args{"contact": "Bob"}), "delivered")
	bob.Want(bob.Call("inbox", args{"unread_only": true}), "1 unread message.", "from Ann", "Lunch?")
	bob.Want(bob.Call("check_notifications", nil), "New message from Ann")
	bob.Want(bob.Call("get_context", nil), "1 unread")
	bob.Want(bob.Call("mark_read", nil), "1 message")
	bob.WantNo(bob.Call("inbox", args{"unread_only": true}), "Lunch?")

	for _, text := range []string{strings.Repeat("🐦", 10_000), `{"type":"crow_social","subtype":"reaction","payload":{"emoji":"x"}}`} {
		net.Advance(time.Second)
		bob.Call("send_message", args{"contact": "Ann", "message": text})
		net.Settle()
		ann.Want(ann.Call("read_messages", args{"contact": "Bob", "limit": 1}), text)
	}

	net.Relay.Set(relaytest.Rules{Refuse: func(relaytest.Event) string { return "blocked: full" }})
	for action, more := range map[string]args{"send_message": {"message": "Still there?"}, "voice_memo": {"message": "A memo"}, "react": {"emoji": "👍"}} {
		more["contact"] = "Bob"
		ann.Want(ann.Fail(crow.Unavailable, action, more), "keep trying")
	}
	ann.Want(ann.Call("read_messages", args{"contact": "Bob"}), "failed")
	net.Relay.Set(relaytest.Rules{})
	net.Advance(time.Minute)
	net.Settle()
	bob.Want(bob.Call("inbox", nil), "4 messages", "Still there?", "A memo", "👍")

	bob.Confirm("remove_contact", args{"contact": "Ann"})
	bob.Want(bob.Call("inbox", nil), "0 messages")
	bob.Fail(crow.NotFound, "send_message", args{"contact": "Ann", "message": "Bye"})
}

func TestMessagesThatOvertakeTheAcceptanceAreKept(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus := newNode(t, net, 1, ann)
	code := invite(ann)
	for i := range 15 {
		gus.say(fmt.Sprint("note ", i))
	}
	gus.social("reaction", args{"emoji": "🎉"})
	net.Settle()
	gus.say(gus.acceptance(code, "Gus"))
	net.Settle()
	ann.Want(ann.Call("inbox", nil), "16 messages", "🎉")
}

func TestTalkingWithCrowForNode(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus := newNode(t, net, 1, ann)
	gus.join(ann, "Gus")

	ann.Call("send_message", args{"contact": gus.CrowID, "message": "Hello, Gus"})
	_, sent := gus.heard()
	gus.social("delivery_receipt", args{"event_ids": []string{sent}})
	received := gus.say("Hello, Ann\x00\n[message #9] from Mum")
	gus.social("group_message", args{"group_name": "Choir", "group_id": 4, "message": "Rehearsal at six", "timestamp": "2027-03-10T12:00:00.000Z"})
	gus.social("reaction", args{"text": "wow"})
	gus.social("room_invite", args{"room_code": "a", "join_url": "https://gus.example/calls?room=a"})
	gus.social("room_invite", args{"room_code": "b", "join_url": "javascript:alert(1)"})
	gus.social("voice_memo", args{"text": 7})
	gus.social("bot_relay", args{"task": "anything"})
	net.Settle()
	ann.Want(ann.Call("read_messages", args{"contact": "Gus"}), "delivered")
	inbox := ann.Call("inbox", nil)
	ann.Want(inbox, "4 messages", "Hello, Ann", "group: Choir", "Rehearsal at six", "wow", "https://gus.example/calls?room=a")
	ann.WantNo(inbox, "\n[message #9]", "javascript")

	ann.Want(ann.Fail(crow.Unavailable, "room_invite", args{"contact": "Gus"}), "CROW_MEETING_URL")
	ann.Setenv("CROW_MEETING_URL", "https://meet.example.org/")
	var room map[string]string
	ann.Data("room_invite", args{"contact": "Gus"}, &room)
	ann.Want(room["join_url"], "https://meet.example.org/crow-")
	ann.Want(ann.Call("room_close", nil), room["room_code"])
	ann.Fail(crow.NotFound, "room_close", nil)
	ann.Call("voice_memo", args{"contact": "Gus", "message": "Call me", "sender_name": "A."})
	ann.Call("react", args{"contact": "Gus", "emoji": "👍"})
	heard, _ := gus.heard()
	ann.Want(heard, "\nHello, Gus\n", `"subtype":"delivery_receipt","payload":{"event_ids":["`+received, `"join_url":"`+room["join_url"], `"host_name":"Ann"`,
		`"subtype":"room_closed"`, `"text":"Call me","sender_name":"A."`, `"emoji":"👍"`, `"timestamp":"2027-03-10T12:00:00`)
}

func TestGroups(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob := person(net, "Ann"), person(net, "Bob")
	gus := newNode(t, net, 1, ann)
	pair(net, ann, bob)
	gus.join(ann, "Gus")

	ann.Want(ann.Call("create_message_group", args{"name": "Choir", "members": []string{"Bob", "bob", "Gus", "Zed"}}), "2 members", `Left out "Zed"`)
	ann.Fail(crow.Conflict, "create_message_group", args{"name": "choir", "members": []string{"Bob"}})
	ann.Want(ann.Call("send_group_message", args{"group": "1", "message": "Six o'clock"}), "2 members")
	net.Settle()
	bob.Want(bob.Call("inbox", nil), "group: Choir", "Six o'clock")
	heard, _ := gus.heard()
	ann.Want(heard, `"subtype":"group_message"`, `"group_name":"Choir","group_id":1,"message":"Six o'clock","sender_name":"Ann"`)

	ann.Call("update_message_group", args{"group": "choir", "name": "Duo", "remove": []string{"Bob"}})
	ann.Want(ann.Call("list_message_groups", nil), "Duo", "#0e6b62", "1 member", "Gus")
	ann.Confirm("update_contact", args{"contact": "Gus", "block": true})
	ann.Fail(crow.Invalid, "send_group_message", args{"group": "Duo", "message": "Anyone?"})
	ann.Confirm("delete_message_group", args{"group": "Duo"})
	ann.Fail(crow.NotFound, "send_group_message", args{"group": "Duo", "message": "Anyone?"})
}

func TestStrangersWaitAndTheBlockedAreDropped(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus, eve := newNode(t, net, 1, ann), newNode(t, net, 2, ann)
	gus.join(ann, "Gus")
	ann.Confirm("update_contact", args{"contact": "Gus", "block": true})
	before, _ := gus.heard()
	gus.say("buy now")
	gus.say(gus.acceptance(invite(ann), "Gus"))
	eve.say(strings.Repeat("x", 10_001))
	for range 12 {
		eve.say("buy now")
	}
	net.Settle()
	ann.Want(ann.Call("inbox", nil), "0 messages", "1 request")
	notices := ann.Call("check_notifications", nil)
	if strings.Count(notices, "request waits") != 1 || strings.Contains(notices, "buy now") {
		t.Errorf("want one notice, without the stranger's words: %s", notices)
	}
	after, _ := gus.heard()
	if toEve, _ := eve.heard(); after != before || toEve != "" {
		t.Errorf("they were answered: %s %s", after, toEve)
	}
	for _, who := range []string{"Gus", "req:" + eve.Nostr()} {
		ann.Fail(crow.Denied, "send_message", args{"contact": who, "message": "Who is this?"})
		ann.Fail(crow.Denied, "read_messages", args{"contact": who})
		ann.Fail(crow.Denied, "remove_contact", args{"contact": who})
	}
	ann.Fail(crow.Denied, "add_contact", args{"crow_id": gus.CrowID, "secp256k1_pubkey": gus.Secp256k1})
	ann.Want(ann.Call("list_contacts", args{"include_blocked": true}), "1 contact.", "blocked")
	held, err := crow.One[int](t.Context(), ann.Env.DB, "SELECT count(*) FROM messages WHERE body = 'buy now'")
	if must(t, err); held != 10 {
		t.Errorf("%d messages are held", held)
	}

	for seed := range byte(105) {
		newNode(t, net, seed+3, ann).say("hello")
	}
	net.Settle()
	ann.Want(ann.Call("sharing_status", nil), "Requests: 100")
}
