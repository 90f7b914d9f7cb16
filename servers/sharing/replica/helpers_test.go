package replica_test

import (
	"context"
	"crypto/rand"
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

type args = crowtest.Args

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.checks", "5") // the command line can override it
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// server declares the replica alone, on the sharing server's tables.
func server(env *crow.Env, mail replica.Mail, jobs ...crow.Job) crow.Server {
	return crow.Server{Name: "sharing", Summary: "Sync.", Files: os.DirFS(".."), Tools: replica.Tools(env), Jobs: jobs, Erased: replica.Erased(env, mail)}
}

// A world is some machines, and the letters on their way, which the test delivers as it likes.
type world struct {
	t        testing.TB
	machines []*machine
	letters  []letter
}

type letter struct {
	courier.Letter
	from, to *machine
}

type machine struct {
	*crowtest.Crow
	world    *world
	key      string
	handlers map[string]courier.Handler // by kind
	job      crow.Job
}

func newWorld(t testing.TB, size int) *world {
	w := &world{t: t}
	for i := range size {
		m := &machine{world: w, key: string(rune('a' + i))}
		m.Crow = crowtest.New(t, memory.New, func(env *crow.Env) crow.Server {
			m.handlers, m.job = map[string]courier.Handler{}, replica.Jobs(env, m)[0]
			for _, h := range replica.Handlers(env, m) {
				m.handlers[h.Kind] = h
			}
			return server(env, m)
		})
		w.machines = append(w.machines, m)
	}
	return w
}

func pair(t testing.TB) (w *world, a, b *machine) {
	w = newWorld(t, 2)
	w.link(0, 1)
	return w, w.machines[0], w.machines[1]
}

func (m *machine) Post(_ context.Context, _ crow.Tx, l courier.Letter) (string, error) {
	to := m.world.machines[l.Peer[0]-'a']
	l.ID, l.Peer = rand.Text(), m.key
	m.world.letters = append(m.world.letters, letter{l, m, to})
	return l.ID, nil
}

func (m *machine) Cancel(_ context.Context, _ crow.Tx, id string) error {
	m.world.letters = slices.DeleteFunc(m.world.letters, func(l letter) bool { return l.ID == id })
	return nil
}

func (m *machine) write(f func(context.Context, crow.Tx) error) {
	m.world.t.Helper()
	check(m.world.t, m.Env.DB.Write(m.Context(), func(tx crow.Tx) error { return f(m.Context(), tx) }))
}

func (m *machine) exec(query string, values ...any) {
	m.world.t.Helper()
	_, err := crow.Exec(m.Context(), m.Env.DB, query, values...)
	check(m.world.t, err)
}

func (m *machine) texts(query string, values ...any) []string {
	m.world.t.Helper()
	texts, err := crow.All[string](m.Context(), m.Env.DB, query, values...)
	check(m.world.t, err)
	return texts
}

func (m *machine) run() { check(m.world.t, m.job.Run(m.world.t.Context())) }

func (m *machine) store(content string) crow.ID {
	return m.Create("store_memory", args{"content": content})
}

func (m *machine) conflicts() []replica.Conflict {
	conflicts, _, err := replica.Conflicts(m.Context(), m.Env, replica.Query{Limit: 1000})
	check(m.world.t, err)
	return conflicts
}

// view is all that must be equal on machines that are in step.
func (m *machine) view() []string {
	view := m.texts(`
		SELECT json_array(uuid, content, category, context, tags, tag_keys, digest, importance) FROM memories
		UNION ALL SELECT json_array(section_key, device_id, section_title, content, enabled, protected)
		FROM context_sections WHERE project_id IS NULL`)
	for _, c := range m.conflicts() {
		view = append(view, c.Kept.String()+" against "+c.Other.String())
	}
	slices.Sort(view)
	return view
}

func (w *world) link(i, j int) {
	a, b := w.machines[i], w.machines[j]
	a.write(func(ctx context.Context, tx crow.Tx) error { return replica.Start(ctx, tx, b.key) })
	b.write(func(ctx context.Context, tx crow.Tx) error { return replica.Start(ctx, tx, a.key) })
}

func (l letter) arrive() {
	handler := l.to.handlers[l.Kind]
	l.to.write(func(ctx context.Context, tx crow.Tx) error {
		if admitted, err := handler.Admit(ctx, tx, l.Peer); err != nil || !admitted {
			return err
		}
		return handler.Receive(ctx, tx, l.Letter)
	})
	if handler.After != nil {
		handler.After(l.to.world.t.Context(), l.Letter)
	}
}

// end takes a letter off the way, and tells its sender.
func (w *world) end(i int, state courier.State) letter {
	l := w.letters[i]
	w.letters = slices.Delete(w.letters, i, i+1)
	l.from.write(func(ctx context.Context, tx crow.Tx) error {
		return l.from.handlers[l.Kind].Changed(ctx, tx, l.ID, courier.Status{State: state})
	})
	return l
}

// sync delivers letters until the machines fall silent, and returns how many there were.
func (w *world) sync() (count int) {
	for {
		for _, m := range w.machines {
			m.run()
		}
		if len(w.letters) == 0 {
			return count
		}
		for ; len(w.letters) > 0; count++ {
			w.end(0, courier.Delivered).arrive()
		}
		if count > 500 {
			w.t.Fatal("the machines never fall silent")
		}
	}
}

// later is sync after a time.
func (w *world) later(d time.Duration) {
	for _, m := range w.machines {
		m.Advance(d)
	}
	w.sync()
}

func (w *world) differs() bool {
	return slices.ContainsFunc(w.machines, func(m *machine) bool { return !slices.Equal(m.view(), w.machines[0].view()) })
}

func (w *world) wantEqual() {
	w.t.Helper()
	if w.sync(); w.differs() {
		w.t.Fatalf("the machines differ: %q", crow.Map(w.machines, (*machine).view))
	}
}

var syncedTables = []string{"memories", "context_sections", "replica_items", "replica_conflicts", "replica_peers", "replica_letters", "replica_touched"}

// backUp returns what puts the machine's items, and all that it knows of them, back as they are now.
func (m *machine) backUp() (restore func()) {
	for _, table := range syncedTables {
		m.exec("DROP TABLE IF EXISTS old_" + table + "; CREATE TABLE old_" + table + " AS SELECT * FROM " + table)
	}
	return func() {
		for _, table := range syncedTables {
			m.exec("DELETE FROM " + table + "; INSERT INTO " + table + " SELECT * FROM old_" + table)
		}
		m.exec("UPDATE sqlite_sequence SET seq = (SELECT ifnull(max(seq), 0) FROM replica_items) WHERE name = 'replica_items'")
	}
}
