package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

func integrate(home *harness.Home, name string, command ...string) string {
	return home.Run(append([]string{"integration", "add", name, "--yes", "--"}, command...)...)
}

func viaTools(action string, params args) args {
	return args{"name": "crow_tools", "arguments": args{"action": action, "params": params}}
}

// everything returns the shell's words for the MCP project's test server.
func everything(t *testing.T) string {
	t.Helper()
	return "node '" + filepath.Join(installed(t, "NPM_SERVERS"), "node_modules/@modelcontextprotocol/server-everything/dist/index.js") + "'"
}

func TestIntegrationPassesContentIntact(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	command := npx(t, "server-everything")
	integrate(home, "everything", command...)
	direct, router := harness.Connect(t, home.Command(command[0], command[1:]...)), home.Stdio("router")
	harness.Contains(t, router.Call("crow_discover", args{"query": "sum of two numbers"}), "get-sum")
	if running := router.Descendants(); len(running) > 0 {
		t.Errorf("to find a tool, Crow started %v", running)
	}

	for _, call := range []struct {
		tool   string
		params args
		holds  string
	}{
		{"echo", args{"message": "naïve <b>\n🐦"}, "🐦"},
		{"get-tiny-image", args{}, "image/png"},
		{"get-annotated-message", args{"messageType": "error", "includeImage": true}, "audience"},
		{"get-resource-links", args{"count": 2}, "resource_link"},
		{"get-structured-content", args{"location": "Chicago"}, "structuredContent"},
		{"gzip-file-as-resource", args{"data": "data:text/plain,rook", "outputType": "resource"}, "blob"},
	} {
		var want, got args
		direct.Request("tools/call", args{"name": call.tool, "arguments": call.params}, &want)
		router.Request("tools/call", viaTools("everything/"+call.tool, call.params), &got)
		harness.Contains(t, fmt.Sprint(got), call.holds)
		for _, part := range []string{"content", "structuredContent"} {
			if !reflect.DeepEqual(got[part], want[part]) {
				t.Errorf("%s gave the %s\n%.500v\nwant\n%.500v", call.tool, part, got[part], want[part])
			}
		}
	}
	if env := router.Call("crow_tools", args{"action": "get-env"}); !strings.Contains(env, "PATH") || strings.Contains(env, "CROW_MODEL") {
		t.Errorf("the server's environment is not the allowlist: %s", env)
	}
}

func TestIntegrationProgressAndCancellation(t *testing.T) {
	t.Parallel()
	home, heard := harness.NewHome(t), filepath.Join(t.TempDir(), "heard")
	integrate(home, "everything", "sh", "-c", "tee '"+heard+"' | "+everything(t))
	c := home.Stdio("router")
	begin := func(token string, seconds, steps int) func(any) error {
		call := viaTools("everything/trigger-long-running-operation", args{"duration": seconds, "steps": steps})
		call["_meta"] = args{"progressToken": token}
		return c.Send("tools/call", call)
	}
	progress := func(token string) (steps []string) {
		for _, m := range c.Unasked() {
			var p struct {
				ProgressToken   string
				Progress, Total int
			}
			if m.Method == "notifications/progress" && json.Unmarshal(m.Params, &p) == nil && p.ProgressToken == token {
				steps = append(steps, fmt.Sprint(p.Progress, "/", p.Total))
			}
		}
		return steps
	}
	var result args
	harness.Must(t, begin("short", 1, 3)(&result))
	harness.Contains(t, fmt.Sprint(progress("short"), result), "[1/3 2/3 3/3]", "completed")

	begin("long", 600, 6000)
	harness.Await(t, "the long call to begin", func() bool { return progress("long") != nil })
	c.CancelLast()
	var input []byte
	harness.Await(t, "the server to be told", func() bool {
		input, _ = os.ReadFile(heard)
		return strings.Contains(string(input), "notifications/cancelled")
	})
	id := harness.Match(t, string(input), `"requestId":([^,}]+)`)
	harness.Contains(t, harness.Match(t, string(input), `.*"duration":600.*`), `"id":`+id)
	harness.Contains(t, c.Call("crow_tools", args{"action": "get-sum", "params": args{"a": 2, "b": 40}}), "42")
}

func TestIntegrationStartedByUvx(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	python, _, err := home.Exec("python", "-c", "import sys; print(sys.executable, end='')")
	harness.Must(t, err)
	integrate(home, "clock", "uvx", "--offline", "--no-index", "--find-links", installed(t, "UVX_WHEELS"), "--python", python, "mcp-server-time")
	c := home.Stdio("router")
	convert := args{"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
	harness.Contains(t, c.Call("crow_tools", args{"action": "clock/convert_time", "params": convert}), "T21:00:00+09:00")
	convert["target_timezone"] = "Middle/Earth"
	harness.Contains(t, c.Refused("crow_tools", args{"action": "clock/convert_time", "params": convert}), "Middle/Earth")
	running := c.Descendants()
	harness.Contains(t, fmt.Sprint(running), "mcp-server-time")
	c.Close()
	awaitEnd(t, running)
}

func TestNothingOutlivesAKilledCrow(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	integrateStubborn(t, home)
	c := home.Stdio("router")
	c.Call("crow_tools", args{"action": "stubborn/echo", "params": args{"message": "up"}})
	c.Call("crow_create_project", args{"name": "Marsh"})
	c.Call("crow_tools", args{"action": "data_create_database", "params": args{"project_id": 1, "name": "birds"}})
	before := len(c.Descendants())
	c.Begin("crow_data_query", args{"backend_id": 1, "sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"})
	harness.Await(t, "the endless query to be under way, so that another needs a process of its own", func() bool {
		c.Call("crow_data_query", args{"backend_id": 1, "sql": "SELECT 1"})
		return len(c.Descendants()) > before
	})
	killWithStubborn(t, c.Process)
}

func TestNothingOutlivesAKilledGateway(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	integrateStubborn(t, home)
	g := home.Serve()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"up"}}}`
	harness.Contains(t, g.Do(http.MethodPost, "/stubborn/mcp", call, nil).Body, "Echo: up")
	killWithStubborn(t, g.Process)
}

// integrateStubborn adds a server with workers. One is in a session of its own, one
// is an orphan too, and none heeds SIGTERM or the end of its input.
func integrateStubborn(t *testing.T, home *harness.Home) {
	t.Helper()
	integrate(home, "stubborn", "sh", "-c", "trap '' TERM HUP; setsid sleep 601 & (setsid sleep 602 &); "+everything(t)+"; sleep 603")
}

// killWithStubborn kills a Crow that runs that server, and waits for all its descendants to end.
func killWithStubborn(t *testing.T, c *harness.Process) {
	t.Helper()
	running := c.Descendants()
	t.Cleanup(func() {
		for pid := range running {
			if t.Failed() && harness.Alive(pid) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	})
	harness.Contains(t, fmt.Sprint(running), ":sleep 601", ":sleep 602", ":node ")
	c.Kill()
	awaitEnd(t, running)
}

func TestNothingOutlivesAKilledClient(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	integrate(home, "forking", "sh", "-c", "sleep 604 & exec "+everything(t))
	client, _ := sdks[0].connect(t, home, "stdio", "router")
	client.Call("crow_tools", args{"action": "forking/echo", "params": args{"message": "up"}})
	running := client.Descendants()
	harness.Contains(t, fmt.Sprint(running), "stdio router", ":sleep 604", ":node ")
	client.Kill()
	awaitEnd(t, running)
}
