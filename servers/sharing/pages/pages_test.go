package pages_test

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

const (
	contacts = "/dashboard/contacts"
	messages = "/dashboard/messages"
	markup   = `<i data-x>hi</i>`
)

func person(net *couriertest.Network, name string) *couriertest.Crow {
	settings := map[string]string{"CROW_MEETING_URL": "https://meet.example.org", "CROW_INVITE_PAGE_URL": "https://example.org/join"}
	c := net.CrowWith(settings, memory.New, projects.New, storage.New, blog.New, sharing.New)
	c.Page(contacts).Submit("Save", args{"name": name})
	return c
}

// firstCode returns the text of a page's first block of code.
func firstCode(p *crowtest.Page) string {
	return html.UnescapeString(regexp.MustCompile(`<pre[^>]*><code>([^<]*)`).FindStringSubmatch(p.HTML)[1])
}

func introduce(net *couriertest.Network, host, guest *couriertest.Crow, button string) *crowtest.Page {
	invite := host.Page(contacts+"/new").Submit(button, nil)
	host.Want(invite.HTML, `aria-label="QR code of the invite"`)
	page := guest.Page(contacts+"/new").Submit("Accept", args{"invite": " " + firstCode(invite) + " "})
	net.Settle()
	return page
}

func pair(t *testing.T) (net *couriertest.Network, ann, bob *couriertest.Crow) {
	t.Helper()
	t.Parallel()
	net = couriertest.New(t)
	ann, bob = person(net, "Ann"), person(net, "Bob")
	introduce(net, ann, bob, "Make an invite")
	return net, ann, bob
}

func alter(t *testing.T, c *couriertest.Crow, statement string) {
	t.Helper()
	if _, err := crow.Exec(t.Context(), c.Env.DB, statement); err != nil {
		t.Fatal(err)
	}
}

func TestLookingStartsNothing(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann := person(net, "Ann")
	for path, want := range map[string]string{
		messages: "No messages yet", messages + "/groups": "No groups yet", messages + "/requests": "No requests",
		messages + "/shares": "Nothing waits", messages + "/shares?all=1": "Nothing shared yet",
		contacts: "with your first invite", contacts + "/new": "contacted no relay", contacts + "/relays": "Unused until",
	} {
		ann.Want(ann.Page(path).Text, want)
	}
	for _, path := range []string{messages + "/7", messages + "/groups/7", messages + "/shares/7", contacts + "/7", contacts + "/x"} {
		if status := ann.TryPage(path).Status; status != 404 {
			t.Errorf("%s has status %d", path, status)
		}
	}
	ann.WantNo(ann.Page("/dashboard").Text, "Waiting for you")
	net.Settle()
	if _, err := os.Stat(filepath.Join(ann.Env.DataDir, identity.File)); err == nil || net.Relay.Dials() > 0 {
		t.Errorf("identity: %v; %d connections", err, net.Relay.Dials())
	}
}

func TestShortCodeAndVerifying(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	ann, bob := person(net, "Ann"), person(net, "Bob")
	for typed, want := range map[string]string{"ABCD": "12 letters and digits", "crow:0123456789": "invite", " ": "Paste an invite"} {
		page := bob.Page(contacts+"/new").Submit("Accept", args{"invite": typed})
		if page.Status != 422 || page.Value("invite") != typed {
			t.Errorf("%q gave status %d, and left %q", typed, page.Status, page.Value("invite"))
		}
		bob.Want(page.Within("Accept an invite").Text, want)
	}
	number := regexp.MustCompile(`(\d{5} ){8}`).FindString(introduce(net, ann, bob, "Make a short code").Text)
	page := ann.Page(contacts).Click("Bob")
	if number == "" || !strings.Contains(page.Text, number) {
		t.Fatalf("Bob sees %q, and Ann %s", number, page.Text)
	}
	alter(t, ann, "UPDATE contacts SET wrapped = 0")
	page = page.Submit("Mark as verified", nil)
	ann.Want(page.Text, "has changed", "Not verified", "leaves out the key that protects messages", "the invite was altered")
	page = page.Submit("Mark as verified", nil)
	ann.Want(ann.Page(contacts).Text, "Bob Verified")
	ann.Want(page.Submit("Mark as not verified", nil).Text, "Not verified")
}

func TestConversation(t *testing.T) {
	net, ann, bob := pair(t)
	ann.Offline()
	thread := bob.Page(contacts).Click("Write").Submit("Send", args{"message": "first"}).Submit("Send", args{"message": markup})
	bob.Want(thread.Text, "first just now sent", markup)
	ann.Online()
	net.Settle()
	bob.Want(bob.Page(thread.Path).Text, "first just now delivered")

	ann.Want(ann.Page("/dashboard").Text, "2 unread messages")
	list := ann.Page(messages)
	ann.Want(list.Text, "Conversations (2)", "2 unread")
	seen := list.Click("Bob")
	ann.Want(seen.Text, "first", markup)
	ann.WantNo(list.HTML+seen.HTML, markup)
	ann.WantNo(ann.Page(messages).Text, "unread")

	thread.Submit("Start a call", nil)
	bob.Call("send_message", args{"contact": "Ann", "message": "https://plain.example.org"})
	net.Settle()
	seen = ann.Page(seen.Path)
	ann.Want(seen.HTML, `href="https://meet.example.org/crow-`)
	ann.WantNo(seen.HTML, `href="https://plain`)

	alter(t, ann, "UPDATE messages SET body = 'mailto:a@example.org' WHERE kind = 'room invite'")
	ann.WantNo(ann.Page(seen.Path).HTML, `href="mailto`)
}

