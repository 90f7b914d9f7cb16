package attest

import (
	"cmp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// Portable lets attestations travel. A record needs root_pubkey, sig and all
// that it signs, with created_at in milliseconds. One whose signature does not
// hold is refused.
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{Table: "attestations", Key: []string{"sig"}, Arrive: func(r crow.Record) error {
		if err := cmp.Or(
			arrival.Stamp(r, "created_at", env.Stamp()), arrival.Between(r, "version", 1, 1<<30, 1),
			arrival.Texts(r, map[string]int{"crow_id": 64, "root_pubkey": 64, "app": 100, "external_handle": 320, "app_pubkey": 1024, "sig": 128, "reason": 500}),
		); err != nil {
			return err
		}
		a := attestation{
			CrowID: r.Text("crow_id"), App: r.Text("app"), Handle: r.Text("external_handle"), AppKey: r.Text("app_pubkey"),
			Version: int(r.Int("version")), CreatedAt: r.Int("created_at") / 1000,
		}
		if !(wire.Card{CrowID: a.CrowID, Ed25519: r.Text("root_pubkey")}).Signed(a.claim(), r.Text("sig")) {
			return crow.Errorf(crow.Invalid, "sig is not the signature of %.60q on this claim", a.CrowID)
		}
		return nil
	}}
}
