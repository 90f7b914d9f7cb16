package attest

import (
	"context"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

type server struct{ *crow.Env }

// Tools returns the four identity tools.
func Tools(env *crow.Env) []crow.Tool {
	s := server{env}
	return []crow.Tool{
		crow.NewTool("crow_identity_attest", "Publicly claim an account.", crow.Adds, s.attest).
			WithHelp("Signs that a fediverse or Matrix handle, such as @ada@example.social, is mine, to prove or link my account.\n" +
				"Anyone who reaches the gateway can then read the claim and the Crow ID, so ask the user first."),
		crow.NewTool("crow_identity_verify", "Check a claim.", crow.Reads, s.verify).
			WithHelp("Does a fediverse or Matrix account really belong to that person?\n" +
				"Checks the signature of the newest attestation of a handle. It reads this Crow's own records and fetches nothing, so " +
				"max_age_seconds has no effect."),
		crow.NewTool("crow_identity_revoke", "Withdraw a claim.", crow.Changes, s.revoke).
			WithHelp("Signs and publishes that an attestation no longer holds, as for a lost or closed account.\n" +
				"The reason is public. It cannot be undone."),
		crow.NewTool("crow_identity_list", "List claims.", crow.Reads, s.list).
			WithHelp("Lists attestations of my linked fediverse accounts, newest first."),
	}
}

type account struct {
	App    string `json:"app" enum:"mastodon,gotosocial,writefreely,funkwhale,pixelfed,lemmy,matrix-dendrite,peertube"`
	Handle string `json:"external_handle" min:"3" max:"320"`
}

type attestInput struct {
	account
	AppKey  string `json:"app_pubkey,omitempty" max:"1024"`
	Confirm string `json:"confirm" enum:"yes"`
}

func (s server) attest(ctx context.Context, in attestInput) (crow.Result, error) {
	handle := strings.TrimSpace(in.Handle)
	if strings.ContainsFunc(handle, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }) {
		return crow.Result{}, crow.Errorf(crow.Invalid, "external_handle %.60q holds a space or an invisible character", handle)
	}
	keys, err := identity.Load(s.Env)
	if err != nil {
		return crow.Result{}, err
	}
	now := s.Stamp()
	a := attestation{CrowID: keys.CrowID, RootKey: keys.Ed25519, App: in.App, Handle: handle, AppKey: in.AppKey, CreatedAt: int64(now) / 1000}
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		same := about(a.CrowID, a.App, a.Handle)
		if a.Version, err = crow.One[int](ctx, tx, "SELECT ifnull(max(version), 0) + 1 FROM attestations WHERE "+same.SQL(), same.Args()...); err != nil {
			return err
		}
		a.Sig = keys.Sign(a.claim())
		a.ID, err = tx.Insert(ctx, `INSERT INTO attestations
			(uuid, crow_id, root_pubkey, app, external_handle, app_pubkey, version, sig, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			crow.NewUUID(), a.CrowID, a.RootKey, a.App, a.Handle, a.AppKey, a.Version, a.Sig, now, now)
		return err
	})
	if err != nil {
		return crow.Result{}, err
	}
	return crow.JSON(map[string]any{
		"attestation_id": a.ID, "crow_id": a.CrowID, "app": a.App, "external_handle": a.Handle,
		"version": a.Version, "sig": a.Sig, "publish_url": s.GatewayURL(ctx) + claimsPath,
	})
}

type verifyInput struct {
	CrowID string `json:"crow_id" min:"6" max:"64"`
	account
	MaxAge int `json:"max_age_seconds,omitempty" max:"2592000"`
}

func (s server) verify(ctx context.Context, in verifyInput) (crow.Result, error) {
	found, err := find(ctx, s.DB, active(about(in.CrowID, in.App, in.Handle)), "version DESC", 1)
	if err != nil {
		return crow.Result{}, err
	}
	if len(found) == 0 {
		return crow.JSON(map[string]any{"valid": false, "reason": "no_active_attestation"})
	}
	a := found[0]
	if !(wire.Card{CrowID: a.CrowID, Ed25519: a.RootKey}).Signed(a.claim(), a.Sig) {
		return crow.JSON(map[string]any{"valid": false, "reason": "bad_signature", "attestation_id": a.ID})
	}
	return crow.JSON(map[string]any{"valid": true, "attestation_id": a.ID, "version": a.Version, "created_at": a.CreatedAt})
}

type revokeInput struct {
	ID      crow.ID `json:"attestation_id"`
	Reason  string  `json:"reason,omitempty" max:"500"`
	Confirm string  `json:"confirm" enum:"yes"`
}

func (s server) revoke(ctx context.Context, in revokeInput) (crow.Result, error) {
	keys, err := identity.Existing(s.Env)
	if err != nil {
		return crow.Result{}, err
	}
	answer := map[string]any{"attestation_id": in.ID}
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		missing := crow.Errorf(crow.NotFound, "there is no attestation %d: see crow_identity_list", in.ID)
		a, err := crow.OneOr[attestation](ctx, tx, missing, "SELECT "+columns+" FROM attestations WHERE id = ?", in.ID)
		switch {
		case err != nil:
			return err
		case a.RevokedAt != 0:
			answer["already_revoked"], answer["revoked_at"] = true, a.RevokedAt
			return nil
		case keys == nil || keys.Ed25519 != a.RootKey:
			return crow.Errorf(crow.Conflict, "attestation %d was signed by %s, whose %s this Crow no longer has", a.ID, a.CrowID, identity.File)
		}
		now := s.Stamp()
		a.RevokedAt, a.Reason = int64(now)/1000, in.Reason
		if _, err := tx.Exec(ctx, "UPDATE attestations SET revoked_at = ?1, updated_at = ?1, reason = ?2 WHERE id = ?3", now, a.Reason, a.ID); err != nil {
			return err
		}
		answer["revoked_at"], answer["sig"] = a.RevokedAt, keys.Sign(a.retraction())
		others, err := find(ctx, tx, active(about(a.CrowID, a.App, a.Handle)), "id", pageSize)
		if len(others) > 0 {
			answer["still_active_for_this_handle"] = crow.Map(others, func(a attestation) crow.ID { return a.ID })
		}
		return err
	})
	if err != nil {
		return crow.Result{}, err
	}
	answer["publish_url"] = s.GatewayURL(ctx) + revocationsPath
	return crow.JSON(answer)
}

type listInput struct {
	Revoked bool   `json:"include_revoked" default:"true"`
	App     string `json:"app,omitempty" enum:"mastodon,gotosocial,writefreely,funkwhale,pixelfed,lemmy,matrix-dendrite,peertube"`
	Limit   int    `json:"limit" default:"100" min:"1" max:"200"`
}

// A listed is an attestation without its keys and signatures, which no model can check.
type listed struct {
	ID        crow.ID `json:"id"`
	App       string  `json:"app"`
	Handle    string  `json:"external_handle"`
	Version   int     `json:"version"`
	CreatedAt int64   `json:"created_at"`
	RevokedAt int64   `json:"revoked_at,omitempty"`
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	keys, err := identity.Existing(s.Env)
	if err != nil {
		return crow.Result{}, err
	}
	var crowID string
	if keys != nil {
		crowID = keys.CrowID
	}
	filter := crow.Filter{}.And("crow_id = ?", crowID).AndIf("app = ?", in.App)
	if !in.Revoked {
		filter = active(filter)
	}
	found, err := find(ctx, s.DB, filter, "id DESC", in.Limit)
	if err != nil {
		return crow.Result{}, err
	}
	return crow.JSON(map[string]any{"crow_id": crowID, "count": len(found), "attestations": crow.Map(found, func(a attestation) listed {
		return listed{a.ID, a.App, a.Handle, a.Version, a.CreatedAt, a.RevokedAt}
	})})
}
