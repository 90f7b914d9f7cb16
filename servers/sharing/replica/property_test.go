package replica_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

// Every text is written once. It may vanish only if its owner edited or
// deleted it on a machine that showed it, or chose against it.
func TestAnyOrderAmongThreeEndsEqualWithNoTextLost(outer *testing.T) {
	property.Check(outer, func(t *rapid.T) {
		w := newWorld(outer, 3)
		w.link(0, 1)
		w.link(1, 2)
		if rapid.Bool().Draw(t, "all paired") {
			w.link(0, 2)
		}
		h := &history{t: t, wanted: map[string]bool{}}
		w.machines[0].store(h.text())
		w.sync()
		for i, m := range w.machines {
			m.Advance(time.Duration(rapid.IntRange(-3, 3).Draw(t, fmt.Sprint("clock ", i))) * 24 * time.Hour)
		}
		for range 50 {
			m := w.machines[rapid.IntRange(0, 2).Draw(t, "machine")]
			h.act(m)
			if rapid.Bool().Draw(t, "job") {
				m.run()
			}
			for n := rapid.IntRange(0, 2).Draw(t, "letters"); n > 0 && len(w.letters) > 0; n-- {
				switch i := rapid.IntRange(0, len(w.letters)-1).Draw(t, "letter"); rapid.SampledFrom([]string{"deliver", "repeat", "drop"}).Draw(t, "fate") {
				case "deliver":
					w.end(i, courier.Delivered).arrive()
				case "repeat":
					w.letters[i].arrive()
				case "drop":
					w.end(i, courier.Abandoned)
				}
			}
		}
		w.sync()
		w.later(time.Hour)
		w.later(time.Minute)
		if w.differs() {
			t.Fatalf("the machines differ: %q", crow.Map(w.machines, (*machine).view))
		}
		all := strings.Join(w.machines[0].view(), "\n")
		for text, wanted := range h.wanted {
			if wanted && !strings.Contains(all, text) {
				t.Fatalf("%s is lost from:\n%s", text, all)
			}
		}
	})
}

type history struct {
	t      *rapid.T
	wanted map[string]bool
}

func (h *history) text() string {
	text := fmt.Sprintf("(text %d)", len(h.wanted))
	h.wanted[text] = true
	return text
}

func (h *history) giveUp(texts ...string) {
	for text := range h.wanted {
		if slices.ContainsFunc(texts, func(s string) bool { return strings.Contains(s, text) }) {
			h.wanted[text] = false
		}
	}
}

func (h *history) act(m *machine) {
	action := rapid.SampledFrom([]string{"edit", "section", "resolve", "delete", "store", "edit", "drop section"}).Draw(h.t, "action")
	ids, err := crow.All[crow.ID](m.Context(), m.Env.DB, "SELECT id FROM memories ORDER BY id LIMIT 2")
	check(m.world.t, err)
	section := m.texts("SELECT content FROM context_sections WHERE section_key = 'tone'")
	switch conflicts := m.conflicts(); {
	case action == "edit" && len(ids) > 0, action == "delete" && len(ids) > 0:
		id := rapid.SampledFrom(ids).Draw(h.t, "memory")
		h.giveUp(m.texts("SELECT content FROM memories WHERE id = ?", id)...)
		if action == "edit" {
			m.Call("update_memory", args{"id": id, "content": h.text()})
		} else {
			m.Confirm("delete_memory", args{"id": id})
		}
	case action == "section" && len(section) == 0:
		m.Call("add_context_section", args{"section_key": "tone", "section_title": "Tone", "content": h.text()})
	case action == "section":
		h.giveUp(section...)
		m.Call("update_context_section", args{"section_key": "tone", "content": h.text()})
	case action == "drop section" && len(section) > 0:
		h.giveUp(section...)
		m.Confirm("delete_context_section", args{"section_key": "tone"})
	case action == "resolve" && len(conflicts) > 0:
		c := conflicts[0]
		choice := rapid.SampledFrom([]replica.Choice{replica.KeepBoth, replica.KeepCurrent, replica.TakeOther}).Draw(h.t, "choice")
		h.giveUp(map[replica.Choice]string{replica.KeepCurrent: c.Other.Text, replica.TakeOther: c.Kept.Text}[choice])
		check(m.world.t, replica.Resolve(m.Context(), m.Env, c.ID, choice))
	default:
		m.store(h.text())
	}
}
