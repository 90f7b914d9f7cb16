package memory_test

import (
	"testing"

	"github.com/crow-mcp/crow/servers/memory"
)

func TestAnotherServersNoticeFollowsTheSettings(t *testing.T) {
	c := start(t)
	c.Call("notification_settings", args{"action": "set", "types_enabled": []string{"media"}})
	for _, n := range []memory.Notice{{Type: "media", Title: "A post is out", URL: "/blog/otters"}, {Title: "The disk is warm"}} {
		if err := memory.Notify(t.Context(), c.Env, n); err != nil {
			t.Fatal(err)
		}
	}
	c.Want(c.Call("check_notifications", nil), "1 notification.", "A post is out", "/blog/otters")
}
