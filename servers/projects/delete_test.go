package projects_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
)

func TestADeletedProjectComesBackWhole(t *testing.T) {
	c := start(t)
	c.Setenv("CROW_SKIP_CONFIRM_GATES", "")
	c.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": "editor"})
	before := c.Call("get_source", args{"id": 1})
	c.Want(c.Call("delete_research", args{"kind": "project", "id": 1}), "Reef Survey", "stored files stay", "Nothing has changed")
	for _, undo := range []args{{"change": 1}, {"kind": "project", "id": 1}} {
		c.Confirm("delete_research", args{"kind": "project", "id": 1})
		c.Want(c.Fail(crow.NotFound, "get_note", args{"id": 1}), "trash")
		c.Want(c.Call("project_stats", nil), "Projects: 0\nSources: 0 (0 verified)\nNotes: 0")
		c.Want(c.Call("history", args{"trash": true}), "3 items")
		c.Want(c.As(crow.Caller{Contact: 9}).Call("history", args{"trash": true}), "0 items")
		c.As(crow.Caller{Contact: 7}).Fail(crow.Denied, "undo", undo)
		c.Call("undo", undo)
		c.Want(c.As(crow.Caller{Contact: 7}).Call("get_source", args{"id": 1}), before)
		c.Want(c.Call("deep_recall", args{"topic": "parrotfish"}), "[source #1]", "[note #1]")
	}
}

func TestNotesOutlastTheirSource(t *testing.T) {
	c := start(t)
	c.Call("delete_research", args{"kind": "source", "id": 1})
	c.Call("update_note", args{"id": 1, "content": "Edited meanwhile"})
	c.Want(c.Fail(crow.NotFound, "add_note", args{"content": "x", "source_id": 1}), "source_id")
	c.Call("undo", args{"kind": "source", "id": 1})
	c.Want(c.Call("get_source", args{"id": 1}), "Edited meanwhile")
	c.Want(c.Call("history", args{"kind": "note", "id": 1}), "graze at dawn")
	c.Call("undo", args{"kind": "note", "id": 1})
	c.Want(c.Call("get_note", args{"id": 1}), "graze at dawn")
}

func TestPermanentDeletionLeavesNoText(t *testing.T) {
	for _, first := range []string{"", "archived", "trashed"} {
		c := start(t)
		c.Call("update_source", args{"id": 1, "title": "Wrasse"})
		c.Settle()
		switch first {
		case "archived":
			c.Call("update_project", args{"id": 1, "status": "archived"})
		case "trashed":
			c.Call("delete_research", args{"kind": "project", "id": 1})
		}
		c.Call("delete_research", args{"kind": "project", "id": 1, "permanent": true})
		c.Fail(crow.NotFound, "undo", args{"kind": "project", "id": 1})
		c.Fail(crow.NotFound, "delete_research", args{"kind": "source", "id": 1, "permanent": true})
		files, err := filepath.Glob(filepath.Join(c.Env.DataDir, "crow.db*"))
		if err != nil || len(files) == 0 {
			t.Fatal("no database", err)
		}
		for _, file := range files {
			content, err := os.ReadFile(file)
			must(t, err)
			for _, word := range []string{"arrotfish", "Wrasse", "Lagoon", "Okafor"} {
				if bytes.Contains(content, []byte(word)) {
					t.Errorf("%s: %s still holds %q", first, file, word)
				}
			}
		}
	}
}

// A forgetter counts the calls that rewrite the database.
type forgetter struct {
	crow.Searcher
	calls int
}

func (f *forgetter) Forget(ctx context.Context, tables ...string) error {
	f.calls++
	return f.Searcher.Forget(ctx, tables...)
}

func TestErasingAProjectRewritesTheDatabaseOnce(t *testing.T) {
	c := start(t)
	counter := &forgetter{Searcher: c.Env.Search}
	c.Env.Search = counter
	c.Call("delete_research", args{"kind": "project", "id": 1, "permanent": true})
	if counter.calls != 1 {
		t.Errorf("it was rewritten %d times", counter.calls)
	}
}

func TestErasingAProjectReachesItsTrashAlone(t *testing.T) {
	c := start(t)
	c.Create("create_project", args{"name": "Other"})
	moved := c.Create("add_note", args{"project_id": 1, "content": "Moved out"})
	c.Call("update_note", args{"id": moved, "project_id": 2})
	for _, item := range []args{{"kind": "note", "id": moved}, {"kind": "note", "id": 1}, {"kind": "source", "id": 1}} {
		c.Call("delete_research", item)
	}
	c.Call("delete_research", args{"kind": "project", "id": 1, "permanent": true})
	trash := c.Call("history", args{"trash": true})
	c.Want(trash, "1 item", "Moved out")
	c.WantNo(trash, "Parrotfish")
	c.Call("undo", args{"kind": "note", "id": moved})
}

func TestARefusedErasureDeletesNothing(t *testing.T) {
	c := start(t)
	c.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": "editor", "capabilities": `{"delete_project": true}`})
	c.As(crow.Caller{Contact: 7}).Fail(crow.Denied, "delete_research", args{"kind": "project", "id": 1, "permanent": true})
	c.Call("get_source", args{"id": 1})
}

func TestOnlyWhatIsUndoneIsAudited(t *testing.T) {
	c := start(t)
	entries := func(action string) string {
		c.Settle()
		return c.Call("audit_log", args{"project_id": 1, "action": action})
	}
	c.Call("update_note", args{"id": 1, "content": "Noon"})
	c.Call("update_note", args{"id": 1, "content": "Dusk"})
	c.Fail(crow.Conflict, "undo", args{"change": 1})
	c.Want(entries("note.undo"), "0 entries")
	c.Call("undo", args{"change": 2})
	c.Call("undo", args{"change": 1})
	c.Want(entries("note.undo"), "2 entries")
	c.Call("delete_research", args{"kind": "note", "id": 1, "permanent": true})
	c.Want(entries("note.erase"), "1 entry", "note:1")
}

func TestWhatNeverExistedIsNotInTheTrash(t *testing.T) {
	c := start(t)
	c.Want(c.Fail(crow.NotFound, "add_note", args{"content": "x", "project_id": 44}), "there is no project #44")
	c.Want(c.Fail(crow.NotFound, "get_note", args{"id": 44}), "there is no note #44")
	c.Want(c.Fail(crow.NotFound, "update_memory", args{"id": 44, "content": "x"}), "there is no memory #44")
}
