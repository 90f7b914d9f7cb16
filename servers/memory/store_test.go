package memory_test

import (
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
)

func TestOnlyAnExactRepeatReturnsTheExistingID(t *testing.T) {
	c := start(t)
	const text = "Café opens at 9"
	first := store(c, text, "context", "Monday's walk", "importance", 2)
	c.Want(c.Call("store_memory", args{"content": " Cafe\u0301 opens at 9\n"}), "Already stored (id: 1).")
	c.Want(c.Call("get_memory", args{"id": first}), `"importance":2`)
	c.Want(c.Call("history", nil), "0 changes")

	seen := map[crow.ID]bool{first: true}
	for _, other := range [][]any{{"context", "Friday's walk"}, {"project_id", 3}, {"instance_id", "pi"}, {"source", "maker-lab"}} {
		id := store(c, text, other...)
		if seen[id] || store(c, text, other...) != id {
			t.Errorf("%v must make one memory of its own", other)
		}
		seen[id] = true
	}
	if seen[store(c, "Café opens at 8")] {
		t.Error("another number is no repeat")
	}
}

func TestARepeatAddsItsDetailsUndoably(t *testing.T) {
	c := start(t)
	id := store(c, "Ravi is allergic to sesame", "tags", "food")
	c.Want(c.Call("store_memory", args{"content": "Ravi is allergic to sesame", "tags": "FOOD, health", "importance": 9, "category": "person"}),
		"(id: 1)", "new details", "change=1")
	c.Want(c.Call("get_memory", args{"id": id}), `"category":"person","importance":9,"tags":"food, health"`)
	c.Call("undo", args{"change": 1})
	c.Want(c.Call("get_memory", args{"id": id}), `"category":"general","importance":5,"tags":"food"`)
}

func TestWhatWasRemovedOrReplacedCanBeSaidAgain(t *testing.T) {
	c := start(t)
	oslo := store(c, "I live in Oslo")
	turin := store(c, "I live in Turin", "supersedes", oslo)
	back := store(c, "I live in Oslo", "supersedes", turin)
	wantIDs(t, c.Call("list_memories", nil), 3)
	c.Want(c.Call("history", args{"id": back}), "superseded by #2", "superseded by #3")
	c.Confirm("delete_memory", args{"id": back})
	again := store(c, "I live in Oslo")
	c.Call("update_memory", args{"id": again, "content": "I live in Bergen"})
	if store(c, "I live in Bergen") != again {
		t.Error("an updated text was not seen as a repeat")
	}
	wantIDs(t, c.Call("list_memories", nil), 4)
}

