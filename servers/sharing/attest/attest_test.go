package attest_test

import (
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/sharing/attest"
	"github.com/crow-mcp/crow/servers/sharing/identity"
)

type args = crowtest.Args

const (
	claims      = "/.well-known/crow-identity.json"
	revocations = "/.well-known/crow-identity-revocations.json"
)

func start(t *testing.T) *crowtest.Crow {
	t.Parallel()
	return crowtest.New(t, func(env *crow.Env) crow.Server {
		return crow.Server{Name: "sharing", Summary: "Attests.", Files: os.DirFS(".."), Tools: attest.Tools(env), Routes: attest.Routes(env)}
	})
}

func claim(c *crowtest.Crow, handle string) (crowID string) {
	var made struct {
		CrowID string `json:"crow_id"`
	}
	c.Data("identity_attest", args{"app": "mastodon", "external_handle": handle, "confirm": "yes"}, &made)
	return made.CrowID
}

type document struct {
	Key         string `json:"root_pubkey"`
	Next        *int
	Active      []struct{ Sig string } `json:"active_attestations"`
	Revocations []struct{ Sig string }
}

func get(t *testing.T, url string, status int) (d document, text string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || status == http.StatusOK && json.Unmarshal(body, &d) != nil {
		t.Fatalf("%s answered %d: %s", url, response.StatusCode, body)
	}
	return d, string(body)
}

func TestAnyoneCanCheckWhatIsPublished(t *testing.T) {
	c := start(t)
	base, _ := c.Gateway()
	signed := func(d document, sig, message string) {
		t.Helper()
		key, _ := hex.DecodeString(d.Key)
		raw, _ := hex.DecodeString(sig)
		if !ed25519.Verify(key, []byte(message), raw) {
			t.Errorf("the signature is not of %s", message)
		}
	}
	id := claim(c, "@zoë@example.social")
	d, _ := get(t, base+claims, 200)
	signed(d, d.Active[0].Sig, fmt.Sprintf(`{"app":"mastodon","created_at":%d,"crow_id":%q,"external_handle":"@zoë@example.social","version":1}`, crowtest.Start.Unix(), id))

	c.Want(c.Call("identity_revoke", args{"attestation_id": 1, "reason": "<moved> & gone", "confirm": "yes"}), base+revocations)
	d, _ = get(t, base+revocations, 200)
	signed(d, d.Revocations[0].Sig, fmt.Sprintf(`{"attestation_id":1,"reason":"<moved> & gone","revoked_at":%d}`, crowtest.Start.Unix()))
	_, text := get(t, base+claims, 200)
	c.WantNo(text, "example.social")
}

func TestNothingIsMadeOrShownBeforeAnAttestation(t *testing.T) {
	c := start(t)
	base, _ := c.Gateway()
	_, without := get(t, base+claims, 404)
	c.Want(c.Call("identity_list", nil), `"count":0`)
	c.Fail(crow.NotFound, "identity_revoke", args{"attestation_id": 1, "confirm": "yes"})
	c.Fail(crow.Invalid, "identity_attest", args{"app": "lemmy", "external_handle": "ada\u202E@example.org", "confirm": "yes"})
	if _, err := os.Stat(filepath.Join(c.Env.DataDir, identity.File)); err == nil {
		t.Error("an identity was made")
	}
	if _, err := identity.Load(c.Env); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{claims, revocations, claims + "?cursor=x"} {
		if _, with := get(t, base+path, 404); with != without {
			t.Errorf("%s shows that there is an identity: %s", path, with)
		}
	}
}

func TestVersionsAndRevoking(t *testing.T) {
	c := start(t)
	claim(c, "@ada@example.social")
	check := args{"crow_id": claim(c, "Ada@example.social"), "app": "mastodon", "external_handle": "@ada@example.social"}
	revoke := func(id int) string { return c.Call("identity_revoke", args{"attestation_id": id, "confirm": "yes"}) }
	c.Want(c.Call("identity_verify", check), `"valid":true`, `"version":2`)
	c.Want(revoke(2), `"still_active_for_this_handle":[1]`)
	c.Want(revoke(2), `"already_revoked":true`)
	c.Want(c.Call("identity_list", nil), `"count":2`)
	c.Want(c.Call("identity_list", args{"include_revoked": false}), `"count":1`)
	c.Want(c.Call("identity_list", args{"app": "lemmy"}), `"count":0`)

	if _, err := crow.Exec(t.Context(), c.Env.DB, "UPDATE attestations SET app_pubkey = 'planted'"); err != nil {
		t.Fatal(err)
	}
	c.Want(c.Call("identity_verify", check), `"valid":false`, "bad_signature")
	revoke(1)
	c.Want(c.Call("identity_verify", check), `"valid":false`, "no_active_attestation")
}

func TestPages(t *testing.T) {
	c := start(t)
	for i := range 257 {
		claim(c, fmt.Sprintf("@n%d@example.social", i))
	}
	base, _ := c.Gateway()
	first, _ := get(t, base+claims, 200)
	last, _ := get(t, fmt.Sprint(base, claims, "?cursor=", *first.Next), 200)
	if len(first.Active) != 256 || len(last.Active) != 1 || last.Next != nil {
		t.Errorf("pages of %d and %d, then %v", len(first.Active), len(last.Active), last.Next)
	}
	get(t, base+claims+"?cursor=-1", 400)
}
