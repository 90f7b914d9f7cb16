package surface_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/stdio"
	"github.com/crow-mcp/crow/internal/surface"
)

func TestDirectServers(t *testing.T) {
	bothRevisions(t, func(t *testing.T, revision string) {
		_, set := newSet(t)
		c := connect(t, set, "yard", revision)
		if hello := c.InitializeResult(); hello.ServerInfo.Name != "crow-garden" || hello.ServerInfo.Version != "1.2.3" || hello.ProtocolVersion != revision {
			t.Errorf("met %+v under %s", hello.ServerInfo, hello.ProtocolVersion)
		}
		c.wantTools("list_beds get_weather")
		c.want("crow_list_beds", `{"text":5}`, "list_beds ran with 5")
		c.want("crow_list_beds", `{}`, "error:", "text")
		c.want("crow_list_bed", `{}`, "error:", "Did you mean crow_list_beds?")
		c.want("crow_add_note", `{"text":"x"}`, "error:", "crow-notes")
		if scope := must(c.ListTools(t.Context(), nil)).CacheScope; scope != "private" {
			t.Errorf("the cache scope is %q", scope)
		}

		c = connect(t, set, surface.Tools, revision)
		c.wantTools("set_alarm read_result")
		c.want("crow_set_alarm", `{"text":"six"}`, "ran with six")

		_, set = newSet(t, notes)
		connect(t, set, surface.Tools, revision).wantTools("")
	})
}

func TestServersAreSharedExceptCore(t *testing.T) {
	c, set := newSet(t)
	first := must(set.ServerFor(t.Context(), "core"))
	if must(set.ServerFor(t.Context(), "yard")) != must(set.ServerFor(t.Context(), "garden")) || first == must(set.ServerFor(t.Context(), "core")) {
		t.Error("garden must be one server, and core one for each client")
	}
	_, err := set.ServerFor(t.Context(), "gardn")
	c.Want(fmt.Sprint(err), "Did you mean garden?")
}

func TestAnnotationsFollowEffects(t *testing.T) {
	_, set := newSet(t)
	got := map[string]string{}
	for _, mode := range []string{"notes", "garden", "router"} {
		for _, tool := range must(set.Tools(mode)) {
			a := tool.Annotations
			got[tool.Name] = fmt.Sprint(a.ReadOnlyHint, *a.DestructiveHint, *a.OpenWorldHint)
		}
	}
	for name, want := range map[string]string{ // read-only, destructive, open world
		"crow_whoami": "true false false", "crow_add_note": "false false false", "crow_drop_note": "false true false",
		"crow_get_weather": "true false true", "crow_notes": "false true false", "crow_garden": "true false true",
	} {
		if got[name] != want {
			t.Errorf("%s: got %s, want %s", name, got[name], want)
		}
	}
}

func TestInstructionsAreFreshAndBounded(t *testing.T) {
	bothRevisions(t, func(t *testing.T, revision string) {
		c, set := newSet(t)
		for _, motto := range []string{"Be brief.", "Be kind.", strings.Repeat("é", 3000)} {
			c.Setenv("MOTTO", motto)
			text := connect(t, set, "router", revision).InitializeResult().Instructions
			c.Want(text, motto[:8], "crow_discover")
			if utf8.RuneCountInString(text) > 2048 {
				t.Errorf("%d characters", utf8.RuneCountInString(text))
			}
		}
	})
}

func TestPromptsAndResources(t *testing.T) {
	for _, mode := range []string{"notes", "router", "core"} {
		c, set := newSet(t)
		client := connect(t, set, mode, handshake)
		greet := func(who string) (*mcp.GetPromptResult, error) {
			return client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "greet", Arguments: map[string]string{"who": who}})
		}
		for who, code := range map[string]int64{"nobody": jsonrpc.CodeInvalidParams, "secret": jsonrpc.CodeInternalError, "panic": jsonrpc.CodeInternalError} {
			_, err := greet(who)
			if wire, ok := errors.AsType[*jsonrpc.Error](err); !ok || wire.Code != code || strings.Contains(wire.Message, "swordfish") {
				t.Errorf("%s, %s: got %v", mode, who, err)
			}
		}
		c.Want(must(greet("Ann")).Messages[0].Content.(*mcp.TextContent).Text, "Hello Ann")
		read := must(client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "notes://me"}))
		c.Want(read.Contents[0].Text+read.Contents[0].MIMEType+read.CacheScope, "Name:tester", "text/plain", "private")
	}
}

