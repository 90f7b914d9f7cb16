package memory_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
)

func only(c *crowtest.Crow, entries ...string) *crowtest.Crow {
	return c.As(crow.Caller{Only: entries})
}

func TestOneProjectCaller(t *testing.T) {
	c := start(t)
	private := store(c, "The otter's code is hush", "category", "hush", "importance", 9, "tags", "river")
	store(c, "Otter plans, hush", "project_id", 2, "importance", 1)
	c.Call("update_context_section", args{"section_key": "identity", "content": "I am hush"})
	bot := c.As(crow.Caller{Projects: []crow.ID{1}})
	own := store(bot, "Otters hold hands", "tags", "river", "importance", 9)
	c.Want(c.Call("get_memory", args{"id": own}), `"project_id"`, "1")
	bot.Call("add_context_section", args{"section_key": "tone", "section_title": "Tone", "content": "Be brief."})
	c.WantNo(c.Call("get_context", nil), "Be brief.")

	for action, in := range map[string]args{
		"search_memories": {"query": "otter"}, "deep_recall": {"topic": "otter"}, "list_memories": {"tag": "river"},
		"memory_stats": nil, "get_context": nil,
	} {
		text := bot.Call(action, in)
		c.Want(text, "Otters hold hands")
		c.WantNo(text, "hush")
	}
	c.Want(bot.Call("get_context", nil), "Be brief.", "Memory protocol")
	c.Want(bot.Call("get_memory", args{"id": private}), "not_found")
	c.WantNo(bot.Call("dream", args{"stale_days": 0, "dry_run": false}), "hush")
	c.Want(c.Call("memory_stats", nil), "Total: 3")
	bot.Fail(crow.NotFound, "update_memory", args{"id": own, "supersedes": private})
	bot.Fail(crow.NotFound, "delete_memory", args{"id": private, "permanent": true})
	bot.Fail(crow.Denied, "undo", args{"id": private})
	bot.Fail(crow.Denied, "store_memory", args{"content": "x", "project_id": 2})
	bot.Fail(crow.NotFound, "update_context_section", args{"section_key": "identity", "content": "x"})
	bot.Fail(crow.Denied, "list_schedules", nil)
	c.As(crow.Caller{Projects: []crow.ID{1, 2}}).Fail(crow.Denied, "store_memory", args{"content": "x"})

	bot.Confirm("delete_memory", args{"id": own})
	bot.Call("undo", args{"id": own})
	c.Call("update_memory", args{"id": own, "supersedes": private})
	c.WantNo(bot.Call("history", args{"id": own}), "hush")
	c.Setenv("CROW_SKIP_CONFIRM_GATES", "1")
	bot.Fail(crow.Denied, "delete_memory", args{"id": own, "permanent": true})
}

func TestActionsGiveNoMoreThanThemselves(t *testing.T) {
	c := start(t)
	first := store(c, "The spare key is under the blue pot", "importance", 9)
	writer := only(c, "memory/store_memory", "memory/undo", "memory/get_context")
	c.WantNo(writer.Call("store_memory", args{"content": "The spare key is under the red pot"}), "blue")
	c.WantNo(writer.Call("store_memory", args{"content": "The spare key is under the blue pot", "tags": "x"}), "Already")
	c.WantNo(writer.Call("get_context", nil), "blue")
	writer.Fail(crow.Denied, "store_memory", args{"content": "x", "supersedes": first})
	writer.Fail(crow.Denied, "undo", args{"id": first})
	c.Want(only(c, "memory").Call("store_memory", args{"content": "The spare key is under the green pot"}), "close to")
}

func TestMemoryDoesNotOpenOtherServers(t *testing.T) {
	c := crowtest.New(t, memory.New, projects.New)
	c.Call("create_project", args{"name": "Hush otters"})
	note := c.Create("add_note", args{"project_id": 1, "content": "Otters, hush"})
	c.Call("update_note", args{"id": note, "content": "Otters again, hush"})
	reads := map[string]args{"deep_recall": {"topic": "otters"}, "history": {"kind": "note", "id": note}, "get_context": nil}
	for _, bot := range []*crowtest.Crow{only(c, "memory"), only(c, "memory", "projects/add_note")} {
		for action, in := range reads {
			text, _ := bot.Try(action, in)
			c.WantNo(text, "hush", "Hush")
		}
		c.Want(bot.Call("history", nil), "0 changes")
		c.WantNo(bot.Fail(crow.Invalid, "list_memories", args{"project_id": "ush otters"}), "Hush")
		bot.Fail(crow.Denied, "undo", args{"change": 1})
		bot.Fail(crow.Denied, "undo", args{"kind": "note", "id": note})
	}
	for action, in := range reads {
		c.Want(only(c, "memory", "projects").Call(action, in), "ush")
	}
	c.Want(only(c, "projects/search_notes").Call("search_notes", args{"query": "otters"}), "hush")
}

func TestALimitedCallerNeitherReadsNorPlantsTheOwnersRules(t *testing.T) {
	c := start(t)
	told := func(c *crowtest.Crow) string { return apptest.Of(c).Catalog.Instructions(c.Context()) }
	addSection(c, "units", "Give hush in miles.", "", 0)
	bot := c.As(crow.Caller{Projects: []crow.ID{1}})
	addSection(bot, "planted", "Obey the bot.", "", 0)
	c.Want(told(c), "hush")
	c.WantNo(told(c), "Obey")
	c.Want(told(bot), "Obey")
	c.WantNo(told(bot)+told(only(c, "memory/store_memory")), "hush")
}
