package instances_test

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
)

// exchange lets the machines trade all that they have.
func exchange(machines ...*machine) {
	for range 3 {
		machines[0].net.Settle()
		for _, m := range machines {
			m.RunJobs()
		}
	}
	machines[0].net.Settle()
}

func (m *machine) remembers(text string) bool {
	return strings.Contains(m.Call("list_memories", nil), text)
}

func syncing(t *testing.T) (attic, laptop *machine) {
	attic, laptop = twoPaired(t)
	attic.must(attic.fleet.SetSync(attic.Context(), "laptop", true))
	laptop.must(laptop.fleet.SetSync(laptop.Context(), "attic", true))
	return attic, laptop
}

func TestSyncNeedsBothOwners(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.Call("store_memory", args{"content": "Gutters need clearing"})
	laptop.Call("store_memory", args{"content": "Passport expires in June"})
	attic.must(attic.fleet.SetSync(attic.Context(), "laptop", true))
	laptop.Call("update_instance", args{"instance_id": "attic", "sync_profile": "full", "status": "active"})
	exchange(attic, laptop)
	if laptop.remembers("Gutters") || attic.remembers("Passport") {
		t.Fatal("memories travelled on one owner's word")
	}
	attic.Want(attic.Call("list_instances", nil), "sync: waits")
	laptop.must(laptop.fleet.SetSync(laptop.Context(), "attic", true))
	exchange(attic, laptop)
	if !laptop.remembers("Gutters") || !attic.remembers("Passport") {
		t.Error("memories did not travel")
	}
}

func TestProfilesAndPausesHoldSyncBack(t *testing.T) {
	t.Parallel()
	attic, laptop := syncing(t)
	model := attic.As(crow.Caller{Via: "stdio"})
	for word, step := range map[string][2]args{
		"walnut": {{"instance_id": "laptop", "status": "paused"}, {"instance_id": "laptop", "status": "active"}},
		"quince": {{"instance_id": "attic", "sync_profile": "blog-only"}, {"instance_id": "attic", "sync_profile": "memory-only"}},
		"medlar": {{"instance_id": "laptop", "sync_profile": "custom", "topics": "blog"}, {"instance_id": "laptop", "topics": "Blog, Memories"}},
	} {
		model.Call("update_instance", step[0])
		attic.Call("store_memory", args{"content": "Plant a " + word})
		exchange(attic, laptop)
		if laptop.remembers(word) {
			t.Errorf("sync went on after %v", step[0])
		}
		model.Call("update_instance", step[1])
		exchange(attic, laptop)
		if !laptop.remembers(word) {
			t.Errorf("sync did not resume after %v", step[1])
		}
	}
}

func TestOnlyTheOwnerUndoesTheOwnersLimits(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	model := attic.As(crow.Caller{Via: "stdio"})
	attic.must(attic.fleet.SetPaused(attic.Context(), "laptop", true))
	model.Call("update_instance", args{"instance_id": "laptop", "status": "paused"})
	for _, status := range []string{"active", "offline"} {
		model.Fail(crow.Denied, "update_instance", args{"instance_id": "laptop", "status": status})
	}
	laptop.Want(laptop.remote(crow.Denied, "attic", "ring", nil), "paused")
	attic.Want(attic.remote(crow.Denied, "laptop", "ring", nil), "paused here")
	attic.must(attic.fleet.SetPaused(attic.Context(), "laptop", false))
	laptop.remote("", "attic", "ring", nil)

	attic.As(crow.Caller{Via: "nest"}).Call("update_instance", args{"instance_id": "attic", "sync_profile": "blog-only"})
	model.Call("update_instance", args{"instance_id": "attic", "sync_profile": "custom"})
	model.Fail(crow.Denied, "update_instance", args{"instance_id": "attic", "topics": "memory"})
	model.Fail(crow.Denied, "register_instance", args{"name": "attic", "sync_profile": "full"})
	attic.Call("update_instance", args{"instance_id": "attic", "sync_profile": "full"})
	attic.As(crow.Caller{Contact: 2}).Fail(crow.Denied, "list_instances", nil)

	model.Fail(crow.Invalid, "update_instance", args{"instance_id": "laptop"})
	model.Fail(crow.Conflict, "update_instance", args{"instance_id": "laptop", "name": "Attic"})
}
