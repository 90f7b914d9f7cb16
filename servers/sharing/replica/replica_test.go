package replica_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/replica"
)

func TestChangesArriveThroughTheJournal(t *testing.T) {
	w, a, b := pair(t)
	id := a.Create("store_memory", args{"content": "The key is under the mat.", "tags": "Home", "project_id": 4})
	w.wantEqual()
	b.Want(b.Call("search_memories", args{"query": "key"}), "under the mat")
	a.Call("update_memory", args{"id": id, "content": "The key is with Ann."})
	w.wantEqual()
	b.Want(b.Call("history", args{"id": 1}), "under the mat", "sync")

	b.Confirm("delete_memory", args{"id": 1})
	w.wantEqual()
	a.Want(a.Call("history", args{"trash": true}), "with Ann")
	b.Call("undo", args{"id": 1})
	w.wantEqual()
	a.WantNo(a.Call("history", args{"trash": true}), "with Ann")
	a.Want(a.Call("list_memories", args{"project_id": 4, "tag": "home"}), "with Ann")

	a.Call("add_context_section", args{"section_key": "tone", "device_id": "phöne", "section_title": "Tone", "content": "No puns."})
	w.wantEqual()
	a.Confirm("delete_context_section", args{"section_key": "tone", "device_id": "phöne"})
	w.wantEqual()
	b.Want(b.Call("history", args{"trash": true}), "No puns.")
}

func TestProjectsStayOnTheirMachine(t *testing.T) {
	w, a, b := pair(t)
	a.Call("store_memory", args{"content": "The bid is 9000.", "project_id": 1})
	a.Call("add_context_section", args{"section_key": "bid", "section_title": "Bid", "content": "Quote in euros.", "project_id": 1})
	w.wantEqual()
	b.Want(b.Call("list_memories", nil), "9000")
	b.WantNo(b.As(crow.Caller{Projects: []crow.ID{1}}).Call("list_memories", nil), "9000")
	b.WantNo(b.Call("get_context", args{"project_id": 1}), "euros")
	b.Call("update_memory", args{"id": 1, "content": "The bid is 9500."})
	w.wantEqual()
	a.Want(a.Call("list_memories", args{"project_id": 1}), "9500")
}

func TestConflictsAndTheirResolution(t *testing.T) {
	for choice, want := range map[replica.Choice]string{replica.KeepCurrent: "Friday", replica.TakeOther: "Monday", replica.KeepBoth: "Friday,Monday"} {
		w, a, b := pair(t)
		a.store("Sunday")
		w.sync()
		a.Call("update_memory", args{"id": 1, "content": "Monday", "importance": 9})
		b.Advance(time.Minute)
		b.Call("update_memory", args{"id": 1, "content": "Friday"})
		w.wantEqual()
		a.Want(a.Call("list_sync_conflicts", nil), "1 sync conflict", "memory #1", "Kept: Friday", "Other: Monday (importance: 9)")
		a.Want(a.Call("list_sync_conflicts", args{"table_name": "context_sections"}), "0 sync conflicts")

		id := a.conflicts()[0].ID
		check(t, replica.Resolve(a.Context(), a.Env, id, choice))
		w.wantEqual()
		if got := strings.Join(b.texts("SELECT content FROM memories ORDER BY content"), ","); got != want || len(b.conflicts()) > 0 {
			t.Errorf("after %q there is %s, with %v", choice, got, b.conflicts())
		}
		b.Want(b.Call("list_sync_conflicts", args{"unresolved_only": false}), "resolved", "Monday")
		if err := replica.Resolve(a.Context(), a.Env, id, choice); crow.KindOf(err) != crow.NotFound {
			t.Errorf("resolved twice: %v", err)
		}
	}
}

func TestConflictsNeedTheMemoryServer(t *testing.T) {
	a := newWorld(t, 1).machines[0]
	a.As(crow.Caller{Only: []string{"sharing"}}).Fail(crow.Denied, "list_sync_conflicts", nil)
	a.As(crow.Caller{Projects: []crow.ID{1}}).Fail(crow.Denied, "list_sync_conflicts", nil)
	a.Want(a.Fail(crow.Invalid, "list_sync_conflicts", args{"table_name": "notes"}), "context_sections")
}

