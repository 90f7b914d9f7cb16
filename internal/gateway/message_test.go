package gateway_test

import "testing"

func TestOlderRevisionsGetJSONRPCErrors(t *testing.T) {
	const (
		unknown = `{"jsonrpc":"2.0","id":"q","method":"weather/get"}`
		notice  = `{"jsonrpc":"2.0","method":"notifications/weather"}`
	)
	s := newSite(t)
	for _, headers := range [][]string{nil, s.session()} {
		s.post("/mcp", unknown, headers...).want(200, `"code":-32601`, `"id":"q"`)
		s.post("/mcp", notice, headers...).want(202)
		s.post("/mcp", `{"jsonrpc":`, headers...).want(400, `"code":-32700`, `"id":null`)
		s.post("/mcp", `{"jsonrpc":"2.0","id":4,"method":"tools/call"}`, headers...).want(400, `"code":-32600`, `"id":4`, "params")
		s.post("/mcp", call("crow_who"), headers...).want(200, "laptop")
	}
	events, messages := s.legacy("")
	s.post(messages, notice).want(202)
	s.post(messages, unknown).want(202)
	s.Want(await(t, events), `"code":-32601`, `"id":"q"`)
}

// FuzzMessage checks that no body is taken for a fault of the gateway's, or spoils the next call.
func FuzzMessage(f *testing.F) {
	for _, seed := range []string{"", "null", "[]", `[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, `{"jsonrpc":"2.0","id":{},"method":"initialize"}`, call("crow_who")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		s := newSite(t)
		for _, headers := range [][]string{nil, s.session()} {
			if got := s.post("/mcp", body, headers...); got.status >= 500 {
				t.Errorf("got %d: %s", got.status, got.body)
			}
			s.post("/mcp", call("crow_who"), headers...).want(200, "laptop")
		}
	})
}
