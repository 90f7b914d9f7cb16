package memory_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

const panel = "/dashboard/memory"

func TestPagesSayWhatToDoWhenEmpty(t *testing.T) {
	c := start(t)
	for path, hint := range map[string]string{
		"": "add a memory yourself", "/trash": "The trash is empty", "/duplicates": "Not checked yet",
		"/schedules": "Add one below", "?query=bees": "Try other words",
	} {
		c.Want(c.Page(panel+path).Text, hint)
	}
	if page := c.TryPage(panel + "/7"); page.Status != http.StatusNotFound {
		t.Errorf("an unknown memory has the status %d", page.Status)
	}
}

func TestPageAddsEditsAndUndoes(t *testing.T) {
	c := start(t)
	page := c.Page(panel).Click("Add a memory").Submit("Save", args{"content": "Bees swarm in <May>", "importance": 11})
	c.Want(page.Text, "Importance must")
	page = page.Submit("Save", args{"importance": 7, "tags": "bees"})
	c.Want(page.Text, "Memory saved.", "Bees swarm in <May>", "7 of 10", "Never changed")

	editing := page.Click("Edit")
	c.Call("update_memory", args{"id": 1, "content": "Bees swarm in June"})
	page = editing.Submit("Save", args{"content": "Bees swarm in April", "tags": ""})
	c.Want(page.Text, "elsewhere", "Bees swarm in June", "Bees swarm in April")
	page = page.Submit("Overwrite", nil)
	c.Want(c.Call("get_memory", args{"id": 1}), "April", `"tags":null`)
	page.Within("Bees swarm in June").Submit("Undo", nil)
	c.Want(c.Call("get_memory", args{"id": 1}), "June", `"tags":"bees"`)
}

func TestPageFiltersSearchesAndPages(t *testing.T) {
	c := start(t)
	fill(t, c, 120)
	store(c, "The hive stands by the shed", "tags", "Bees", "category", "garden", "importance", 9)
	store(c, "The hive mind is a novel")
	for query, want := range map[string]string{
		"":                                     "122 memories",
		"query=hive":                           "2 memories",
		"query=hive&tag=bees":                  "1 memory",
		"query=hive&tag=bees&until=2020-01-01": "No memories match",
		"category=garden&min_importance=9":     "by the shed",
		"since=2027-03-10&until=2027-03-10":    "2 memories",
		"project_id=7":                         "3 memories",
		"since=someday":                        "someday",
	} {
		c.Want(c.Page(panel+"?"+query).Text, want)
	}
	c.Want(c.Page(panel).Submit("Filter", args{"tag": "odd"}).Click("Next").Text, "51–60 of 60", "Parcel 1 went")
}

func TestPageTrashRestoresAndErases(t *testing.T) {
	c := start(t)
	store(c, "The gate code is 4417")
	remove := func() *crowtest.Page {
		return confirm(c.Page(panel+"/1").Submit("Delete", nil)).Click("Trash")
	}
	remove()
	c.Want(c.Page(panel+"/1").Text, "is in the trash", "4417")
	c.Want(c.Page(panel+"/trash").Submit("Restore", nil).Text, "Memory restored.", "The trash is empty")
	c.Want(confirm(remove().Submit("Delete for good", nil)).Text, "The trash is empty")
	c.Fail(crow.NotFound, "undo", args{"id": 1})
}

func confirm(p *crowtest.Page) *crowtest.Page { return p.Submit("Confirm", nil) }

