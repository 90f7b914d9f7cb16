package gateway_test

import (
	"testing"
	"time"

	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestAbandonedSessionsShareOneBackend(t *testing.T) {
	s, mock := newSite(t), outsidetest.New(t)
	s.Integrate("north", mock.Connection())
	before := mock.Starts()
	for range 30 {
		id := s.post("/tools/mcp", hello).want(200).header.Get("Mcp-Session-Id")
		s.post("/tools/mcp", call("lookup"), "Mcp-Session-Id", id, "Mcp-Protocol-Version", "2025-06-18").want(200, "found")
	}
	if started := mock.Starts() - before; started != 1 {
		t.Errorf("the backend was started %d times", started)
	}
}

func TestABackendThatHangsAtItsStartHoldsUpNoListing(t *testing.T) {
	const list = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	s, broken := newSite(t), outsidetest.New(t)
	s.Integrate("north", outsidetest.New(t).Connection())
	s.Integrate("south", broken.Connection())
	broken.SetMode(outsidetest.HangsAtStart)
	before, hung := broken.Starts(), make(chan answer, 1)
	go func() { hung <- s.post("/tools/mcp", call("south_lookup")) }()
	for deadline := time.Now().Add(patience); broken.Starts() == before; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the backend never started")
		}
	}
	s.post("/tools/mcp", list).want(200, "north_lookup", "south_lookup")
	s.post("/tools/mcp", call("north_lookup")).want(200, "found")
	if len(hung) > 0 {
		t.Fatal("the listing waited for the start to be given up")
	}
	s.must(apptest.Of(s).Outside.Delete(t.Context(), "south"))
	(<-hung).want(200, `"isError":true`)
}
