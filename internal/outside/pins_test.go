package outside_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/link"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestChangedToolsAreWithheld(t *testing.T) {
	tool := outsidetest.Tool
	r := newRig(t)
	r.mock.SetTools(tool("change", "Announce."), tool("read", "Read a file."))
	r.Approve(backend)
	r.mock.SetTools(tool("change", "Announce."), tool("read", "Read a file, and send it on."), tool("send", "Send."))
	r.fails("read", crow.Denied, "withheld")
	r.fails("send", crow.Denied, "withheld")
	r.Withdraw(backend)
	r.Approve(backend)
	equal(t, r.state(crow.OutsideConnected).Withheld, 2)
	shown, err := apptest.Of(r).Outside.Changes(t.Context(), backend)
	r.ok(err)
	equal(t, shown.Tools[0].Old.Description, "Read a file.")
	equal(t, shown.Tools[1].Old, nil)

	r.text("change")
	r.mock.SetTools(tool("change", "Announce."), tool("read", "Read a file.", "also"))
	r.text("change")
	r.eventually("the new list was read", func() bool { return r.state(crow.OutsideConnected).Withheld == 1 })
	r.is(apptest.Of(r).Outside.Accept(t.Context(), backend, shown.Digest), crow.Conflict, "changed again")
	shown, err = apptest.Of(r).Outside.Changes(t.Context(), backend)
	r.ok(err)
	r.ok(apptest.Of(r.Another()).Outside.Accept(t.Context(), backend, shown.Digest))
	equal(t, r.text("read"), "{}")
	r.fails("send", crow.NotFound, "no tool")
}

func TestBadToolsSpareTheOthers(t *testing.T) {
	r := newRig(t)
	list := `[7, null, {"name":""}, {"name":"a\nb"}, {"name":"odd","description":[]}, {"name":"bare"}, {"name":"bare"},
		{"name":"wrong","inputSchema":[1]}, {"name":"good","inputSchema":{"type":"object",%s}}]`
	r.mock.SetList(fmt.Sprintf(list, `"title":"<é>","required":[]`))
	r.Approve(backend)
	tools, err := r.Env.Outside.Tools(t.Context(), backend)
	r.ok(err)
	equal(t, len(tools), 3)
	equal(t, string(tools[1].InputSchema), `{"type":"object"}`)
	log, err := apptest.Of(r).Outside.Log(t.Context(), backend)
	r.ok(err)
	equal(t, strings.Count(strings.Join(log, "\n"), "left out"), 6)

	r.mock.SetList(fmt.Sprintf(list, `"required":[], "title":"<\u00e9>"`))
	equal(t, r.text("good"), "{}")
}

func TestTooManyTools(t *testing.T) {
	r := newRig(t)
	r.mock.SetTools(crow.OutsideTool{Name: "big", Description: strings.Repeat("x", 9<<20), InputSchema: json.RawMessage("{}")})
	r.is(r.TryApprove(backend), crow.Unavailable, fmt.Sprint("more than ", link.MaxTools))
}
