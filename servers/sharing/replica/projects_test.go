package replica_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

func TestAReplacementFromElsewhereJoinsTheProject(t *testing.T) {
	w := newWorld(t, 3)
	w.link(0, 1)
	w.link(1, 2)
	a, c := w.machines[0], w.machines[2]
	a.Call("store_memory", args{"content": "The bid is 9000.", "project_id": 1})
	w.sync()
	c.Call("store_memory", args{"content": "The bid is 9100.", "supersedes": 1})
	c.run()
	c.Call("store_memory", args{"content": "The bid is 9200.", "supersedes": 2})
	c.Call("store_memory", args{"content": "The bid is 9300.", "supersedes": 3})
	c.store("My salary is private.")
	w.wantEqual()
	a.Want(a.Call("list_memories", args{"project_id": 1}), "1 memor", "9300")
	a.Want(a.Call("list_sync_conflicts", nil), "0 sync conflicts")
	c.WantNo(c.As(crow.Caller{Projects: []crow.ID{1}}).Call("list_memories", nil), "9300")
}

func TestBothTextsOfAConflictStayInTheProject(t *testing.T) {
	w, a, b := pair(t)
	a.Call("store_memory", args{"content": "Sunday", "project_id": 1})
	w.sync()
	a.Call("update_memory", args{"id": 1, "content": "Monday"})
	b.Call("update_memory", args{"id": 1, "content": "Friday"})
	w.sync()
	check(t, replica.Resolve(b.Context(), b.Env, b.conflicts()[0].ID, replica.KeepBoth))
	w.wantEqual()
	a.Want(a.Call("list_memories", args{"project_id": 1}), "Monday", "Friday")
}

func TestRepeatsAndDreamsElsewhereAddNothingToAProject(t *testing.T) {
	w, a, b := pair(t)
	a.Call("store_memory", args{"content": "Invoices are due in thirty days.", "project_id": 1, "importance": 6})
	a.Call("store_memory", args{"content": "The bid is 9000.", "project_id": 1})
	w.sync()
	b.Call("store_memory", args{"content": "The bid is 9100.", "supersedes": 2})
	b.Call("store_memory", args{"content": "The bid is 9100.", "tags": "private"})
	b.Call("store_memory", args{"content": "Invoices are due in thirty days.", "context": "A private quarrel"})
	b.Call("store_memory", args{"content": "Invoices are due in thirty days", "tags": "private"})
	b.Settle()
	b.Call("dream", args{"dry_run": false})
	w.wantEqual()
	a.Want(a.Call("list_memories", args{"project_id": 1}), "2 memor")
	for _, id := range a.texts("SELECT CAST(id AS TEXT) FROM memories WHERE project_id = 1") {
		a.WantNo(a.Call("get_memory", args{"id": id}), "private")
	}
	a.Want(a.Call("list_memories", nil), "5 memor")
}

func TestAMergeElsewhereTakesNothingOutOfAProject(t *testing.T) {
	w, a, b := pair(t)
	for project := range 2 {
		a.Call("store_memory", args{"content": "Invoices are due in thirty days.", "project_id": project + 1})
		w.sync()
	}
	b.Call("update_memory", args{"id": 1, "supersedes": 2})
	w.wantEqual()
	a.Want(a.Call("list_memories", args{"project_id": 2}), "1 memor")
	b.Want(b.Call("list_sync_conflicts", nil), "1 sync conflict", "Other: (deleted)")

	check(t, replica.Resolve(b.Context(), b.Env, b.conflicts()[0].ID, replica.TakeOther))
	w.wantEqual()
	a.Want(a.Call("list_memories", nil), "1 memor")
}