func TestPageChangesTickedMemoriesAndUndoesThemTogether(t *testing.T) {
	for _, tc := range []struct{ action, value, want string }{
		{"add_tags", "new", "tags: Old, kept, new"},
		{"remove_tags", "OLD", "tags: kept"},
		{"replace_tags", "only", "tags: only"},
		{"set_category", "goal", "goal"},
		{"set_importance", "9", "importance: 9"},
	} {
		t.Run(tc.action, func(t *testing.T) {
			c := start(t)
			for _, text := range []string{"Oak", "Elm", "Ash"} {
				store(c, text, "tags", "Old, kept")
			}
			before := c.Call("list_memories", nil)
			page := c.Page(panel+"?sort_by=accessed").Submit("Apply", args{"ids": []int{1, 3}, "action": tc.action, "value": tc.value})
			if after := c.Call("list_memories", nil); strings.Count(after, tc.want) != 2 {
				t.Errorf("want %q twice in:\n%s", tc.want, after)
			}
			page = page.Submit("Undo all", nil)
			if after := c.Call("list_memories", nil); after != before || page.Path != panel+"?sort_by=accessed" {
				t.Errorf("the undo led to %s and left:\n%s", page.Path, after)
			}
		})
	}
}

func TestPageBulkActIsAllOrNothing(t *testing.T) {
	c := start(t)
	store(c, "Oak")
	store(c, "Elm", "tags", strings.Repeat("x", 498))
	c.Want(c.Page(panel).Submit("Apply", args{"action": "delete"}).Text, "Tick at least one")
	page := c.Page(panel).Submit("Apply", args{"ids": []int{1, 2}, "action": "add_tags", "value": "tree"})
	c.Want(page.Text, "500")
	wantIDs(t, c.Call("list_memories", args{"tag": "tree"}))

	page = page.Submit("Apply", args{"action": "set_category"}) // both are still ticked
	c.Call("update_memory", args{"id": 1, "category": "oak"})
	page.Submit("Undo all", nil)
	wantIDs(t, c.Call("list_memories", args{"category": "tree"}), 2)

	page = confirm(c.Page(panel).Submit("Apply", args{"ids": []int{1, 2}, "action": "delete"}))
	c.Want(page.Text, "Moved 2 memories to the trash.", "No memories yet")
	c.Want(page.Submit("Undo all", nil).Text, "Oak", "Elm")
}

func TestPageKeepsToItsLimits(t *testing.T) {
	c := start(t)
	var ids []int
	for i := range 7 {
		store(c, "The ferry to Harris leaves the north pier at nine"+strings.Repeat("!", i))
	}
	for i := range crow.PageSize + 1 {
		ids = append(ids, i+1)
	}
	c.Want(c.Page(panel).Submit("Apply", args{"ids": ids, "action": "delete"}).Text, "At most 50")
	c.Want(c.Call("list_memories", nil), "7 memories")

	c.Settle()
	found := c.Page(panel+"/duplicates").Submit("Look for duplicates", nil).Text
	c.Want(found, "More were found")
	if shown := strings.Count(found, "Keep memory #"); shown != 6 {
		t.Errorf("the group shows %d memories", shown)
	}
}

func TestPageMergesDuplicates(t *testing.T) {
	c := start(t)
	store(c, "The ferry to Harris leaves the north pier at nine", "tags", "travel")
	store(c, "the ferry to Harris leaves the north pier at nine.", "tags", "ferry", "importance", 4)
	store(c, "The ferry to Harris leaves the north pier at nine!", "importance", 3)
	c.Settle()
	page := c.Page(panel+"/duplicates").Submit("Look for duplicates", nil)
	c.Want(page.Text, "1 group", "Keep memory #1", "Keep memory #3")
	c.Want(page.Submit("Merge", args{"spare": []int{2, 3}}).Text, "nothing to merge")

	page = page.Submit("Merge", args{"keep": 2, "content": "Harris ferry: north pier, 9:00"})
	c.Want(page.Text, "Merged 3 memories into one.", "No duplicates")
	c.Want(c.Call("list_memories", nil), "1 memory", "Harris ferry", "ferry, travel", "importance: 5")
	c.Want(c.Page(panel+"/1").Text, "superseded by memory #2")

	page = page.Submit("Undo all", nil).Submit("Merge", args{"spare": 3})
	wantIDs(t, c.Call("list_memories", nil), 3, 1)
	page.Submit("Undo", nil)
	wantIDs(t, c.Call("list_memories", nil), 3, 2, 1)
}