func TestAnEditOutlivesADeletionThatDidNotSeeIt(t *testing.T) {
	for _, permanent := range []bool{false, true} {
		w, a, b := pair(t)
		a.store("Oat milk")
		w.sync()
		b.Call("update_memory", args{"id": 1, "content": "Soy milk"})
		a.Advance(time.Hour)
		a.Confirm("delete_memory", args{"id": 1, "permanent": permanent})
		w.wantEqual()
		a.Want(a.Call("list_sync_conflicts", nil), "Kept: Soy milk", "Other: (deleted)")
	}
}

func TestErasureReachesEveryMachine(t *testing.T) {
	w := newWorld(t, 3)
	w.link(0, 1)
	w.link(1, 2)
	a, c := w.machines[0], w.machines[2]
	a.store("zqsecret zero")
	a.store("zqsecret one")
	a.store("zqsecret two")
	section := a.Create("add_context_section", args{"section_key": "pin", "section_title": "Pin", "content": "zqsecret rule"})
	w.sync()
	a.Call("update_memory", args{"id": 2, "content": "zqsecret here", "supersedes": 1})
	c.exec("UPDATE memories SET content = 'zqsecret there' WHERE content = 'zqsecret one'")
	a.Confirm("delete_memory", args{"id": 3})
	a.Confirm("delete_context_section", args{"section_key": "pin"})
	w.wantEqual()
	a.Want(a.Call("list_sync_conflicts", nil), "zqsecret there")
	check(t, a.Env.Journal.Erase(a.Context(), crow.Ref{Kind: "section", ID: section}))
	a.Confirm("delete_memory", args{"id": 2, "permanent": true})
	a.Confirm("delete_memory", args{"id": 3, "permanent": true})
	w.wantEqual()
	for _, m := range w.machines {
		m.WantNo(m.Call("history", args{"trash": true}), "zqsecret")
		wantNoTrace(t, m.Env, "zqsecret")
	}
}

func wantNoTrace(t *testing.T, env *crow.Env, text string) {
	t.Helper()
	for _, file := range []string{"crow.db", "crow.db-wal"} {
		data, err := os.ReadFile(filepath.Join(env.DataDir, file))
		if check(t, err); bytes.Contains(data, []byte(text)) {
			t.Errorf("%s has the text", file)
		}
	}
}

func TestAnEmptiedTrashIsNoErasure(t *testing.T) {
	w, a, b := pair(t)
	a.store("Old address")
	w.sync()
	a.Confirm("delete_memory", args{"id": 1})
	a.Advance(crow.TrashLife)
	a.RunJobs()
	w.wantEqual()
	b.Want(b.Call("history", args{"trash": true}), "Old address")
}

func TestWhatBothHadBeforePairing(t *testing.T) {
	w := newWorld(t, 2)
	for _, m := range w.machines {
		m.store("Imported")
		m.exec("UPDATE memories SET uuid = 'same'")
		m.Call("add_context_section", args{"section_key": "alike", "section_title": "Alike", "content": "Equal."})
		m.Call("update_context_section", args{"section_key": "identity", "content": "I am " + m.key})
		m.Advance(time.Minute)
	}
	a, b := w.machines[0], w.machines[1]
	b.Call("update_context_section", args{"section_key": "writing_style", "enabled": false})
	w.link(0, 1)
	w.wantEqual()
	a.Want(a.Call("list_memories", nil), "1 memor")
	a.Want(a.Call("list_sync_conflicts", nil), "1 sync conflict", `"identity"`, "I am a", "I am b")
	check(t, replica.Resolve(a.Context(), a.Env, a.conflicts()[0].ID, replica.KeepBoth))
	w.wantEqual()
	b.Want(b.Call("get_context", nil), "I am a", "I am b")
	b.WantNo(b.As(crow.Caller{Projects: []crow.ID{1}}).Call("get_context", nil), "I am a")
}

func TestARestoredBackupCatchesUpAndLosesNoEdit(t *testing.T) {
	w, a, b := pair(t)
	a.store("first")
	w.sync()
	restore := a.backUp()
	a.Call("update_memory", args{"id": 1, "content": "before the crash"})
	a.store("made here")
	b.store("made there")
	w.sync()
	restore()
	a.Call("update_memory", args{"id": 1, "content": "after the crash"})
	w.sync()
	w.later(time.Hour)
	w.wantEqual()
	a.Want(strings.Join(a.view(), "\n"), "before the crash", "after the crash", "made here", "made there")
}

