package gateway_test

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func TestSDKClientOnBothTransports(t *testing.T) {
	s := newSite(t)
	web := &http.Client{Transport: bearer(s.token)}
	for version, transport := range map[string]mcp.Transport{
		"2026-07-28": &mcp.StreamableClientTransport{Endpoint: s.gateway.URL() + "/router/mcp", HTTPClient: web},
		"2025-11-25": &mcp.SSEClientTransport{Endpoint: s.gateway.URL() + "/router/sse", HTTPClient: web},
	} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		s.must(err)
		if got := session.InitializeResult().ProtocolVersion; got != version {
			t.Errorf("%T agreed on %s, want %s", transport, got, version)
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "crow_memory", Arguments: map[string]any{"action": "who"}})
		s.must(err)
		s.Want(result.Content[0].(*mcp.TextContent).Text, "laptop by http")
		s.must(session.Close())
	}
}

func TestOlderRevisionsShareTheEndpoint(t *testing.T) {
	s := newSite(t)
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		id := s.post("/mcp", strings.Replace(hello, "2025-06-18", version, 1)).want(200, version).header.Get("Mcp-Session-Id")
		s.post("/mcp", call("crow_who"), "Mcp-Session-Id", id, "Mcp-Protocol-Version", version).want(200, "laptop by http")
		s.post("/mcp", call("crow_who"), "Mcp-Session-Id", id, "Mcp-Protocol-Version", "1999-01-01").want(400, "2025-11-25")
	}
	if id := s.post("/mcp", call("crow_who")).want(200, "laptop by http").header.Get("Mcp-Session-Id"); id != "" {
		t.Errorf("a call without a handshake was given the session %s", id)
	}
}

func TestEveryPrefixHasBothTransportsAndNeedsAToken(t *testing.T) {
	s := newSite(t)
	for prefix, name := range map[string]string{
		"": "crow-memory", "/memory": "crow-memory", "/notes": "crow-memory", "/blog-mcp": "crow-blog", "/router": "crow-router", "/tools": "crow-tools",
	} {
		s.post(prefix+"/mcp", hello).want(200, name)
		events, messages := s.legacy(prefix)
		s.Want(messages, prefix+"/messages?sessionId=")
		s.post(messages, hello).want(202)
		s.Want(await(t, events), name)

		s.post(prefix+"/mcp", hello, "Authorization", "").want(401)
		s.get(prefix+"/sse", "Authorization", "").want(401)
		s.post(messages, hello, "Authorization", "").want(401)
	}
	s.post("/blog/mcp", hello).want(200, "crow-blog")
	s.post("/blog/mcp", hello, "Authorization", "").want(401)
}

func TestRouterCanBeDisabled(t *testing.T) {
	s := newSite(t, "CROW_DISABLE_ROUTER", "1")
	s.post("/router/mcp", hello).want(404)
	s.get("/health").want(200, `"routerMode":null`)
}

func TestServerRoutes(t *testing.T) {
	s := newSite(t)
	s.get("/page/fine", "Authorization", "").want(401)
	s.get("/page/missing").want(404, "no such page")
	s.WantNo(s.get("/page/broken").want(500).body+s.get("/page/panics").want(500).body, "secret detail")
	s.get("/page/fine").want(200, "for laptop")
}

func TestBodies(t *testing.T) {
	s := newSite(t)
	upload := func(size int) string {
		return strings.Replace(call("crow_measure"), "{}", `{"data":"`+strings.Repeat("A", size)+`"}`, 1)
	}
	for _, headers := range [][]string{nil, s.session()} {
		s.post("/mcp", upload(1_500_000), headers...).want(200, "1500000 bytes")
		s.post("/mcp", upload(5<<20), headers...).want(413, "4 MiB")
		unannounced := s.request(http.MethodPost, "/mcp", "", headers...)
		unannounced.Body, unannounced.ContentLength = io.NopCloser(strings.NewReader(upload(4<<20))), -1
		s.send(unannounced).want(413)
		s.post("/mcp", `{"jsonrpc":`, headers...).want(400)
		s.post("/mcp", call("crow_who"), append(headers, "Content-Type", "text/plain")...).want(415)
		s.post("/mcp", call("crow_who"), headers...).want(200, "laptop")
	}
}

func TestHealthReportsDamageThatACallHasMet(t *testing.T) {
	s := newSite(t)
	s.stop()
	db, path := apptest.Of(s).DB, apptest.Of(s).Config.DBPath
	_, err := crow.Exec(t.Context(), db, "CREATE TABLE fragile AS SELECT 'text' AS a")
	s.must(err)
	offset, err := crow.One[int](t.Context(), db,
		"SELECT (rootpage - 1) * (SELECT * FROM pragma_page_size) FROM sqlite_schema WHERE name = 'fragile'")
	s.must(err)
	s.must(db.Close())
	file, err := os.ReadFile(path)
	s.must(err)
	copy(file[offset:], "no longer a page")
	s.must(os.WriteFile(path, file, 0o600))

	s.Crow = s.Another()
	s.start()
	s.get("/health").want(200)
	if _, err := crow.One[string](t.Context(), s.Env.DB, "SELECT a FROM fragile"); err == nil {
		t.Fatal("the damaged table was read")
	}
	s.get("/health").want(503, `"status":"damaged"`, "crow.db", "restore")
	s.WantNo(s.get("/health", "Authorization", "").want(503, "crow doctor").body, "crow.db")
}

func TestHealth(t *testing.T) {
	s := newSite(t)
	s.Integrate("diary", outsidetest.New(t).SetTools(outsidetest.Tool("write", "Write.")).Connection())
	body := s.get("/health", "Authorization", "").want(200, `"status":"ok"`, `"servers":["crow-memory","crow-blog"]`, `"externalServers":[]`).body
	var report struct{ ToolCounts map[string]int }
	s.must(json.Unmarshal([]byte(body), &report))
	want := map[string]int{"crow-memory": 3, "crow-blog": 1, "core": 4, "external": 1, "total": 5, "routerMode": 3}
	if !reflect.DeepEqual(report.ToolCounts, want) {
		t.Errorf("got %v, want %v", report.ToolCounts, want)
	}
	s.get("/health").want(200, `"externalServers":[{"id":"diary","name":"diary","tools":1}]`)
	reader, err := s.tokens.Create(t.Context(), "reader", auth.Limits{ReadOnly: true})
	s.must(err)
	s.get("/health", "Authorization", "Bearer "+reader).want(200, `"externalServers":[]`)
	s.get("/health", "Authorization", "Bearer wrong").want(401)
}
