package e2e

import (
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

// fillHostile types hostile text into each of the fields.
func fillHostile(s browser.Scope, labels ...string) {
	for _, label := range labels {
		s.Fill(label, browser.Hostile)
	}
}

func TestNestMemoryWithoutJavaScript(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	c := home.Stdio("memory")
	for _, m := range []args{
		{"content": "The ferry to Harris leaves the north pier at nine", "tags": "travel"},
		{"content": "The ferry to Harris leaves the north pier at nine.", "tags": "ferry"},
		{"content": "Ines has the spare key, and is away for all of August.", "category": "person", "tags": "home, keys", "importance": 8},
		{"content": "Prefers short answers, in metric units.\nNo emoji.", "category": "preference", "context": "Said while planning the kitchen"},
	} {
		c.Call("crow_store_memory", m)
	}
	b := browser.Open(t, home)
	b.WithoutJavaScript()
	b.Go("/dashboard/memory")
	b.Click("Tick memory 3")
	b.Click("Tick memory 4")
	b.Click("Change the ticked")
	b.Fill("What to do", "Add tags")
	b.Fill("Tags, category", "reviewed")
	b.Click("Filters")
	b.Screenshot("memory-open")
	b.Press("Apply")
	b.Expect("Updated 2 memories.", "reviewed")
	b.Screenshot("memory")
	b.Press("Undo all")
	b.Absent("reviewed")

	b.Press("Prefers short")
	b.Press("Edit")
	b.Screenshot("memory-edit")
	b.Fill("What to remember", "Prefers short answers.")
	c.Call("crow_update_memory", args{"id": 4, "content": "Prefers long answers."})
	b.Press("Save")
	b.Expect("elsewhere", "Prefers long answers.")
	b.Press("Overwrite")
	b.Screenshot("memory-item")
	b.Press("Delete")
	b.Press("Confirm")
	b.Press("Trash")
	b.Screenshot("memory-trash")
	b.Press("Restore")

	b.Press("Duplicates")
	b.Press("Look for duplicates")
	b.Screenshot("memory-duplicates")
	b.Click("Keep memory #2")
	b.Press("Merge")
	harness.Contains(t, c.Call("crow_list_memories", nil), "3 memories", "ferry, travel", "Prefers short answers.")

	b.Press("Schedules")
	b.Fill("Task", "reminder: put the bins out")
	b.Fill("When", "0 19 * * TUE")
	b.Press("Add")
	b.Screenshot("memory-schedules")
	b.Press("Pause")
	b.Expect("Paused")

	b.Press("crow.md")
	b.Screenshot("memory-sections")
	b.Press("Writing style")
	b.Screenshot("memory-section")
	b.Fill("Instructions", "British spelling.")
	b.Press("Save")
	b.Press("Preview")
	b.Expect("British spelling.")
}

func TestNestMemoryKeepsHostileTextAsText(t *testing.T) {
	t.Parallel()
	b := browser.Open(t, harness.NewHome(t))
	for _, ending := range []string{"", "."} {
		b.Go("/dashboard/memory/new")
		fillHostile(b.Scope, "Category", "Tags", "Context")
		b.Fill("What to remember", browser.Hostile+ending)
		b.Press("Save")
		b.Expect(browser.Hostile)
	}
	b.Go("/dashboard/memory")
	b.Click("Filters")
	fillHostile(b.Scope, "Search memories", "Category", "Tag")
	b.Press("Search")
	b.Expect("2 memories")
	b.Press("Duplicates")
	b.Press("Look for duplicates")
	b.Fill("New text", "Merged "+browser.Hostile)
	b.Press("Merge")
	b.Go("/dashboard/memory/1/edit")
	b.Press("Memory #1")
	b.Press("Delete")
	b.Press("Confirm")
	b.Press("Trash")
	b.Expect("Merged " + browser.Hostile)

	b.Press("Schedules")
	fillHostile(b.Scope, "Task", "Description")
	b.Fill("When", "<b data-hostile>")
	b.Press("Add")
	b.Fill("When", "@daily")
	b.Press("Add")
	b.Expect(browser.Hostile)
	b.Press("Edit")

	b.Go("/dashboard/memory/sections/new")
	fillHostile(b.Scope, "Title", "Key", "Instructions", "Device")
	b.Press("Save")
	b.Press(browser.Hostile)
	b.Go("/dashboard/memory/sections/preview")
	b.Fill("Device", browser.Hostile)
	b.Press("Preview")
	b.Expect(browser.Hostile)
}
