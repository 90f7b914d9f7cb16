package outside_test

import (
	"encoding/json"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestMain(m *testing.M) {
	outsidetest.Main()
	m.Run()
}

const backend = "backend-1"

// A rig is a Crow with one mock registered as a backend.
type rig struct {
	*crowtest.Crow
	t    testing.TB
	mock *outsidetest.Mock
	reg  crow.Registration
}

func newRig(t testing.TB, variables ...string) rig {
	r := rig{Crow: crowtest.New(t), t: t, mock: outsidetest.New(t)}
	r.reg = crow.Registration{Name: backend, Title: "Mock", Kind: crow.OutsideCommand, Connection: r.mock.Connection(variables...), Project: 1, Page: "/dashboard/projects/1"}
	r.ok(r.register(r.reg))
	return r
}

func approved(t testing.TB) rig {
	r := newRig(t)
	r.Approve(backend)
	return r
}

// another is the same rig in a second process.
func (r rig) another() rig {
	r.Crow = r.Another()
	return r
}

func (r rig) register(reg crow.Registration) error {
	return r.Env.DB.Write(r.t.Context(), func(tx crow.Tx) error { return r.Env.Outside.Register(r.t.Context(), tx, reg) })
}

func (r rig) add(reg crow.Registration) error {
	review, err := apptest.Of(r).Outside.Preview(reg)
	if err != nil {
		return err
	}
	return apptest.Of(r).Outside.Add(r.t.Context(), reg, review.Digest)
}

// try calls "tool" of the backend, or "server/tool".
func (r rig) try(tool, args string) (crow.OutsideResult, error) {
	server, name, ok := strings.Cut(tool, "/")
	if !ok {
		server, name = backend, tool
	}
	return r.Env.Outside.Call(r.t.Context(), crow.OutsideCall{Server: server, Tool: name, Args: json.RawMessage(args)})
}

func (r rig) text(tool string) string {
	r.t.Helper()
	result, err := r.try(tool, "")
	r.ok(err)
	return result.Text()
}

func (r rig) fails(tool string, kind crow.Kind, words string) {
	r.t.Helper()
	_, err := r.try(tool, "")
	r.is(err, kind, words)
}

func (r rig) is(err error, kind crow.Kind, words string) {
	r.t.Helper()
	if crow.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("got %v (%s), want %s with %q", err, crow.KindOf(err), kind, words)
	}
}

func (r rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) state(want crow.OutsideState) crow.OutsideStatus {
	r.t.Helper()
	s, err := r.Env.Outside.Status(r.t.Context(), backend)
	if r.ok(err); s.State != want {
		r.t.Fatalf("got %+v, want %s", s, want)
	}
	return s
}

func (r rig) exec(query string, args ...any) {
	r.t.Helper()
	_, err := crow.Exec(r.t.Context(), r.Env.DB, query, args...)
	r.ok(err)
}

func (r rig) eventually(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("it never happened that %s", what)
		}
	}
}

func (r rig) ends(pid string) {
	r.t.Helper()
	id, err := strconv.Atoi(pid)
	r.ok(err)
	r.eventually("process "+pid+" ended", func() bool {
		p, err := os.FindProcess(id)
		if err != nil {
			return true
		}
		defer func() { _ = p.Release() }()
		return runtime.GOOS != "windows" && p.Signal(syscall.Signal(0)) != nil
	})
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}