func TestParallelRepeatsMakeOneMemory(t *testing.T) {
	c := start(t)
	instances := []*crowtest.Crow{c, c.Another()}
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			if _, err := instances[i%2].Try("store_memory", args{"content": "once"}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	wantIDs(t, c.Call("list_memories", nil), 1)
}

func TestAnOutdatedFactGivesWayToItsCorrection(t *testing.T) {
	c := start(t)
	old := store(c, "Our allotment is on plot 17", "importance", 8)
	c.Advance(48 * time.Hour)
	answer := c.Call("store_memory", args{"content": "Our allotment is now on plot 63", "importance": 8})
	c.Want(answer, "Memory stored (id: 2).", "supersedes=1", "--- stored content ---\n[#1] 2027-03-10", "plot 17")
	found := c.Call("search_memories", args{"query": "which plot is our allotment on?"})
	wantIDs(t, found, 2, old)
	c.Want(found, "2027-03-12")

	c.Call("update_memory", args{"id": 2, "supersedes": old})
	for action, in := range map[string]args{
		"search_memories": {"query": "allotment"}, "recall_by_context": {"context": "allotment"}, "deep_recall": {"topic": "allotment"},
		"list_memories": nil, "memory_stats": nil, "get_context": nil,
	} {
		text := c.Call(action, in)
		c.Want(text, "plot 63")
		c.WantNo(text, "plot 17")
	}
	c.Advance(2 * crow.TrashLife)
	c.RunJobs()
	c.Want(c.Call("history", args{"id": 2}), "plot 17", "superseded by #2")
	c.Want(c.Fail(crow.NotFound, "update_memory", args{"id": old, "importance": 1}), "superseded by #2")
	c.WantNo(c.Call("store_memory", args{"content": "Bees like borage"}), "close")
}

func TestAContradictionIsOneTransaction(t *testing.T) {
	c := start(t)
	old := store(c, "I take sugar in coffee")
	c.Want(c.Fail(crow.NotFound, "store_memory", args{"content": "I no longer take sugar in coffee", "supersedes": 9}), "supersedes")
	c.Fail(crow.Invalid, "update_memory", args{"id": old, "supersedes": old})
	wantIDs(t, c.Call("list_memories", nil), old)

	current := store(c, "I no longer take sugar in coffee", "supersedes", old)
	wantIDs(t, c.Call("list_memories", nil), current)
	c.Call("undo", args{"id": current})
	wantIDs(t, c.Call("list_memories", nil), old)
	c.Want(c.Call("history", args{"trash": true}), "no longer")
}

func TestListByDateWithOtherFilters(t *testing.T) {
	c := start(t)
	store(c, "Kale sown", "tags", "beds, seed", "category", "garden")
	c.Advance(24 * time.Hour)
	both := store(c, "Leeks sown", "tags", "beds, seed", "category", "garden")
	one := store(c, "Beds dug", "tags", "beds")
	c.Call("update_memory", args{"id": both, "importance": 7})
	wantIDs(t, c.Call("list_memories", args{"since": "today", "tag": "beds"}), one, both)
	for _, in := range []args{{"tag": "beds, seed"}, {"category": "garden"}, {"tag": "beds", "min_importance": 6}} {
		in["since"] = "today"
		text := c.Call("list_memories", in)
		c.Want(text, "1 memory")
		wantIDs(t, text, both)
	}
}

func TestRecallByTimeInTheOwnersZone(t *testing.T) {
	c := crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "America/Los_Angeles"}, memory.New)
	c.SetTime(time.Date(2027, time.January, 13, 7, 50, 0, 0, time.UTC)) // ten to midnight there
	late := store(c, "owl heard over the barn", "tags", "birds")
	c.Advance(20 * time.Minute)
	early := store(c, "owl seen on the gate", "tags", "birds")
	for action, in := range map[string]args{
		"search_memories": {"query": "owl"}, "recall_by_context": {"context": "owl"}, "deep_recall": {"topic": "owl"}, "list_memories": {"tag": "birds"},
	} {
		in["since"], in["until"] = "yesterday", "yesterday"
		wantIDs(t, c.Call(action, in), late)
		in["since"], in["until"] = "today", ""
		wantIDs(t, c.Call(action, in), early)
		in["since"], in["until"] = "", "2027-01-11"
		wantIDs(t, c.Call(action, in))
		in["since"] = "today"
		c.Want(c.Fail(crow.Invalid, action, in), "since", "until")
		in["until"] = "whenever"
		c.Want(c.Fail(crow.Invalid, action, in), "until")
	}
}

func TestACorrectionKeepsTheStandingOfWhatItCorrects(t *testing.T) {
	c := start(t)
	first := store(c, "The kiln is in the shed", "importance", 8, "category", "process", "tags", "clay")
	second := store(c, "The kiln is in the barn", "supersedes", first)
	c.Want(c.Call("list_memories", args{"tag": "clay", "category": "process", "min_importance": 8}), "1 memory", "in the barn")

	third := store(c, "The kiln is in the yard", "category", "decision")
	c.Call("update_memory", args{"id": third, "supersedes": second, "importance": 5})
	c.Want(c.Call("list_memories", args{"tag": "clay", "category": "decision"}), "1 memory", "in the yard", "importance: 5")

	c.Call("undo", args{"id": third})
	wantIDs(t, c.Call("list_memories", args{"tag": "clay"}), second)
}

func TestAProjectInheritsNothingFromOutside(t *testing.T) {
	c := start(t)
	private := store(c, "The kiln is in the shed", "category", "lawsuit", "tags", "divorce")
	store(c, "The kiln is in the barn", "supersedes", private, "project_id", 1)
	listed := c.Call("list_memories", nil)
	c.Want(listed, "1 memory", "in the barn")
	c.WantNo(listed, "lawsuit", "divorce")
}
