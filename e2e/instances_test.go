package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

func TestInstancesPairCallAndSync(t *testing.T) {
	t.Parallel()
	relay := harness.NostrRelay(t)
	attic, laptop := harness.NewHome(t, relay.Setting()), harness.NewHome(t, relay.Setting())
	attic.Run("call", "store_memory", "content=Bins go out on Monday")

	// The two commands pair by themselves, with no other Crow running.
	pairing := harness.Start(t, attic.Command(attic.Binary, "instance", "pair", "--name", "attic"))
	harness.Await(t, "the code", func() bool {
		return strings.Contains(pairing.Log(), "Waiting until") && strings.Contains(pairing.Log(), "crowpair1.")
	})
	code := regexp.MustCompile(`crowpair1\.\S+`).FindString(pairing.Log())
	harness.Contains(t, laptop.Run("instance", "join", code, "--name", "laptop"), `Paired with "attic"`)
	if pairing.Wait() != 0 {
		t.Fatal(pairing.Log())
	}
	harness.Contains(t, attic.Run("instance", "expose", "laptop", "memory", "--read-only"), "memory (read-only)")
	b := browser.Open(t, laptop) // its gateway listens, so the client's process does not
	gateway, client := attic.Serve(), laptop.Stdio("router")
	harness.Await(t, "the terms", func() bool {
		return strings.Contains(client.Call("crow_discover", harness.Args{"category": "instances"}), "exposes: memory (read-only)")
	})

	search := harness.Args{"instance_id": "attic", "action": "search_memories", "params": harness.Args{"query": "bins"}}
	harness.Contains(t, client.Call("crow_tools", search), `From the instance "attic"`, "on Monday")
	harness.Contains(t, client.Refused("crow_tools", harness.Args{"instance_id": "attic", "action": "delete_memory", "id": 1}), "not exposed")
	harness.Await(t, "the activity log", func() bool {
		return regexp.MustCompile(`laptop.+instance.+search_memories`).MatchString(attic.Run("activity"))
	})

	attic.Run("instance", "sync", "laptop", "on")
	b.Go("/dashboard/instances")
	b.Screenshot("instances")
	b.Press("attic")
	b.Press("Turn sync on")
	harness.Await(t, "the memory", func() bool { return strings.Contains(laptop.Run("call", "list_memories"), "on Monday") })
	b.Click("All of projects")
	b.Press("Save access")
	b.Screenshot("instances-machine")

	gateway.Stop()
	attic.Run("call", "update_memory", "id=1", "content=Bins go out on Tuesday")
	laptop.Run("call", "update_memory", "id=1", "content=Bins go out on Friday "+browser.Hostile)
	attic.Serve()
	harness.Await(t, "the conflict", func() bool { return strings.Contains(laptop.Run("call", "list_sync_conflicts"), "Friday") })
	b.Go("/dashboard/instances/conflicts")
	b.Screenshot("instances-conflicts")
	b.Press("Keep both")
	harness.Await(t, "both texts", func() bool {
		all := attic.Run("call", "list_memories")
		return strings.Contains(all, "Tuesday") && strings.Contains(all, "Friday")
	})

	b.Go("/dashboard/instances")
	b.Press("Make a code")
	b.Screenshot("instances-code")
	attic.Run("instance", "revoke", "laptop")
	harness.Await(t, "the farewell", func() bool { return strings.Contains(laptop.Run("instance", "list"), "revoked") })
	harness.Contains(t, client.Refused("crow_tools", search), "has ended")
}
