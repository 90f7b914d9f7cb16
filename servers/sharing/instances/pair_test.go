package instances_test

import (
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier/couriertest"
	"github.com/crow-mcp/crow/servers/sharing/instances"
)

func TestCodeWorksOnce(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	attic, laptop, third := newMachine(t, net, "attic"), newMachine(t, net, "laptop"), newMachine(t, net, "laptop")
	attic.Want(attic.Call("list_instances", nil), "No instances")
	attic.Call("register_instance", args{"name": "attic"})
	net.Settle()
	if n := net.Relay.Dials(); n != 0 {
		t.Errorf("%d connections were made before the first code", n)
	}
	code := attic.code()
	attic.wantError(attic.join(code), crow.Invalid, "made here")
	laptop.must(nil, laptop.join(" `"+code[:40]+"\r\n  "+code[40:]+"`\n"))
	laptop.wantError(laptop.join(code), crow.Conflict, "paired already")
	third.wantError(third.join(code), crow.Invalid, "used already")
	attic.Want(attic.Call("list_instances", nil), "2 instances", "laptop", "Exposed to it: nothing", "sync: off")

	attic.pairWith(third)
	attic.Want(attic.Call("list_instances", nil), "3 instances", "laptop-2")
}

func TestBadCodes(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	attic, laptop := newMachine(t, net, "attic"), newMachine(t, net, "laptop")
	code := attic.code()
	for text, want := range map[string]string{
		"":                           "not a pairing code",
		"K7Q4-M2X9-3FHT":             "not a pairing code",
		"crowpair1.AA":               "damaged",
		code[:len(code)-8]:           "damaged",
		code[:90] + "AA" + code[92:]: "damaged",
		strings.Repeat("x", 5000):    "too long",
	} {
		laptop.wantError(laptop.join(text), crow.Invalid, want)
	}
	attic.Advance(instances.CodeLife + time.Second) // the maker's clock decides
	laptop.wantError(laptop.join(code), crow.Invalid, "expired")
	laptop.Advance(instances.CodeLife + time.Second)
	laptop.wantError(laptop.join(code), crow.Invalid, "expired")
	attic.WantNo(attic.Call("list_instances", nil), "laptop")
}

func TestPairingWaitsForAMachineThatIsOff(t *testing.T) {
	t.Parallel()
	net := couriertest.New(t)
	attic, laptop := newMachine(t, net, "attic"), newMachine(t, net, "laptop")
	offer, err := attic.fleet.Pair(attic.Context(), "attic")
	attic.must(offer, err)
	attic.Offline()
	_, err = laptop.fleet.Join(laptop.Context(), offer.Code, "laptop", time.Millisecond)
	laptop.wantError(err, crow.Unavailable, "has not answered")
	laptop.Want(laptop.remote(crow.Unavailable, "attic", "ring", nil), "has not answered the pairing code")
	attic.Online()
	joined, err := attic.fleet.Await(attic.Context(), offer)
	attic.must(joined, err)
	attic.Want(joined.Name, "laptop")
	net.Settle()
	laptop.Want(laptop.Call("list_instances", args{"status": "active"}), "attic")
}

func TestRevokeAndPairAgain(t *testing.T) {
	t.Parallel()
	attic, laptop := twoPaired(t)
	attic.expose("laptop", "bell")
	attic.Call("update_instance", args{"instance_id": "laptop", "is_home": true})
	attic.Fail(crow.Conflict, "revoke_instance", args{"instance_id": "laptop", "confirm": true})
	attic.Fail(crow.Invalid, "revoke_instance", args{"instance_id": "attic", "confirm": true})
	attic.Fail(crow.NotFound, "revoke_instance", args{"instance_id": "shed", "confirm": true})
	attic.Call("register_instance", args{"name": "attic", "is_home": true})
	attic.Want(attic.Call("revoke_instance", args{"instance_id": "laptop", "confirm": false}), "Nothing has changed")
	laptop.remote("", "attic", "ring", nil)

	laptop.Offline() // so it has not heard, and still tries
	attic.Call("revoke_instance", args{"instance_id": "laptop", "confirm": true})
	laptop.fleet.SetPatience(brief)
	laptop.remote(crow.Unavailable, "attic", "ring", nil)
	attic.Fail(crow.Conflict, "update_instance", args{"instance_id": "laptop", "status": "active"})
	laptop.fleet.SetPatience(time.Minute)
	laptop.Online()
	attic.net.Settle()
	laptop.Want(laptop.Call("list_instances", args{"status": "revoked"}), "attic", "revoked on the other machine")
	attic.wantRings(1)

	attic.fleet.SetPatience(brief) // with the call that it did not admit
	attic.pairWith(laptop)
	attic.fleet.SetPatience(time.Minute)
	laptop.Want(laptop.remote(crow.Denied, "attic", "ring", nil), "exposes nothing")
}
