package surface_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
)

// crowd returns a category of n common actions.
func crowd(n int) crow.Factory {
	return func(*crow.Env) crow.Server {
		s := crow.Server{Name: "crowd", Summary: "Do many things.", Category: true}
		for i := range n {
			s.Tools = append(s.Tools, echo(fmt.Sprintf("thing_number_%03d", i), crow.Reads).AsCommon())
		}
		return s
	}
}

func TestRouter(t *testing.T) {
	bothRevisions(t, func(t *testing.T, revision string) {
		_, set := newSet(t)
		c := connect(t, set, "router", revision)
		c.wantTools("notes garden tools discover")
		for _, row := range [][]string{
			{"crow_notes", `{"action":"add_note","params":{"text":"x"}}`, "add_note ran with x"},
			{"crow_garden", `{"action":"addNote","text":"x"}`, "add_note ran with x"},
			{"crow_yard", `{"action":"list_beds","params":"{\"text\":\"x\"}"}`, "list_beds ran with x"},
			{"crow_list_beds", `{"text":"x"}`, "list_beds ran with x"},
			{"crow_tools", `{"action":"clock/set_alarm","params":{"text":"x"}}`, "set_alarm ran with x"},
			{"crow_tools", `{"action":"set_alarm","instance_id":"","text":"x"}`, "set_alarm ran with x"},
			{"crow_tools", `{"action":"set_alarm","instance_id":null,"text":"x"}`, "set_alarm ran with x"},
			{"crow_tools", `{"action":"set_alarm","instance_id":"attic","text":"x"}`, `error: instance_id "attic"`},
			{"crow_tools", `{"action":"zzz"}`, "error:", "clock/set_alarm"},
			{"crow_tools", `[]`, "error:", "object"},
			{"crow_notes", `{}`, "error: action is required"},
			{"crow_notes", `{"action":"add_nte"}`, "error:", "add_note(text, pin?)"},
			{"crow_notes", `{"action":"note_add"}`, "error:", "Did you mean notes/add_note("},
			{"crow_garden", `{"action":"show_all_the_beds"}`, "error:", "\n- garden/list_beds("},
			{"crow_gardn", `{}`, "error:", "Did you mean crow_garden?"},
			{"crow_discover", `{}`, "- notes (3 actions): Keep notes.", "- tools (1 action): From clock."},
			{"crow_discover", `{"category":"yard"}`, "crow_garden", "\n- garden/list_beds(text, pin?): Does list_beds."},
			{"crow_discover", `{"category":"tools"}`, "crow_tools", "\n- clock/set_alarm("},
			{"crow_discover", `{"query":"which beds are there?"}`, "- garden/list_beds(text, pin?): Does list_beds."},
			{"crow_discover", `{"query":"set an alarm for the beds","category":"tools"}`, "- clock/set_alarm("},
			{"crow_discover", `{"query":"beds","category":"notes"}`, "No action fits"},
			{"crow_discover", `{"category":"instances"}`, "No instances"},
			{"crow_discover", `{"category":"notes","action":"add_note"}`, `{"name":"crow_add_note"`, "Pinned notes", `"maxLength":100`},
			{"crow_discover", `{"category":"tools","action":"set_alarm"}`, `"source":"clock"`},
			{"crow_discover", `{"category":"gardn"}`, "error:", "Did you mean garden?"},
			{"crow_discover", `{"action":"list_bed"}`, "error:", "list_beds("},
		} {
			c.want(row[0], row[1], row[2:]...)
		}
	})
}

func TestDescriptionsNameActionsWithinTheLimit(t *testing.T) {
	for _, row := range []struct {
		server crow.Factory
		end    string
	}{
		{notes, "Keep notes. Actions: add_note(text,pin?) drop_note whoami"},
		{crowd(100), "thing_number_098 thing_number_099"},
		{crowd(300), " and more: see crow_discover"},
	} {
		_, set := newSet(t, row.server)
		if text := must(set.Tools("router"))[0].Description; len(text) >= 2048 || !strings.HasSuffix(text, row.end) {
			t.Errorf("want the end %q, got %d bytes: %s", row.end, len(text), text)
		}
	}
}

func TestDiscoveryPages(t *testing.T) {
	_, set := newSet(t, crowd(400))
	c := connect(t, set, "router", handshake)
	more, line := regexp.MustCompile(`offset=(\d+)`), regexp.MustCompile(`(?m)^- crowd/thing_number_\d+\(.*\d\.$`)
	var lines int
	for next := []string{"", "0"}; next != nil; {
		page := c.call("crow_discover", `{"category":"crowd","offset":`+next[1]+`}`)
		if len(page) > crow.Budget {
			t.Fatalf("a page has %d characters", len(page))
		}
		lines += len(line.FindAllString(page, -1))
		next = more.FindStringSubmatch(page)
	}
	if lines != 400 {
		t.Errorf("the pages list %d actions", lines)
	}
}
