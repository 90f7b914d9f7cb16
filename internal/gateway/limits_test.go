package gateway_test

import (
	"testing"

	"github.com/crow-mcp/crow"
)

func TestNewLimitsHoldAtOnce(t *testing.T) {
	s := newSite(t)
	session := s.session()
	s.post("/mcp", call("crow_who"), session...).want(200, "laptop by http")
	events, messages := s.legacy("")
	_, err := crow.Exec(t.Context(), s.Env.DB, `UPDATE tokens SET limits = '{"only": ["blog"]}'`)
	s.must(err)

	s.WantNo(s.post("/mcp", call("crow_who"), session...).want(200).body+s.post("/mcp", call("crow_who")).want(200).body, "by http")
	s.post(messages, call("crow_who")).want(404, "connect again")
	awaitEnd(t, events)
	events, messages = s.legacy("")
	s.post(messages, call("crow_who")).want(202)
	s.WantNo(await(t, events), "by http")
	s.get("/page/fine").want(403)
	s.get("/health").want(200, `"externalServers":[]`)
	s.post("/blog-mcp/mcp", call("crow_posts")).want(200, "no posts")
}
