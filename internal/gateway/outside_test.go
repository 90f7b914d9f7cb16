package gateway_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestMain(m *testing.M) {
	outsidetest.Main()
	m.Run()
}

func TestOutsideCallsPassThrough(t *testing.T) {
	s, mock := newSite(t), outsidetest.New(t)
	s.Integrate("north", mock.Connection())
	s.post("/tools/mcp", call("media")).want(200, `"content":`+outsidetest.Media)
	s.post("/router/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"crow_tools",`+
		`"arguments":{"action":"north/progress","params":{"steps":"2"}},"_meta":{"progressToken":"p"}}}`).
		want(200, `"message":"step 1"`, `"message":"step 2"`, `"progressToken":"p"`, "done")

	session := []string{"Mcp-Session-Id", s.post("/tools/mcp", hello).header.Get("Mcp-Session-Id"), "Mcp-Protocol-Version", "2025-06-18"}
	done := make(chan answer, 1)
	go func() { done <- s.post("/tools/mcp", call("hang"), session...) }()
	awaitEvent(t, mock, "hanging")
	s.post("/tools/mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, session...).want(202)
	awaitEvent(t, mock, "cancelled")
	<-done
}

func awaitEvent(t *testing.T, mock *outsidetest.Mock, event string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !slices.Contains(mock.Events(), event); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the server never saw %q", event)
		}
	}
}

func TestFilteredTools(t *testing.T) {
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	s := newSite(t)
	s.Integrate("north", outsidetest.New(t).Connection())
	write := func(text string) {
		s.must(os.WriteFile(filepath.Join(apptest.Of(s).Config.Home, "clients.json"), []byte(text), 0o600))
	}
	s.post("/tools-pad/mcp", list).want(404, "clients.json")
	write("\ufeff" + `{"pad": {"allowSources": ["north"], "denyTools": ["env"]}}`)
	s.post("/tools-pad/mcp", list, "Authorization", "").want(401)
	s.WantNo(s.post("/tools-pad/mcp", list).want(200, `"name":"echo"`).body, `"name":"env"`, "crow_posts")
	s.post("/tools-pad/mcp", call("lookup")).want(200, "found")
	for _, name := range []string{"env", "north/env", "crow_posts"} {
		s.post("/tools-pad/mcp", call(name)).want(200, "not among", `"isError":true`)
	}
	write(`{"pad": {"denyTool": ["env"]}}`)
	s.post("/tools-pad/mcp", list).want(503, "denyTool")
}

func TestAnOutsideServerHasARoute(t *testing.T) {
	s := newSite(t)
	s.post("/north/mcp", hello).want(404, "Unknown server")
	s.Another().Integrate("north", outsidetest.New(t).Connection())
	s.post("/north/mcp", call("lookup")).want(200, "found")
	s.post("/north/mcp", call("crow_who")).want(200, "There is no tool")
	s.get("/health").want(200, `"id":"north"`)
	there, absent := s.post("/north/mcp", hello, "Authorization", "").want(401), s.post("/south/mcp", hello, "Authorization", "").want(401)
	if there.body != absent.body || there.header.Get("WWW-Authenticate") != absent.header.Get("WWW-Authenticate") {
		t.Errorf("a stranger can tell %v from %v", there, absent)
	}
	for _, limits := range []auth.Limits{{ReadOnly: true}, {Only: []string{"memory"}}} {
		secret, err := auth.NewTokens(s.Env).Replace(t.Context(), fmt.Sprint("bot-", limits.ReadOnly), limits)
		s.must(err)
		s.WantNo(s.post("/north/mcp", call("lookup"), "Authorization", "Bearer "+secret).want(404, "Unknown server").body, ", north")
	}
	for _, path := range []string{"/core/mcp", "/Memory/mcp", "/%7Bx/mcp", "/a%20b/mcp", "/north/other"} {
		s.post(path, hello).want(404)
	}
	s.must(apptest.Of(s).Outside.Delete(t.Context(), "north"))
	s.post("/north/mcp", hello).want(404)
}
