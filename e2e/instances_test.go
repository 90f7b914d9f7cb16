package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// pairInstances runs the two commands, which need no other Crow to be running.
func pairInstances(t *testing.T, host *harness.Home, hostName string, guest *harness.Home, guestName string) {
	t.Helper()
	pairing := harness.Start(t, host.Command(host.Binary, "instance", "pair", "--name", hostName))
	harness.Await(t, "the code", func() bool {
		return strings.Contains(pairing.Log(), "Waiting until") && strings.Contains(pairing.Log(), "crowpair1.")
	})
	code := regexp.MustCompile(`crowpair1\.\S+`).FindString(pairing.Log())
	harness.Contains(t, guest.Run("instance", "join", code, "--name", guestName), `Paired with "`+hostName)
	if pairing.Wait() != 0 {
		t.Fatal(pairing.Log())
	}
}

func TestInstancesPassOnChangesButNoCall(t *testing.T) {
	t.Parallel()
	relay := harness.NostrRelay(t)
	laptop, attic, shed := harness.NewHome(t, relay.Setting()), harness.NewHome(t, relay.Setting()), harness.NewHome(t, relay.Setting())
	pairInstances(t, attic, "attic", laptop, "laptop")
	pairInstances(t, attic, "attic", shed, "shed")
	shed.Run("call", "store_memory", "content=The padlock is 4411")
	attic.Run("instance", "expose", "laptop", "memory")
	shed.Run("instance", "expose", "attic", "memory")
	gateway, client := attic.Serve(), laptop.Stdio("router")
	shed.Serve()

	harness.Contains(t, client.Call("crow_tools", harness.Args{"instance_id": "attic", "action": "memory_stats"}), `From the instance "attic"`)
	onward := harness.Args{"instance_id": "shed", "action": "list_memories"}
	harness.Contains(t, client.Refused("crow_tools", onward), "no instance")
	harness.Contains(t, client.Refused("crow_tools", harness.Args{"instance_id": "attic", "action": "crow_tools", "params": onward}), "From the instance")
	harness.Contains(t, client.Refused("crow_tools", harness.Args{"instance_id": "attic", "action": "list_projects"}), "not exposed")
	callShed := func(token ...string) string {
		const request = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"crow_tools","arguments":{"instance_id":"shed","action":"list_memories"}}}`
		return gateway.Do("POST", "/router/mcp", request, map[string]string{
			"Authorization": "Bearer " + strings.TrimSpace(attic.Run(append([]string{"token", "create"}, token...)...)),
		}).Body
	}
	harness.Contains(t, callShed("owner"), "4411")
	harness.Contains(t, callShed("reader", "--read-only"), "cannot use")

	for name, home := range map[string]*harness.Home{"laptop": laptop, "shed": shed} {
		attic.Run("instance", "sync", name, "on")
		home.Run("instance", "sync", "attic", "on")
	}
	harness.Await(t, "the memory", func() bool { return strings.Contains(laptop.Run("call", "list_memories"), "4411") })
}

func TestInstancesPairCallAndSync(t *testing.T) {
	t.Parallel()
	relay := harness.NostrRelay(t)
	attic, laptop := harness.NewHome(t, relay.Setting()), harness.NewHome(t, relay.Setting())
	attic.Run("call", "store_memory", "content=Bins go out on Monday")

	pairInstances(t, attic, "attic", laptop, "laptop")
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
