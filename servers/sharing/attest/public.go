package attest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
)

const (
	claimsPath      = "/.well-known/crow-identity.json"
	revocationsPath = "/.well-known/crow-identity-revocations.json"
	pageSize        = 256
)

// Routes returns the two public documents. Until something is attested they
// answer 404, whether or not there is an identity.
func Routes(env *crow.Env) []crow.Route {
	s := server{env}
	return []crow.Route{
		{Pattern: "GET " + claimsPath, Public: true, Serve: s.serveClaims},
		{Pattern: "GET " + revocationsPath, Public: true, Serve: s.serveRevocations},
	}
}

func (s server) serveClaims(w http.ResponseWriter, r *http.Request) error {
	document, page, err := s.page(r, "revoked_at IS NULL")
	if err != nil {
		return err
	}
	document["active_attestations"], document["revocation_list_url"] = page, revocationsPath
	return publish(w, document)
}

type revocation struct {
	ID        crow.ID `json:"attestation_id"`
	Reason    string  `json:"reason,omitempty"`
	RevokedAt int64   `json:"revoked_at"`
	Sig       string  `json:"sig"`
}

func (s server) serveRevocations(w http.ResponseWriter, r *http.Request) error {
	document, page, err := s.page(r, "revoked_at IS NOT NULL")
	if err != nil {
		return err
	}
	keys, err := identity.Load(s.Env)
	if err != nil {
		return err
	}
	document["revocations"] = crow.Map(page, func(a attestation) revocation {
		return revocation{a.ID, a.Reason, a.RevokedAt, keys.Sign(a.retraction())}
	})
	return publish(w, document)
}

// page returns what both documents share, and the attestations after the
// request's cursor that meet a condition.
func (s server) page(r *http.Request, condition string) (map[string]any, []attestation, error) {
	nothing := crow.Errorf(crow.NotFound, "nothing is attested here")
	keys, err := identity.Existing(s.Env)
	if err != nil {
		s.Log.Warn("cannot publish attestations", "error", err)
	}
	if keys == nil {
		return nil, nil, nothing
	}
	if _, err := crow.OneOr[crow.ID](r.Context(), s.DB, nothing, "SELECT id FROM attestations WHERE root_pubkey = ? LIMIT 1", keys.Ed25519); err != nil {
		return nil, nil, err
	}
	cursor, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get("cursor"), "0"), 10, 63)
	if err != nil {
		return nil, nil, crow.Errorf(crow.Invalid, "cursor must be the number that the last page gave as next")
	}
	filter := crow.Filter{}.And("root_pubkey = ? AND id > ?", keys.Ed25519, int64(cursor)).And(condition)
	page, err := find(r.Context(), s.DB, filter, "id", pageSize+1)
	document := map[string]any{
		"version": 1, "crow_id": keys.CrowID, "root_pubkey": keys.Ed25519, "page_size": pageSize, "cursor": cursor, "next": nil,
	}
	if len(page) > pageSize {
		page, document["next"] = page[:pageSize], page[pageSize-1].ID
	}
	return document, page, err
}

func publish(w http.ResponseWriter, document map[string]any) error {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=60")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	return json.NewEncoder(w).Encode(document)
}
