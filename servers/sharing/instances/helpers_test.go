package instances_test

import (
	"context"
	"encoding/json"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/instances"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

type args = crowtest.Args

// A machine is a Crow with memory, sharing and a bell, whose rings are counted.
type machine struct {
	*couriertest.Crow
	t     testing.TB
	net   *couriertest.Network
	fleet *instances.Fleet
	name  string
	rings *atomic.Int32
}

// sharing is as much of that server as instances need.
func sharing(env *crow.Env) crow.Server {
	post := courier.New(env)
	fleet := instances.New(env, post)
	post.Handle(append(fleet.Handlers(), replica.Handlers(env, post)...)...)
	return crow.Server{
		Name: "sharing", Summary: "Pair.", Category: true, Files: os.DirFS(".."), Instances: fleet,
		Tools: fleet.Tools(), Panels: []crow.Panel{fleet.Panel()}, Jobs: append(replica.Jobs(env, post), post.Job(), fleet.Job()),
	}
}

type ringInput struct {
	Millis int `json:"millis,omitempty" max:"10000"`
}

func newMachine(t testing.TB, net *couriertest.Network, name string) *machine {
	return machineAt(t, net, name, t.TempDir())
}

func machineAt(t testing.TB, net *couriertest.Network, name, home string) *machine {
	m := &machine{t: t, net: net, name: name, rings: new(atomic.Int32)}
	ring := func(_ context.Context, in ringInput) (crow.Result, error) {
		time.Sleep(time.Duration(in.Millis) * time.Millisecond)
		return crow.Textf("Ring %d.", m.rings.Add(1)), nil
	}
	m.Crow = net.CrowWith(map[string]string{"CROW_HOME": home}, memory.New, sharing, func(*crow.Env) crow.Server {
		return crow.Server{Name: "bell", Summary: "Ring.", Tools: []crow.Tool{
			crow.NewTool("crow_ring", "Ring the bell.", crow.Adds, ring),
			crow.NewGatedTool("crow_toll", "Toll the bell.", crow.Changes, func(context.Context, ringInput) (string, error) { return "This wakes everyone.", nil }, ring),
		}}
	})
	m.fleet = apptest.Of(m).Catalog.Instances().(*instances.Fleet)
	return m
}

// twoPaired returns the machines attic and laptop.
func twoPaired(t testing.TB) (attic, laptop *machine) {
	net := couriertest.New(t)
	attic, laptop = newMachine(t, net, "attic"), newMachine(t, net, "laptop")
	attic.pairWith(laptop)
	return attic, laptop
}

func (m *machine) code() string {
	offer, err := m.fleet.Pair(m.Context(), m.name)
	m.must(offer, err)
	return offer.Code
}

func (m *machine) join(code string) error {
	_, err := m.fleet.Join(m.Context(), code, m.name, 20*time.Second)
	return err
}

func (m *machine) pairWith(other *machine) {
	m.t.Helper()
	m.must(nil, other.join(m.code()))
	m.net.Settle()
}

func (m *machine) must(_ any, err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) expose(to string, only ...string) {
	m.t.Helper()
	m.must(m.fleet.Expose(m.Context(), to, only, false))
}

// remote makes a call as crow_tools does, and requires that kind of error, or for "" none.
func remote(t testing.TB, from *crowtest.Crow, kind crow.Kind, instance, action string, params args) string {
	t.Helper()
	request, _ := json.Marshal(args{"action": action, "params": params})
	reply := apptest.Of(from).Catalog.CallInstance(from.Context(), instance, request)
	if crow.KindOf(reply.Err) != kind {
		t.Fatalf("%s on %s: got the kind %q, want %q: %s", action, instance, crow.KindOf(reply.Err), kind, reply.Text)
	}
	return reply.Text
}

func (m *machine) remote(kind crow.Kind, instance, action string, params args) string {
	m.t.Helper()
	return remote(m.t, m.Crow.Crow, kind, instance, action, params)
}

func (m *machine) wantRings(n int32) {
	m.t.Helper()
	if got := m.rings.Load(); got != n {
		m.t.Errorf("the bell of %s rang %d times, want %d", m.name, got, n)
	}
}

func (m *machine) wantError(err error, kind crow.Kind, part string) {
	m.t.Helper()
	if crow.KindOf(err) != kind {
		m.t.Fatalf("got %v, want an error of the kind %s", err, kind)
	}
	m.Want(err.Error(), part)
}
