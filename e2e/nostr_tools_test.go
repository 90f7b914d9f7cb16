package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/harness"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

func TestNostrToolsOpensOurEventsAndWeOpenIts(t *testing.T) {
	t.Parallel()
	ours, theirs, now := wire.NewSecret(), wire.NewSecret(), time.Now()
	var events []wire.Event
	var sent []wire.Message
	for _, text := range []string{
		"x", "Grüße, 世界 🐦", "\"quoted\" \\ / <b>&amp;\n\r\t\b\f\x00\x1f\x7f\u2028\u2029", strings.Repeat("y", 33), strings.Repeat("z", wire.MaxText),
	} {
		direct, err := ours.Direct(theirs.Public(), text, now)
		harness.Must(t, err)
		rumor := ours.Rumor(theirs.Public(), text, now)
		wrap, err := ours.Wrap(rumor, now)
		harness.Must(t, err)
		events = append(events, direct, wrap)
		sent = append(sent, wire.Message{ID: direct.ID, Text: text}, wire.Message{ID: rumor.ID, Text: text, Wrapped: true})
	}
	file := filepath.Join(t.TempDir(), "events.json")
	encoded, err := json.Marshal(events)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(file, encoded, 0o600))

	stdout, stderr, err := harness.NewHome(t).Exec("node", "--no-warnings", "clients/nostr.ts", theirs.Hex(), file)
	var opened []struct {
		ID, From, Text string
		Reply          wire.Event
	}
	if err != nil || json.Unmarshal([]byte(stdout), &opened) != nil || len(opened) != len(sent) {
		t.Fatalf("nostr-tools opened %d of %d events: %v\n%s", len(opened), len(sent), err, stderr)
	}
	for i, want := range sent {
		if got := opened[i]; got.ID != want.ID || got.From != ours.Public() || got.Text != want.Text {
			t.Errorf("nostr-tools read event %d as %s from %s: %.60q", i, got.ID, got.From, got.Text)
		}
		got, err := ours.Open(opened[i].Reply)
		if err != nil || got.From != theirs.Public() || got.Text != want.Text || got.Wrapped != want.Wrapped {
			t.Errorf("we read reply %d as from %s: %.60q, %v", i, got.From, got.Text, err)
		}
	}
}
