// Package crowtest runs servers in a test: on a real database in a temporary
// home, with a clock that the test sets, and through the same call path as
// every client.
//
//	c := crowtest.New(t, recipes.New)
//	id := c.Create("add_recipe", crowtest.Args{"title": "Soup", "steps": "Boil."})
//	c.Want(c.Call("find_recipes", crowtest.Args{"query": "soup"}), "Boil.")
package crowtest

import (
	"log/slog"
	"maps"
	"net/http/cookiejar"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
)

// A Crow is one running instance. Its methods end the test when they fail.
type Crow struct {
	// Env is what the servers were given.
	Env *crow.Env

	app     *app.App
	t       testing.TB
	servers []crow.Factory
	caller  crow.Caller
	world   *world
}

// world is what the instances on one home share.
type world struct {
	mu       sync.Mutex
	now      time.Time
	settings map[string]string
	cookies  *cookiejar.Jar  // of the owner's browser
	started  map[string]bool // the jobs that [Crow.StartJob] has taken over
}

// Start is the time on a new instance's clock, which then stands still.
var Start = time.Date(2027, time.March, 10, 12, 0, 0, 0, time.UTC)

// New starts the servers in an empty home, and stops them when the test ends.
func New(t testing.TB, servers ...crow.Factory) *Crow {
	t.Helper()
	return NewWith(t, nil, servers...)
}

// NewWith is [New] with settings, such as CROW_TIMEZONE, which is UTC by
// default. There is no embedding model and no Nostr relay. The process's
// own environment is not read.
func NewWith(t testing.TB, settings map[string]string, servers ...crow.Factory) *Crow {
	t.Helper()
	w := &world{now: Start, started: map[string]bool{}, settings: map[string]string{
		"CROW_HOME": t.TempDir(), "CROW_TIMEZONE": "UTC", "CROW_MODEL": "off", "CROW_NOSTR_RELAYS": "none",
	}}
	maps.Copy(w.settings, settings)
	w.cookies, _ = cookiejar.New(nil) // it has no way to fail
	return (&Crow{t: t, servers: servers, world: w, caller: crow.Caller{Name: "test", Via: "cli"}}).Another()
}

// Another starts a second instance on the same home and clock, as another
// process would be.
func (c *Crow) Another() *Crow {
	c.t.Helper()
	other := *c
	cfg, err := config.Load(c.world.getenv)
	c.must(err)
	log := slog.New(slog.NewTextHandler(c.t.Output(), nil))
	other.app, err = app.New(cfg, database.New(cfg.DBPath, log), log, c.world.clock, c.servers)
	c.must(err)
	c.t.Cleanup(func() { c.must(other.app.Close()) })
	c.must(other.app.BuildNest())
	c.must(other.app.Open(c.t.Context()))
	other.Env = other.app.Env
	return &other
}

// As returns the same instance for another caller.
func (c *Crow) As(caller crow.Caller) *Crow {
	other := *c
	other.caller = caller
	return &other
}

// In returns the same instance, reporting to a subtest.
func (c *Crow) In(t testing.TB) *Crow {
	other := *c
	other.t = t
	return &other
}

// Setenv changes a setting.
func (c *Crow) Setenv(name, value string) {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	c.world.settings[name] = value
}

// SetTime sets the clock.
func (c *Crow) SetTime(now time.Time) {
	c.world.mu.Lock()
	defer c.world.mu.Unlock()
	c.world.now = now
}

// Advance moves the clock on.
func (c *Crow) Advance(d time.Duration) { c.SetTime(c.world.clock().Add(d)) }

// Settle finishes what is otherwise done in the background: the writes queued
// with [crow.DB.Later], and indexing.
func (c *Crow) Settle() {
	c.t.Helper()
	c.app.DB.Flush()
	c.must(c.app.Search.Settle(c.t.Context()))
}

func (c *Crow) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (w *world) getenv(name string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.settings[name]
}

func (w *world) clock() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}
