package instances_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/backup"
)

// copyOfHome copies a machine's home while it is at rest.
func (m *machine) copyOfHome() string {
	m.Offline()
	defer m.Online()
	m.Settle()
	home := m.t.TempDir()
	m.must(nil, os.CopyFS(home, os.DirFS(filepath.Dir(m.Env.DataDir))))
	return home
}

func TestACopiedHomeIsAMachineOfItsOwn(t *testing.T) {
	t.Parallel()
	attic, laptop := syncing(t)
	attic.expose("laptop", "bell")
	attic.Call("store_memory", args{"content": "Before the copy"})
	exchange(attic, laptop)
	shed := machineAt(t, attic.net, "shed", attic.copyOfHome())
	shed.Call("store_memory", args{"content": "Made on the copy"})
	laptop.Call("store_memory", args{"content": "Made on the laptop"})
	exchange(attic, laptop, shed)

	shed.Want(shed.Call("check_notifications", nil), "no longer paired")
	shed.Want(shed.Call("list_instances", nil), "revoked", "a copy of another")
	shed.remote(crow.Conflict, "laptop", "ring", nil)
	laptop.remote("", "attic", "ring", nil)
	attic.wantRings(1)
	if !attic.remembers("Made on the laptop") {
		t.Error("the original no longer syncs")
	}

	shed.pairWith(laptop)
	shed.must(shed.fleet.SetSync(shed.Context(), "laptop", true))
	laptop.must(laptop.fleet.SetSync(laptop.Context(), "shed", true))
	exchange(attic, laptop, shed)
	exchange(attic, laptop, shed)
	for _, m := range []*machine{attic, laptop, shed} {
		m.Want(m.Call("list_memories", nil), "3 memories", "Made on the copy", "Made on the laptop")
	}
}

func TestACallToAClonedDiskRunsOnce(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.net.Settle()
	home := attic.copyOfHome()
	key := filepath.Join(home, "data", "machine.key")
	attic.must(nil, os.Remove(key))
	attic.must(nil, os.Link(filepath.Join(attic.Env.DataDir, "machine.key"), key)) // a clone's file has the same number
	clone := machineAt(t, attic.net, "clone", home)
	attic.net.Settle()
	clone.WantNo(clone.Call("list_instances", nil), "revoked")

	laptop.remote("", "attic", "ring", args{"millis": 200})
	if rings := attic.rings.Load() + clone.rings.Load(); rings != 1 {
		t.Errorf("the bell rang %d times", rings)
	}
}

func TestARestoreKeepsSyncOnlyWhereItIsOn(t *testing.T) {
	t.Parallel()
	attic, laptop := syncing(t)
	exchange(attic, laptop)
	saved, err := apptest.Of(attic).Backups.Save(t.Context(), filepath.Join(t.TempDir(), "one.crowbackup"))
	attic.must(saved, err)
	shed := newMachine(t, attic.net, "shed")
	for _, m := range []*machine{attic, shed} {
		checked, err := apptest.Of(m).Backups.Check(t.Context(), saved.Path, backup.Options{})
		m.must(checked, err)
		m.must(checked.Restore(t.Context()))
		checked.Close()
	}
	attic.Call("store_memory", args{"content": "After the restore"})
	if exchange(attic, laptop); !laptop.remembers("After the restore") {
		t.Error("sync did not go on")
	}
	left, err := crow.All[string](t.Context(), shed.Env.DB, "SELECT name FROM sqlite_schema WHERE name GLOB 'replica_*' AND type != 'table'")
	if shed.must(left, err); len(left) > 0 {
		t.Errorf("the new home has %q", left)
	}
}
