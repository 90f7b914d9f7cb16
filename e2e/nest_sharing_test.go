package e2e

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// TestNestSharing has the owner, in a browser, meet a friend who uses an MCP client.
func TestNestSharing(t *testing.T) {
	t.Parallel()
	relays := harness.NostrRelay(t).Setting()
	friendHome := harness.NewHome(t, relays)
	friendHome.Serve()
	friend := friendHome.Stdio("sharing")
	b := browser.Open(t, harness.NewHome(t, relays, "CROW_INVITE_PAGE_URL=https://example.org/join"))
	await := func(text string) {
		t.Helper()
		harness.Await(t, "the page to show "+text, func() bool { return strings.Contains(b.Text(), text) })
	}

	b.Go("/dashboard/contacts/new")
	b.Screenshot("contacts-new")
	b.Press("Make an invite")
	b.Screenshot("contacts-invite")
	friend.Call("crow_set_display_name", harness.Args{"name": "Bea <b data-hostile>"})
	paired := friend.Call("crow_accept_invite", harness.Args{
		"invite_code": harness.Match(t, b.Text(), `(https://example.org/join#\S+)`), "display_name": "Ann",
	})
	friend.Call("crow_send_message", harness.Args{"contact": "Ann", "message": "Are the quinces ripe?"})

	b.Go("/dashboard/messages")
	await("1 unread")
	b.Screenshot("messages")
	b.Press("Bea")
	b.Fill("Message", "Nearly.\nCome on Sunday, and bring a ladder.")
	b.Press("Send")
	b.Type("Half a thought")
	friend.Call("crow_send_message", harness.Args{"contact": "Ann", "message": browser.Hostile})
	await(browser.Hostile)
	await("delivered")
	if draft := b.Value("Message"); draft != "Half a thought" {
		t.Errorf("a new message left %q in the box", draft)
	}
	b.Screenshot("messages-thread")
	b.Press("Send")
	harness.Contains(t, friend.Call("crow_inbox", nil), "bring a ladder")

	friendHome.Run("call", "store_memory", "content=Quince jelly sets without pectin "+browser.Hostile)
	share := harness.Args{"contact": "Ann", "share_type": "memory", "item_id": 1, "confirm_token": ""}
	share["confirm_token"] = harness.Match(t, friend.Call("crow_share", share), `confirm_token\W+([\w-]+)`)
	friend.Call("crow_share", share)
	b.Go("/dashboard/messages")
	await("Shares (1)")
	b.Press("Shares")
	b.Screenshot("messages-shares")
	b.Press("Quince jelly")
	b.Screenshot("messages-share")
	b.Press("Accept")
	b.Press("Confirm")
	b.Expect("sets without pectin")

	b.Go("/dashboard/contacts")
	b.Screenshot("contacts")
	b.Press("Bea")
	harness.Contains(t, strings.Join(strings.Fields(b.Text()), " "), harness.Match(t, paired, `((?:\d{5} ){7}\d{5})`))
	b.Press("Mark as verified")
	b.Expect("Mark as not verified")
	b.Screenshot("contacts-contact")

	b.Go("/dashboard/messages/groups")
	b.Fill("Name", "Orchard")
	b.Click("Bea")
	b.Press("Create")
	b.Expect("Write to all")
	b.Screenshot("messages-group")
	b.Go("/dashboard/contacts/relays")
	b.Expect("Connected")
	b.Screenshot("contacts-relays")

	b.Go("/dashboard/contacts")
	b.Press("Bea")
	b.Press("Remove")
	b.Press("Confirm")
	friend.Call("crow_send_message", harness.Args{"contact": "Ann", "message": "It is Bea again. " + browser.Hostile})
	b.Go("/dashboard/messages/requests")
	await("It is Bea again")
	b.Screenshot("messages-requests")
	b.Press("Accept")
	b.Expect("No requests")
}
