package memory_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/memory"
)

func TestUpdatesKeepHistoryAndUndoStepByStep(t *testing.T) {
	c := start(t)
	id := store(c, "gate code 11", "tags", "home")
	c.Call("update_memory", args{"id": id, "content": "gate code 22", "tags": "work"})
	c.Call("update_memory", args{"id": id, "content": "gate code 33"})
	c.Call("search_memories", args{"query": "gate"})
	c.Settle()
	text := c.Call("history", args{"id": id})
	c.Want(text, "code 11", "code 22", "tags was: home")
	c.WantNo(text, "digest", "tag_keys")

	c.Want(c.Fail(crow.Conflict, "undo", args{"change": 1}), "memory #1 was edited later, by change 2")
	c.Call("undo", args{"id": id})
	c.Want(c.Fail(crow.Conflict, "undo", args{"change": 2}), "already undone")
	c.Call("undo", args{"id": id})
	c.Want(c.Call("get_memory", args{"id": id}), "code 11", `"access_count":1`)
	wantIDs(t, c.Call("list_memories", args{"tag": "home"}), id)
	c.Want(c.Call("history", args{"id": id}), "code 33")

	c.Want(c.Call("undo", args{"id": id}), "trash")
	wantIDs(t, c.Call("search_memories", args{"query": "gate"}))
	c.Call("undo", args{"id": id})
	wantIDs(t, c.Call("search_memories", args{"query": "gate"}), id)

	c.Fail(crow.Invalid, "undo", nil)
	c.Want(c.Fail(crow.Invalid, "undo", args{"id": id, "kind": "teapot"}), "memory")
	c.Fail(crow.NotFound, "undo", args{"id": 9})
	c.Fail(crow.NotFound, "undo", args{"change": 7})
	c.Fail(crow.NotFound, "history", args{"id": 9})
}

func TestTheTrashKeepsThirtyDays(t *testing.T) {
	c := start(t)
	back, lost := store(c, "sledge in the loft", "tags", "winter"), store(c, "skates in the shed")
	c.Confirm("delete_memory", args{"id": back})
	c.Confirm("delete_memory", args{"id": lost})
	c.Want(c.Call("get_memory", args{"id": back}), "not_found")
	c.Advance(crow.TrashLife - time.Minute)
	c.RunJobs()
	wantIDs(t, c.Call("history", args{"trash": true}), lost, back)
	c.Another().Call("undo", args{"id": back})
	c.Advance(time.Minute)
	c.RunJobs()
	wantIDs(t, c.Call("history", args{"trash": true}))
	wantIDs(t, c.Call("list_memories", args{"tag": "winter"}), back)
	c.Fail(crow.NotFound, "undo", args{"id": lost})
}

// filesHold reports whether the bytes of the database or its log contain text.
func filesHold(t *testing.T, c *crowtest.Crow, text string) bool {
	return slices.ContainsFunc(must[[]string](t)(filepath.Glob(apptest.Of(c).DB.Path()+"*")), func(path string) bool {
		return !strings.HasSuffix(path, "-shm") && bytes.Contains(must[[]byte](t)(os.ReadFile(path)), []byte(text))
	})
}

func TestAPermanentDeleteLeavesNoTrace(t *testing.T) {
	for _, fromTrash := range []bool{false, true} {
		c := start(t)
		fill(t, c, 300)
		secrets := []string{"zqxfirst", "zqxsecond", "zqxthird", "zqxtag", "zqxreason", "zqxkind"}
		c.Confirm("delete_memory", args{"id": store(c, "pin zqxthird")})
		first := store(c, strings.Repeat("pin zqxfirst ", 1000), "tags", "zqxtag", "context", "zqxreason", "category", "zqxkind")
		c.Settle()
		id := store(c, "pin zqxsecond", "supersedes", first)
		c.Settle()
		c.Call("update_memory", args{"id": id, "content": "pin zqxthird"})
		c.Settle()
		if fromTrash {
			c.Confirm("delete_memory", args{"id": id})
		}
		for _, secret := range secrets {
			if !filesHold(t, c, secret) {
				t.Fatalf("%s was never in the files", secret)
			}
		}
		c.Confirm("delete_memory", args{"id": id, "permanent": true})
		for _, secret := range secrets {
			if filesHold(t, c, secret[2:]) {
				t.Errorf("%s is still in the files", secret) // an index keeps only the end of a term
			}
		}
		c.Fail(crow.NotFound, "undo", args{"id": id})
		c.Want(c.Call("memory_stats", nil), "300 memories")
	}
}