func TestCaller(t *testing.T) {
	bothRevisions(t, func(t *testing.T, revision string) {
		_, set := newSet(t)
		connectAs(t.Context(), t, set, "notes", revision, "a\n\x1b"+strings.Repeat("b", 500)).
			want("crow_whoami", `{}`, "{Name:a  "+strings.Repeat("b", 61)+" Via:stdio}")
		connectAs(crow.WithCaller(t.Context(), crow.Caller{Name: "phone", Via: "http"}), t, set, "notes", revision, "owner").
			want("crow_whoami", `{}`, "{Name:phone Via:http}")
	})
}

func TestCallerIsTheTokenHolder(t *testing.T) {
	c, set := newSet(t)
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour), Extra: map[string]any{"caller": crow.Caller{Name: token, Via: "http"}}}, nil
	}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return must(set.ServerFor(t.Context(), "notes")) }, &mcp.StreamableHTTPOptions{Stateless: true})
	req := httptest.NewRequest("POST", "/", strings.NewReader(request(1, "crow_whoami", `{}`)))
	req.Header = http.Header{"Authorization": {"Bearer laptop"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response := httptest.NewRecorder()
	auth.RequireBearerToken(verify, nil)(handler).ServeHTTP(response, req)
	c.Want(response.Body.String(), "{Name:laptop Via:http}")
}

func request(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, args)
}

// exchange sends a handshake and the lines at once, and returns the output.
func exchange(t testing.TB, set *surface.Set, mode string, lines ...string) string {
	const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}`
	var out bytes.Buffer
	if err := stdio.Serve(t.Context(), must(set.ServerFor(t.Context(), mode)), strings.NewReader(hello+"\n"+strings.Join(lines, "\n")), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRawExchanges(t *testing.T) {
	c, set := newSet(t)
	c.Want(exchange(t, set, "router", request(1, "crow_notes", `{"action":"add_note","text":"a\ud800"}`)), "lone surrogate", `"isError":true`)
	c.Want(exchange(t, set, "router", request(1, "crow_tools", `{"action":"set_alarm","text":"a\ud800"}`)), "lone surrogate")
	c.Want(exchange(t, set, "notes", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"crow_whoami"}}`), "Name:unnamed")
	_, bare := newSet(t, notes)
	c.Want(exchange(t, bare, "tools", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`), `"tools":[]`)
	c.Want(exchange(t, set, "notes", `{"jsonrpc":"2.0","id":1,"method":"logging/setLevel","params":{"level":"info"}}`), `"id":1,"result":{}`)
	c.Want(exchange(t, set, "notes", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"nothing",`+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`),
		`"isError":true`, `"resultType":"complete"`)
}

func TestPipelinedWritesRunInOrder(t *testing.T) {
	type step struct {
		N int `json:"n" max:"100"`
	}
	var ran []int
	_, set := newSet(t, func(*crow.Env) crow.Server {
		return crow.Server{Name: "steps", Summary: "Take steps.", Category: true, Tools: []crow.Tool{
			crow.NewTool("crow_step", "Take one.", crow.Adds, func(_ context.Context, in step) (crow.Result, error) {
				time.Sleep(time.Duration(in.N%3) * 2 * time.Millisecond)
				ran = append(ran, in.N)
				return crow.Result{}, nil
			})}}
	})
	var lines []string
	for n := 1; n <= 60; n++ {
		lines = append(lines, request(n, "crow_steps", fmt.Sprintf(`{"action":"step","n":%d}`, n)))
	}
	if exchange(t, set, "router", lines...); len(ran) != 60 || !slices.IsSorted(ran) {
		t.Errorf("ran as %v", ran)
	}
}

// BenchmarkStart times a stdio server's way to its list of tools.
func BenchmarkStart(b *testing.B) {
	c, _ := newSet(b, crowd(24))
	for _, mode := range []string{"router", "core", "crowd"} {
		b.Run(mode, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				exchange(b, surface.New(apptest.Of(c).Catalog, surface.Options{}), mode, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
			}
		})
	}
}

// BenchmarkCall times pipelined calls of an action that does nothing.
func BenchmarkCall(b *testing.B) {
	_, set := newSet(b)
	lines := make([]string, b.N)
	for i := range lines {
		lines[i] = request(i+1, "crow_notes", `{"action":"add_note","params":{"text":"The kettle is in the shed."}}`)
	}
	b.ReportAllocs()
	b.ResetTimer()
	exchange(b, set, "router", lines...)
}
