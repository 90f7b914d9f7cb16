package moving_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
)

// Any file is imported, in whole or in part, or refused with a cause.
func FuzzImport(f *testing.F) {
	names := []string{"note.md", "memory.jsonl", "conversations.json", "facts.csv"}
	f.Add(uint8(0), "---\r\ntitle: Pond\r\ntags: [a, \"#b\"]\r\ncreated: 2024-05-01\r\n---\r\nDug #c/d `#e` [[F#g]]")
	f.Add(uint8(1), `{"type":"entity","name":"Ines","entityType":"Person","observations":["Keeps bees"]}`+"\n"+
		`{"type":"relation","from":"Ines","to":"Hive","relationType":"works_at"}`)
	f.Add(uint8(2), `[{"uuid":"c","name":"Bread","created_at":"2024-03-01T09:30:00Z","chat_messages":[{"uuid":"q","sender":"human","text":"Why?"},`+
		`{"uuid":"a","parent_message_uuid":"q","sender":"assistant","content":[{"type":"text","text":"Yeast."}]}]}]`)
	f.Add(uint8(2), `[{"id":"c","title":"Bread","create_time":1.7e9,"current_node":"a","mapping":{"a":{"parent":null,`+
		`"message":{"author":{"role":"user"},"content":{"content_type":"text","parts":["Why?"]}}}}}]`)
	f.Add(uint8(3), "content;tags;importance\n\"Bees swarm\";a, b;7\n")
	c := intaketest.New(f)
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		path := filepath.Join(c.Dir, names[int(kind)%len(names)])
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Env.Mover.Import(c.In(t).Context(), crow.ImportRequest{Path: path, DryRun: true}); err != nil && crow.KindOf(err) != crow.Invalid {
			t.Error(err)
		}
	})
}