func TestNoSequenceLosesTextAndUndoingAllRestoresTheStart(t *testing.T) {
	c := crowtest.NewWith(t, map[string]string{"CROW_SKIP_CONFIRM_GATES": "1"}, memory.New)
	rows := func(query string) []string { return must[[]string](t)(crow.All[string](t.Context(), c.Env.DB, query)) }
	const state = "SELECT json_array(id, uuid, content, digest, tags, tag_keys, importance, created_at) FROM memories ORDER BY id"
	for i := range 3 {
		store(c, fmt.Sprint("at the start ", i))
	}
	initial, serial := rows(state), 0
	property.Check(t, func(rt *rapid.T) {
		ids, texts, acts := []crow.ID{1, 2, 3}, map[string]crow.ID{}, []crow.Act{}
		for range rapid.IntRange(1, 10).Draw(rt, "steps") {
			serial++
			text, id, other := fmt.Sprintf("text %d.", serial), rapid.SampledFrom(ids).Draw(rt, "id"), rapid.SampledFrom(ids).Draw(rt, "other")
			step := rapid.SampledFrom([]step{
				{"store_memory", args{"content": text}},
				{"store_memory", args{"content": text, "supersedes": id}},
				{"update_memory", args{"id": id, "content": text, "tags": text}},
				{"update_memory", args{"id": id, "supersedes": other}},
				{"delete_memory", args{"id": id}},
				{"undo", args{"id": id}},
			}).Draw(rt, "step")
			if earlier := len(acts) - rapid.IntRange(1, 20).Draw(rt, "undo"); earlier >= 0 && acts[earlier].Change != 0 {
				step.action, step.in = "undo", args{"change": acts[earlier].Change}
			}
			act, ok := step.try(rt, c)
			if !ok {
				continue
			}
			acts = append(acts, act.Act)
			if step.in["content"] != nil {
				ids, texts[text] = append(ids, act.ID), act.ID
			}
		}
		for text, id := range texts {
			if !strings.Contains(c.Call("get_memory", args{"id": id})+c.Call("history", args{"id": id}), text) {
				rt.Fatalf("%q is lost", text)
			}
		}
		for _, act := range slices.Backward(acts) {
			if _, err := c.Env.Journal.Undo(t.Context(), act); err != nil {
				rt.Fatalf("undo %+v: %v", act, err)
			}
		}
		if got := rows(state); !slices.Equal(got, initial) {
			rt.Fatalf("ended with %v, want %v", got, initial)
		}
		must[int](t)(crow.Exec(t.Context(), c.Env.DB, "DELETE FROM crow_versions")) // so that each run starts with no past
	})
}

type step struct {
	action string
	in     args
}

type outcome struct {
	ID crow.ID
	crow.Act
}

// try takes the step, and reports whether it was possible.
func (s step) try(rt *rapid.T, c *crowtest.Crow) (outcome, bool) {
	text, err := c.Try(s.action, s.in)
	if err != nil {
		if crow.KindOf(err) == crow.Internal {
			rt.Fatal(err)
		}
		return outcome{}, false
	}
	var o outcome
	o.ID, _ = s.in["id"].(crow.ID)
	_, _ = fmt.Sscanf(text, "Memory stored (id: %d)", &o.ID)
	if _, change, recorded := strings.Cut(text, "undo with change="); recorded {
		_, _ = fmt.Sscanf(change, "%d", &o.Change)
	} else {
		o.Added = crow.Ref{Kind: "memory", ID: o.ID}
	}
	return o, true
}