func TestMessageThatIsKeptLeavesTheBox(t *testing.T) {
	net, _, bob := pair(t)
	net.Relay.Stop()
	page := bob.Page(contacts).Click("Write").Submit("Send", args{"message": "later"})
	bob.Want(page.Text, "later just now not sent yet")
	long := strings.Repeat("x", 10_001)
	if kept, refused := page.Value("message"), page.Submit("Send", args{"message": long}).Value("message"); kept != "" || refused != long {
		t.Errorf("the box holds %q after a kept message, and %d characters after a refused one", kept, len(refused))
	}
}

func TestStrangers(t *testing.T) {
	net, ann, _ := pair(t)
	keys, err := identity.Load(ann.Env)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"kind " + markup, "dull", "rude"} {
		event, err := wire.NewSecret().Direct(keys.Nostr(), text, ann.Env.Now())
		if err != nil {
			t.Fatal(err)
		}
		net.Relay.Inject(event)
	}
	net.Settle()
	home := ann.Page("/dashboard")
	ann.Want(home.Text, "3 requests from strangers")
	ann.WantNo(home.Text+ann.Page(messages).Text, "rude")
	ann.Want(ann.Page(contacts).Text, "Requests", "rude")

	page := ann.Page(messages + "/requests")
	ann.WantNo(page.HTML, markup)
	ann.Want(page.Within("kind").Click("req:").Text, "Not a contact", "Accept only if")
	page = page.Within("kind").Submit("Accept", nil).Within("dull").Submit("Decline", nil).Within("rude").Submit("Block", nil)
	ann.Want(page.Text, "No requests")
	ann.Want(ann.Page(messages).Text, "kind")
	ann.Want(ann.Page(contacts).Within("Blocked").Click("req:").Text, "Unblock", "There is none until")
	ann.Want(ann.Call("list_contacts", args{"include_blocked": true}), "3 contacts")
}

func TestRenameBlockRemove(t *testing.T) {
	_, ann, _ := pair(t)
	page := ann.Page(contacts).Click("Bob").Submit("Rename", args{"display_name": "Robert"})
	ann.Want(page.Text, "Renamed.", "Robert")
	page = page.Submit("Block", nil).Submit("Confirm", nil)
	ann.Fail(crow.Denied, "send_message", args{"contact": "Robert", "message": "hello"})
	ann.Want(page.Click("Messages").Text, "You have blocked them")
	page = page.Submit("Unblock", nil)
	ann.Call("send_message", args{"contact": "Robert", "message": "hello"})
	ann.Want(page.Submit("Remove", nil).Submit("Confirm", nil).Text, "Removed Robert.", "No contacts yet")
}

func TestGroups(t *testing.T) {
	net, ann, bob := pair(t)
	cy := person(net, "Cy")
	introduce(net, ann, cy, "Make an invite")
	bobID, cyID := firstCode(bob.Page(contacts)), firstCode(cy.Page(contacts))

	page := ann.Page(messages + "/groups")
	ann.Want(page.Submit("Create", args{"name": "Choir"}).Text, "at least one member")
	page = page.Submit("Create", args{"name": "Choir", "members": []string{bobID}})
	page = page.Submit("Save", args{"name": "Altos", "members": []string{cyID}})
	ann.Want(page.Text, "1 added, 1 removed")
	page = page.Submit("Send", args{"message": "Rehearsal at six"})
	net.Settle()
	cy.Want(cy.Page(messages).Click("Ann").Text, "Rehearsal at six To the group Altos")
	bob.Want(bob.Page(messages).Text, "No messages yet")
	ann.Want(page.Submit("Delete", nil).Submit("Confirm", nil).Text, "No groups yet")
}

func TestShares(t *testing.T) {
	net, ann, bob := pair(t)
	for _, text := range []string{"Quinces ripen late " + markup, "Medlars need frost"} {
		id := bob.Create("store_memory", args{"content": text})
		bob.Confirm("share", args{"contact": "Ann", "share_type": "memory", "item_id": id})
	}
	net.Settle()
	ann.Want(ann.Page("/dashboard").Text, "2 shares from contacts")
	inbox := ann.Page(messages).Click("Shares (2)")
	preview := inbox.Click("Quinces")
	ann.Want(preview.Text, markup, "from Bob")
	ann.WantNo(inbox.HTML+preview.HTML, markup)
	kept := preview.Submit("Accept", nil).Submit("Confirm", nil)
	ann.Want(kept.Path, "/dashboard/memory/")
	ann.Want(kept.Text, "Quinces ripen late")
	ann.Want(inbox.Click("Medlars").Submit("Decline", nil).Submit("Confirm", nil).Text, "Nothing waits")
	ann.Want(ann.Page(contacts).Click("Bob").Text, "accepted", "declined")

	sent := bob.Page(contacts).Click("Ann")
	bob.Want(sent.Text, "Memory #1 delivered")
	bob.Want(sent.Submit("Withdraw", nil).Submit("Confirm", nil).Within("Memory #2").Text, "withdraw")
}

func TestRelays(t *testing.T) {
	net, ann, _ := pair(t)
	page := ann.Page(contacts + "/relays")
	ann.Want(page.Within(net.Relay.URL).Text, "Connected")
	net.Relay.Stop()
	net.Settle()
	ann.Want(ann.Page(contacts+"/relays").Text, "Out of reach")
	net.Relay.Start()
	net.Settle()
	ann.Want(ann.Page(contacts+"/relays").Text, "Connected")
	ann.Want(page.Submit("Add", args{"url": "nonsense"}).Text, "not a relay's address")
	page = page.Submit("Remove", nil)
	ann.Want(page.Text, "No relays")
	ann.WantNo(page.Submit("Add", args{"url": net.Relay.URL}).Text, "No relays")
}
