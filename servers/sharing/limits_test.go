package sharing_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
)

func TestLimitedCallersNeitherReadMessagesNorSpeakForTheOwner(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	gus := newNode(t, net, 1, ann)
	gus.join(ann, "Gus")
	gus.say("the safe opens with quince")
	net.Settle()

	remembering := ann.As(crow.Caller{Only: []string{"memory"}})
	ann.WantNo(remembering.Call("check_notifications", nil)+remembering.Call("get_context", nil), "quince", "1 unread")
	ann.Create("create_project", args{"name": "Bees"})
	for _, caller := range []crow.Caller{{Projects: []crow.ID{1}}, {Contact: 1}, {ReadOnly: true}} {
		limited := ann.As(caller)
		limited.Fail(crow.Denied, "send_message", args{"contact": "Gus", "message": "Hello"})
		limited.Fail(crow.Denied, "identity_attest", args{"app": "mastodon", "external_handle": "@eve@example.social", "confirm": "yes"})
		limited.Fail(crow.Denied, "crosspost_cancel", args{"log_id": 1})
		if !caller.ReadOnly {
			limited.Fail(crow.Denied, "read_messages", args{"contact": "Gus"})
			limited.Fail(crow.Denied, "list_crossposts", nil)
		}
	}
}
