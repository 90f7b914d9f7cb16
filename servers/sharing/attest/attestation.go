// Package attest lets the owner sign that an account elsewhere is theirs, take
// that back, and publish both for anyone to check.
package attest

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/crow-mcp/crow"
)

// columns are those of an attestation.
const columns = `id, crow_id, root_pubkey, app, external_handle, app_pubkey, version, sig,
	created_at / 1000 AS created_at, revoked_at / 1000 AS revoked_at, reason`

// An attestation has its times in seconds since 1970, as they are signed.
type attestation struct {
	ID        crow.ID `json:"id"`
	CrowID    string  `json:"crow_id"`
	RootKey   string  `json:"root_pubkey"`
	App       string  `json:"app"`
	Handle    string  `json:"external_handle"`
	AppKey    string  `json:"app_pubkey,omitempty"`
	Version   int     `json:"version"`
	Sig       string  `json:"sig"`
	CreatedAt int64   `json:"created_at"`
	RevokedAt int64   `json:"revoked_at,omitempty"`
	Reason    string  `json:"reason,omitempty"`
}

// claim returns what Sig signs.
func (a attestation) claim() []byte {
	return canonical(map[string]any{
		"app": a.App, "app_pubkey": a.AppKey, "created_at": a.CreatedAt,
		"crow_id": a.CrowID, "external_handle": a.Handle, "version": a.Version,
	})
}

// retraction returns what a revocation signs. That signature is made when it is
// shown, since an import may give the attestation another id.
func (a attestation) retraction() []byte {
	return canonical(map[string]any{"attestation_id": a.ID, "reason": a.Reason, "revoked_at": a.RevokedAt})
}

// canonical writes compact JSON with sorted keys, and leaves out empty texts.
func canonical(fields map[string]any) []byte {
	for name, value := range fields {
		if value == "" {
			delete(fields, name)
		}
	}
	text, _ := json.Marshal(fields, json.Deterministic(true)) // a tool's parameters are UTF-8
	return text
}

// about returns the filter for what a Crow ID has said of one account. Neither
// case nor a leading @ makes a handle another.
func about(crowID, app, handle string) crow.Filter {
	return crow.Filter{}.And("crow_id = lower(trim(?)) AND app = ?", crowID, app).
		And("ltrim(external_handle, '@') = ltrim(trim(?), '@') COLLATE NOCASE", handle)
}

func active(f crow.Filter) crow.Filter { return f.And("revoked_at IS NULL") }

// find returns up to limit attestations in an order, given as SQL.
func find(ctx context.Context, q crow.Querier, f crow.Filter, order string, limit int) ([]attestation, error) {
	return crow.All[attestation](ctx, q, "SELECT "+columns+" FROM attestations WHERE "+f.SQL()+" ORDER BY "+order+" LIMIT ?", f.Args(limit)...)
}