func TestMergeWarnsOfAnEditElsewhere(t *testing.T) {
	c := start(t)
	store(c, "The ferry to Harris leaves the north pier at nine")
	store(c, "The ferry to Harris leaves the north pier at nine.")
	c.Settle()
	page := c.Page(panel+"/duplicates").Submit("Look for duplicates", nil)
	c.Call("update_memory", args{"id": 2, "content": "The ferry now leaves at ten"})
	page = page.Submit("Merge", args{"content": "Ferry: north pier"})
	c.Want(page.Text, "changed elsewhere", "now leaves at ten")
	wantIDs(t, c.Call("list_memories", nil), 2, 1)
	page.Submit("Merge", nil)
	c.Want(c.Call("list_memories", nil), "1 memory", "Ferry: north pier")
}

func TestDeletePreviewShowsNoEscapes(t *testing.T) {
	c := start(t)
	store(c, "Scans go to\nC:\\new, as \"drafts\"")
	c.Want(c.Page(panel+"/1").Submit("Delete", nil).Text, `"Scans go to C:\new, as "drafts""`)
}

func TestPageEditsSections(t *testing.T) {
	c := start(t)
	editing := c.Page(panel + "/sections").Click("Writing style")
	page := editing.Submit("Save", args{"content": "British spelling."})
	c.Want(editing.Submit("Save", args{"content": "American spelling."}).Text, "elsewhere", "British spelling.")

	page = page.Click("Writing style").Click("Override").Submit("Save", args{"content": "Two sentences.", "device_id": "my & phone"})
	preview := page.Click("Preview")
	c.Want(preview.Text, "British spelling.")
	c.Want(preview.Submit("Preview", args{"device_id": "my & phone"}).Text, "Two sentences.")

	page = page.Within("my & phone").Submit("Turn off", nil)
	c.WantNo(c.Call("get_context", args{"device_id": "my & phone"}), "Two sentences.", "British spelling.")
	page = confirm(page.Within("my & phone").Click("Writing style").Submit("Delete", nil))
	c.Want(page.Text, "Section deleted.", "8 sections")
}

func TestPageKeepsSchedules(t *testing.T) {
	c := start(t)
	page := c.Page(panel+"/schedules").Submit("Add", args{"task": "reminder: bins", "cron_expression": "Tuesdays"})
	c.Want(page.Text, "minute hour day")
	page = page.Submit("Add", args{"cron_expression": "0 19 * * TUE"}).Submit("Pause", nil)
	c.Want(page.Text, "reminder: bins", "Paused")
	page = page.Submit("Resume", nil).Click("Edit").Submit("Save", args{"cron_expression": "0 7 * * WED"})
	c.Want(c.Call("list_schedules", nil), "next run: 2027-03-17 07:00")
	c.Want(confirm(page.Submit("Delete", nil)).Text, "No schedules yet")
}

func BenchmarkPages(b *testing.B) {
	c := start(b)
	fill(b, c, 100_000)
	c.Settle()
	c.Page(panel+"/duplicates").Submit("Look for duplicates", nil)
	for _, path := range []string{
		"", "?offset=99900", "?query=shelf+77", "?query=parcel", "?query=parcel&category=general", "?query=parcel&tag=odd", "?tag=odd&category=general&sort_by=importance",
		"?until=2020-01-01", "?until=2020-01-01&category=general", "?until=2020-01-01&tag=odd",
		"/500", "/500/edit", "/trash", "/duplicates", "/sections", "/sections/preview", "/schedules",
	} {
		b.Run(fmt.Sprintf("%q", path), func(b *testing.B) {
			for b.Loop() {
				c.In(b).Page(panel + path)
			}
		})
	}
}
