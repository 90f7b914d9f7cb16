package servers_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/catalog"
)

// With no model only words count, so this holds the help to the words that people use.
func TestEverydayRequestsFindTheirActions(t *testing.T) {
	c, _ := start(t)
	text, err := os.ReadFile("testdata/requests.txt")
	must(t, err)
	requests := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	var missed []string
	for _, line := range requests {
		action, request, _ := strings.Cut(strings.TrimSpace(line), " ")
		want, err := apptest.Of(c).Catalog.Resolve("", action)
		must(t, err)
		found, err := apptest.Of(c).Finder.Find(t.Context(), request, apptest.Of(c).Catalog.Servers(), 5)
		must(t, err)
		if !slices.Contains(found, want) {
			missed = append(missed, line+": "+strings.Join(crow.Map(found, (*catalog.Action).Address), " "))
		}
	}
	if len(missed) > len(requests)/4 {
		t.Errorf("%d of %d requests missed, more than a quarter:\n%s", len(missed), len(requests), strings.Join(missed, "\n"))
	}
}

func TestEveryToolHasHelp(t *testing.T) {
	c, _ := start(t)
	for _, s := range apptest.Of(c).Catalog.Servers() {
		for _, a := range s.Actions {
			if purpose, _, _ := strings.Cut(a.Help, "\n"); len(strings.Fields(purpose)) < 6 {
				t.Errorf("the help of %s does not open with what it is for: %q", a.Name, purpose)
			}
		}
	}
}

func TestAdviceCoversEveryServerAndNamesRealTools(t *testing.T) {
	c, set := start(t)
	router, err := set.Tools("router")
	must(t, err)
	known := map[string]bool{}
	for _, tool := range router {
		known[tool.Name] = true
	}
	rules := c.Call("get_context", nil)
	advice := rules
	for _, s := range apptest.Of(c).Catalog.Servers() {
		if !slices.ContainsFunc(s.Actions, func(a *catalog.Action) bool { return strings.Contains(rules, "`"+a.Name+"`") }) {
			t.Errorf("crow.md names no tool of %s", s.Name)
		}
		for _, a := range s.Actions {
			known[a.Name] = true
		}
		for _, name := range []string{"skill.md", "guide.md"} {
			text, _ := fs.ReadFile(s.Files, name) // a server need have neither
			advice += "\n" + string(text)
		}
	}
	for _, name := range regexp.MustCompile(`\bcrow_\w+`).FindAllString(advice, -1) {
		if !known[name] {
			t.Errorf("the advice names %s, which is no tool", name)
		}
	}
}

func TestUsualGuessesWorkFirstTime(t *testing.T) {
	c, _ := start(t)
	type args = crowtest.Args
	project := c.Create("create_project", args{"name": "Reefs"})
	c.Call("update_project", args{"project_id": "Reefs", "description": "Warm water"})
	c.Want(c.Call("project_get", args{"id": project}), "Warm water")
	source := c.Create("add_source", args{"title": "Bleaching", "authors": []string{"Lee, Ann", "Bo Wu"}, "publication_date": 2020})
	c.Want(c.Call("get_source", args{"source_id": source}), "Lee, A., & Wu, B. (2020)")

	c.Want(c.Call("project_get", args{"id": "reefs"}), "Warm water")
	c.Call("update_project", args{"id": "Reefs", "description": "Cold water"})
	c.Call("add_note", args{"content": "Count the wrasse", "project": "Reefs", "source": source})
	c.Want(c.Call("search_notes", args{"project": project, "source_id": source}), "wrasse")

	c.Call("add_context_section", args{"key": "diving", "title": "Diving", "content": "Depths in metres."})
	c.Want(c.Call("get_context", nil), "## Diving")
	c.Want(c.Call("create_schedule", args{"task": "reminder: fill the tanks", "cron": "0 7 * * SAT"}), "07:00")
	c.Call("create_notification", args{"title": "Tide", "message": "Slack water at noon"})
	c.Want(c.Call("check_notifications", nil), "Slack water")
	song := c.Create("create_song", args{"title": "Shanty", "content": "[C]Haul a[G]way", "key": "C"})
	c.Want(c.Call("transpose_song", args{"song_id": song, "key": "D"}), "[D]Haul")
	setlist := c.Create("create_setlist", args{"name": "Deck"})
	c.Call("add_to_setlist", args{"setlist": setlist, "song_id": song})
	c.Want(c.Call("get_setlist", args{"id": setlist}), "Shanty")

	// The id of anything else is never taken for the action's own.
	c.Want(c.Fail(crow.Invalid, "get_source", args{"project_id": project}), "Unknown parameter")
	c.Want(c.Fail(crow.Invalid, "list_members", args{"id": project}), "Unknown parameter")
	c.Want(c.Fail(crow.Invalid, "add_to_setlist", args{"id": 1, "post_id": 1}), "Unknown parameter")
	c.Want(c.Fail(crow.Invalid, "get_source", args{"id": source, "source_id": 2}), "twice")
}
