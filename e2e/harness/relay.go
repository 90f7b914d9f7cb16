package harness

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// relayConfig leaves signatures unchecked, as a dishonest relay would, and
// sets limits of size and results like those of public relays.
const relayConfig = `
storage:
  sqlalchemy.url: sqlite+aiosqlite:///nostr.sqlite3
  validators: [nostr_relay.validators.is_not_too_large, nostr_relay.validators.is_recent]
gunicorn: {bind: "%s", loglevel: warning}
authentication: {enabled: false}
max_event_size: 65536
max_limit: 5
`

// A Relay is PyPI's nostr-relay on loopback, which is stopped when the test ends.
type Relay struct {
	// URL is "ws://127.0.0.1:PORT".
	URL string

	t       testing.TB
	dir     string
	address string
	process *Process
}

// NostrRelay starts a relay, and waits until it listens.
func NostrRelay(t testing.TB) *Relay {
	t.Helper()
	address := fmt.Sprint("127.0.0.1:", freePorts(t, 1)[0])
	r := &Relay{URL: "ws://" + address, t: t, dir: t.TempDir(), address: address}
	Must(t, os.WriteFile(filepath.Join(r.dir, "config.yaml"), fmt.Appendf(nil, relayConfig, address), 0o600))
	r.Start()
	return r
}

// Setting returns the NAME=value that makes this a Crow's only relay.
func (r *Relay) Setting() string { return "CROW_NOSTR_RELAYS=" + r.URL }

// Stop kills the relay.
func (r *Relay) Stop() { r.process.Kill() }

// Start undoes [Relay.Stop]. The address and the events are the same.
func (r *Relay) Start() {
	r.t.Helper()
	cmd := exec.Command("nostr-relay", "--config", "config.yaml", "serve", "--use-uvicorn")
	cmd.Dir, cmd.Env = r.dir, []string{"HOME=" + r.dir}
	r.process = Start(r.t, cmd)
	Await(r.t, "the relay to listen", func() bool {
		if r.process.Exited() {
			r.t.Fatal("the relay has stopped")
		}
		conn, err := net.Dial("tcp", r.address)
		return err == nil && conn.Close() == nil
	})
}

// An Event is a Nostr event.
type Event struct {
	ID        string          `json:"id"`
	PubKey    string          `json:"pubkey"`
	CreatedAt int64           `json:"created_at"`
	Kind      int             `json:"kind"`
	Tags      json.RawMessage `json:"tags"`
	Content   string          `json:"content"`
	Sig       string          `json:"sig"`
}

// Drain takes all events out of the relay's database, and returns them in the order of their arrival.
func (r *Relay) Drain() (events []Event) {
	r.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(r.dir, "nostr.sqlite3")+"?_pragma=busy_timeout(30000)")
	Must(r.t, err)
	defer db.Close()
	rows, err := db.Query(`SELECT lower(hex(id)), lower(hex(pubkey)), created_at, kind, tags, content, lower(hex(sig)) FROM events ORDER BY rowid`)
	Must(r.t, err)
	defer rows.Close()
	for rows.Next() {
		var e Event
		Must(r.t, rows.Scan(&e.ID, &e.PubKey, &e.CreatedAt, &e.Kind, (*[]byte)(&e.Tags), &e.Content, &e.Sig))
		events = append(events, e)
	}
	Must(r.t, rows.Err())
	_, err = db.Exec(`DELETE FROM tags; DELETE FROM events`)
	Must(r.t, err)
	return events
}

// Publish gives the relay events, which it must take.
func (r *Relay) Publish(events ...Event) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	ws, _, err := websocket.Dial(ctx, r.URL, nil) //nolint:bodyclose // Dial owns the body
	Must(r.t, err)
	defer func() { _ = ws.CloseNow() }()
	for _, event := range events {
		var answer []any
		Must(r.t, wsjson.Write(ctx, ws, []any{"EVENT", event}))
		Must(r.t, wsjson.Read(ctx, ws, &answer))
		if len(answer) < 3 || answer[2] != true {
			r.t.Fatalf("the relay answered %v", answer)
		}
	}
}
