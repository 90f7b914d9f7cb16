package sharing_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/sharing/relay/relaytest"
)

func TestRelays(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, factories()...)
	for kind, url := range map[string]string{"nostr": "wss://relay.example.org", "peer": "https://crow.example.org"} {
		c.Fail(crow.Invalid, "add_relay", args{"url": "ftp://example.org", "type": kind})
		c.Want(c.Call("add_relay", args{"url": url, "type": kind}), "Added")
		c.Want(c.Call("add_relay", args{"url": url + "/", "type": kind}), "already")
		c.Want(c.Call("discover_relays", nil), "1 relay.", url, kind)
		c.Call("remove_relay", args{"url": url})
		c.Fail(crow.NotFound, "remove_relay", args{"url": url})
	}
}

func TestPrivateRelayIsRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	address := strings.TrimPrefix(relaytest.New(t).URL, "ws://")
	c, allowed := crowtest.New(t, factories()...), crowtest.NewWith(t, map[string]string{"CROW_FETCH_ALLOW": address}, factories()...)
	for kind, scheme := range map[string]string{"nostr": "ws://", "peer": "http://"} {
		c.Want(c.Fail(crow.Denied, "add_relay", args{"url": scheme + address, "type": kind}), "CROW_FETCH_ALLOW")
		allowed.Want(allowed.Call("add_relay", args{"url": scheme + address, "type": kind}), "Added")
	}
}

func TestFindingSomeoneByEmail(t *testing.T) {
	t.Parallel()
	ann := crowtest.New(t, factories()...)
	gateway, _ := ann.Gateway()
	bob := crowtest.NewWith(t, map[string]string{"CROW_FETCH_ALLOW": "127.0.0.1"}, factories()...)
	profile := func() int {
		answer, err := bob.Env.Web.Get(t.Context(), crow.WebRequest{URL: gateway + "/discover/profile"})
		must(t, err)
		return answer.Status
	}
	find := func(email string) string { return bob.Call("find_contacts", args{"email": email}) }
	bob.Want(find("ann@example.org"), "no peer relay")
	bob.Call("add_relay", args{"url": gateway, "type": "peer"})
	bob.Want(find("ann@example.org"), "0 matches")
	hidden := profile()

	ann.Call("set_display_name", args{"name": "Ann"})
	ann.Call("set_discoverable", args{"email": "Ann@Example.org "})
	bob.Want(find("ann@example.org"), "1 match.", "crow:", "Ann")
	bob.Want(find("other@example.org"), "0 matches")
	if shown := profile(); hidden != http.StatusNotFound || shown != http.StatusOK {
		t.Errorf("the profile answered %d, then %d", hidden, shown)
	}
	ann.Call("set_discoverable", args{"email": "ann@example.org", "enabled": false})
	bob.Want(find("ann@example.org"), "0 matches")
}
