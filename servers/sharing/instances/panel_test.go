package instances_test

import (
	"regexp"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
)

func TestPagesPairExposeAndRevoke(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	attic, laptop := newMachine(t, net, "attic"), newMachine(t, net, "laptop")
	page := attic.Page("/dashboard/instances").Submit("Make a code", args{"name": "attic"})
	code := regexp.MustCompile(`crowpair1\.[\w-]+`).FindString(page.Text)
	laptop.Want(laptop.Page("/dashboard/instances").Submit("Pair", args{"code": code[:30]}).Text, "damaged")
	laptop.Want(laptop.Page("/dashboard/instances").Submit("Pair", args{"code": code, "name": "laptop"}).Text, "Paired with “attic”")

	page = attic.Page("/dashboard/instances").Click("laptop").Submit("Save access", args{"only": []string{"bell/ring"}})
	laptop.remote("", "attic", "ring", nil)
	page = page.Submit("Save access", nil) // the boxes are ticked as they were saved
	laptop.remote("", "attic", "ring", nil)
	page = page.Submit("Save access", args{"read_only": true})
	laptop.remote(crow.Denied, "attic", "ring", nil)
	page = page.Submit("Turn sync on", nil)
	attic.Want(page.Text, "waits to be turned on over there")
	page = page.Submit("Save details", args{"name": "old laptop"}).Submit("Pause", nil)
	attic.Want(page.Text, "old laptop", "Sync: paused")
	attic.Want(page.Submit("Resume", nil).Submit("Revoke", nil).Submit("Confirm", nil).Text, "Revoked “old laptop”")
}

func TestPageResolvesAConflict(t *testing.T) {
	t.Parallel()
	attic, laptop := syncing(t)
	attic.Call("store_memory", args{"content": "Bins go out on Monday"})
	exchange(attic, laptop)
	attic.Call("update_memory", args{"id": 1, "content": "Bins go out on Tuesday"})
	laptop.Call("update_memory", args{"id": 1, "content": "Bins go out on Friday"})
	exchange(attic, laptop)
	attic.Want(attic.Page("/dashboard/nest").Text, "1 sync conflict")
	page := attic.Page("/dashboard/instances").Click("Choose what to keep")
	attic.Want(page.Text, "Tuesday", "Friday")
	attic.Want(page.Submit("Keep both", nil).Text, "No conflicts")
	exchange(attic, laptop)
	laptop.Want(laptop.Call("list_memories", nil), "Tuesday", "Friday")
}
