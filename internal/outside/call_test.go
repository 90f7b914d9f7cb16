package outside_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/link"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestResultsPassThrough(t *testing.T) {
	r := approved(t)
	result, err := r.try("echo", "{\n \"n\": 4611686018427387905}")
	r.ok(err)
	equal(t, string(result.Structured), `{"n":4611686018427387905}`)
	result, err = r.try("media", "")
	r.ok(err)
	content, _ := json.Marshal(result.Content)
	equal(t, string(content), outsidetest.Media)
	equal(t, result.Text(), "a picture\na note")
	result, _ = r.try("fail", "")
	equal(t, result.IsError, true)
	result, _ = r.try("echo", `{"refuse":1}`)
	equal(t, result.IsError && result.Text() == "refused", true)
	equal(t, len(r.text("huge")), 1<<20)

	_, err = r.try("echo", "[1]")
	r.is(err, crow.Invalid, "object")
	r.fails("ecko", crow.NotFound, "echo")
	_, err = r.try("huge", fmt.Sprintf(`{"size":%d}`, link.MaxMessage))
	r.is(err, crow.Unavailable, "32 MiB")
	equal(t, r.text("echo"), "{}")
}

func TestCallersShareOneProcessUntilItIsIdle(t *testing.T) {
	r := approved(t)
	var callers sync.WaitGroup
	for i := range 30 {
		callers.Go(func() {
			args := fmt.Sprintf(`{"i":%d}`, i)
			if result, err := r.try("echo", args); err != nil || result.Text() != args {
				t.Error(result.Text(), err)
			}
		})
	}
	callers.Wait()
	equal(t, r.mock.Starts(), 2)

	r.Setenv("CROW_OUTSIDE_IDLE_TIMEOUT", "1ms")
	other := r.another()
	r.ends(other.text("pid"))
	equal(t, other.text("echo"), "{}")
	r.state(crow.OutsideConnected)
}

func TestProgressAndCancellation(t *testing.T) {
	r := approved(t)
	r.Setenv("CROW_OUTSIDE_CALL_TIMEOUT", "1")
	var reports []crow.Progress
	_, err := r.Env.Outside.Call(t.Context(), crow.OutsideCall{Server: backend, Tool: "progress", Args: json.RawMessage(`{"steps":12,"ms":100}`),
		Progress: func(p crow.Progress) { reports = append(reports, p) }})
	r.ok(err)
	equal(t, len(reports), 12)
	equal(t, reports[11], crow.Progress{Progress: 12, Total: 12, Message: "step 12"})

	ctx, cancel := context.WithCancel(t.Context())
	failure := make(chan error)
	go func() {
		_, err := r.Env.Outside.Call(ctx, crow.OutsideCall{Server: backend, Tool: "hang"})
		failure <- err
	}()
	r.eventually("the call arrived", func() bool { return slices.Contains(r.mock.Events(), "hanging") })
	cancel()
	equal(t, errors.Is(<-failure, context.Canceled), true)
	r.eventually("the server heard", func() bool { return slices.Contains(r.mock.Events(), "cancelled") })
	r.fails("hang", crow.Unavailable, "did not answer within 1s")
	equal(t, r.mock.Starts(), 2)
}

func TestCrashesAreHeardMaskedAndBackedOff(t *testing.T) {
	r := newRig(t, "MOCK_SECRET")
	r.is(r.TryApprove(backend), crow.Unavailable, "set MOCK_SECRET")
	r.SetSecret("MOCK_SECRET", "swordfish")
	r.SetSecret("OTHER_SECRET", "halibut")
	env := r.text("env")
	equal(t, strings.Contains(env, "swordfish") && !strings.Contains(env, "halibut"), true)

	r.fails("crash", crow.Unavailable, "fatal: ***")
	equal(t, strings.Contains(r.state(crow.OutsideFailed).LastError, "fatal: ***"), true)
	log, err := apptest.Of(r).Outside.Log(t.Context(), backend)
	r.ok(err)
	equal(t, strings.Join(log, "|"), "mock is starting|fatal: ***")

	r.mock.SetMode(outsidetest.CrashesAtStart)
	r.fails("echo", crow.Unavailable, "fatal")
	r.fails("echo", crow.Unavailable, "not started again for 1s")
	r.Advance(time.Second)
	r.fails("echo", crow.Unavailable, "fatal")
	r.fails("echo", crow.Unavailable, "not started again for 2s")
	equal(t, r.mock.Starts(), 3)
	r.mock.SetMode(outsidetest.Healthy)
	r.Advance(2 * time.Second)
	equal(t, r.text("echo"), "{}")
	r.state(crow.OutsideConnected)
}

func TestEachServerGetsItsOwnValue(t *testing.T) {
	r := newRig(t)
	r.SetSecret("NORTH__API_KEY", "walrus")
	r.Integrate("north", r.mock.Connection("API_KEY"))
	r.SetSecret("API_KEY", "penguin")
	r.Integrate("south", r.mock.Connection("API_KEY"))
	equal(t, strings.Contains(r.text("north/env"), "API_KEY=walrus"), true)
	equal(t, strings.Contains(r.text("south/env"), "API_KEY=penguin"), true)
}

func TestJunk(t *testing.T) {
	hasty := crowtest.NewWith(t, map[string]string{"CROW_OUTSIDE_START_TIMEOUT": "3s"})
	r := newRig(t)
	r.mock.SetMode(outsidetest.PrintsJunk)
	r.is(rig{Crow: hasty, t: t}.add(crow.Registration{Name: "north", Kind: crow.OutsideCommand, Connection: r.reg.Connection}), crow.Unavailable, "<html>")
	r.mock.SetMode(outsidetest.PrintsBanner)
	r.Approve(backend)
	r.fails("junk", crow.Unavailable, "<html>")
	equal(t, r.text("echo"), "{}")
}

func TestACallerHearsOfJunkAtTheStart(t *testing.T) {
	r := approved(t)
	r.mock.SetMode(outsidetest.PrintsJunk)
	r.fails("echo", crow.Unavailable, `printed "<html>junk</html>" in place of an MCP message; if it is only slow to start`)
}

func TestAHungStartHoldsUpNothingElse(t *testing.T) {
	r := approved(t)
	r.Integrate("north", outsidetest.New(t).Connection())
	r.mock.SetMode(outsidetest.HangsAtStart)
	failure := make(chan error)
	go func() {
		_, err := r.try("echo", "")
		failure <- err
	}()
	r.eventually("it started", func() bool { return r.mock.Starts() == 2 })
	equal(t, r.text("north/echo"), "{}")
	r.Setenv("CROW_OUTSIDE_START_TIMEOUT", "200ms")
	r.another().fails("echo", crow.Unavailable, "within 200ms")
	equal(t, strings.Contains(r.state(crow.OutsideFailed).LastError, "within 200ms"), true)
	r.Withdraw(backend)
	r.is(<-failure, crow.Denied, "approval has ended")
}