func TestOnlyChangesCostAnything(t *testing.T) {
	w := newWorld(t, 2)
	a, b := w.machines[0], w.machines[1]
	const onStores = "SELECT name FROM sqlite_schema WHERE name LIKE 'replica%' AND tbl_name = 'memories'"
	a.WantNo(strings.Join(a.texts(onStores), ""), "replica")
	w.link(0, 1)
	a.store("Tea")
	a.store("Cake")
	w.sync()
	a.Call("get_memory", args{"id": 1})
	a.Call("search_memories", args{"query": "tea"})
	if a.Settle(); w.sync() != 0 {
		t.Error("a read was sent")
	}
	if a.store("Jam"); w.sync() != 1 {
		t.Error("a store took more than one letter")
	}

	a.store("Unsent")
	a.run()
	a.write(func(ctx context.Context, tx crow.Tx) error { return replica.Stop(ctx, tx, b.key) })
	a.WantNo(strings.Join(a.texts(onStores), ""), "replica")
	a.Confirm("delete_memory", args{"id": 1})
	b.store("Unheard")
	w.sync()
	a.WantNo(a.Call("list_memories", nil), "Unheard")
	b.WantNo(b.Call("list_memories", nil), "Unsent")
	w.link(0, 1)
	w.sync()
	w.later(time.Hour)
	w.wantEqual()
	b.WantNo(b.Call("list_memories", nil), "Tea")
}

func TestABadItemHoldsUpNothingElse(t *testing.T) {
	w, a, b := pair(t)
	for _, body := range []string{"", "[]", `{"changes":[{"kind":"tokens"},{"kind":"memories"},{"kind":"memories","live":[{"sum":"x"}]}]}`} {
		letter{courier.Letter{Peer: a.key, Kind: "sync", Body: []byte(body)}, a, b}.arrive()
	}
	a.store("Too important")
	a.store("Fine")
	a.exec("UPDATE memories SET importance = 99 WHERE id = 1")
	w.sync()
	w.later(time.Hour)
	b.Want(b.Call("list_memories", nil), "1 memor", "Fine")
	status, err := replica.StatusOf(b.Context(), b.Env.DB, a.key)
	check(t, err)
	b.Want(status.Problem, "importance")

	a.Call("update_memory", args{"id": 1, "importance": 9})
	w.wantEqual()
	w.later(time.Hour)
	if status, _ = replica.StatusOf(b.Context(), b.Env.DB, a.key); status != (replica.Status{On: true, HeardAt: b.Env.Stamp()}) {
		t.Errorf("the status is %+v", status)
	}
}

func TestMachinesTidyTheSameDuplicateAway(t *testing.T) {
	w, a, b := pair(t)
	a.store("The boiler is serviced in May.")
	b.store("The boiler is serviced in May.")
	w.sync()
	for _, m := range w.machines {
		m.Settle()
		m.Call("dream", args{"dry_run": false})
	}
	w.wantEqual()
	a.Want(a.Call("list_memories", nil), "1 memor")
}

func TestADreamSparesWhatAnotherMachineReads(t *testing.T) {
	w := newWorld(t, 3)
	w.link(0, 1)
	w.link(1, 2)
	a, c := w.machines[0], w.machines[2]
	a.Call("store_memory", args{"content": "The gate code is 4411.", "importance": 2})
	a.Call("store_memory", args{"content": "Parking was full.", "importance": 2})
	w.sync()
	w.later(40 * 24 * time.Hour)
	c.Want(c.Call("search_memories", args{"query": "gate code"}), "4411")
	c.Settle()
	w.later(time.Hour)
	w.later(time.Hour)
	a.Call("dream", args{"dry_run": false})
	w.wantEqual()
	c.Want(c.Call("list_memories", nil), "1 memor", "4411")
}

func TestABackupFromBeforeSyncIsKeptInStep(t *testing.T) {
	w := newWorld(t, 2)
	a, b := w.machines[0], w.machines[1]
	a.store("From the backup")
	a.exec("INSERT INTO replica_peers (peer) VALUES (?)", b.key) // as a restore does
	w.link(0, 1)
	w.sync()
	a.store("After the restore")
	w.sync()
	b.Want(b.Call("list_memories", nil), "From the backup", "After the restore")
}
