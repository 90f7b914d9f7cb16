package directory

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

type discoverability struct {
	byEmail
	Enabled bool `json:"enabled" default:"true"`
}

func (d Directory) setDiscoverable(ctx context.Context, in discoverability) (crow.Result, error) {
	if !in.Enabled {
		_, err := crow.Exec(ctx, d.DB, "UPDATE sharing_profile SET email_hash = NULL")
		return crow.Textf("You are not discoverable."), err
	}
	hash, err := hashOf(in.Email)
	if err == nil {
		_, err = identity.Load(d.Env)
	}
	if err == nil {
		_, err = crow.Exec(ctx, d.DB, "INSERT INTO sharing_profile (id, email_hash) VALUES (1, ?1) ON CONFLICT DO UPDATE SET email_hash = ?1", hash)
	}
	return crow.Textf("You are discoverable. Whoever reaches this gateway can read your Crow ID, name and public keys, and check that address. Only its hash is kept."), err
}

// A profile is what a discoverable owner shows.
type profile struct {
	Name string `json:"name"`
	Hash string `json:"email_hash"`
	card wire.Card
}

// profile returns the zero profile unless the owner is discoverable.
func (d Directory) profile(ctx context.Context) (profile, error) {
	p, err := crow.OneOr[profile](ctx, d.DB, nil, "SELECT name, email_hash FROM sharing_profile WHERE email_hash IS NOT NULL")
	if err != nil || p.Hash == "" {
		return p, err
	}
	keys, err := identity.Load(d.Env)
	if err == nil {
		p.card = keys.Card
	}
	return p, err
}

// Routes answer other Crows' look-ups.
func (d Directory) Routes() []crow.Route {
	return []crow.Route{
		{Pattern: "GET /discover/find", Public: true, Serve: d.serveFind},
		{Pattern: "GET /discover/profile", Public: true, Serve: d.serveProfile},
	}
}

func (d Directory) serveFind(w http.ResponseWriter, r *http.Request) error {
	p, err := d.profile(r.Context())
	if err != nil {
		return err
	}
	if p.Hash == "" || p.Hash != r.URL.Query().Get("hash") {
		return writeJSON(w, sighting{})
	}
	return writeJSON(w, sighting{true, p.card.CrowID, p.Name})
}

func (d Directory) serveProfile(w http.ResponseWriter, r *http.Request) error {
	p, err := d.profile(r.Context())
	if err != nil {
		return err
	}
	if p.Hash == "" {
		return crow.Errorf(crow.NotFound, "not found")
	}
	return writeJSON(w, map[string]any{
		"crow_discovery": true, "crow_id": p.card.CrowID, "display_name": p.Name, "ed25519_pubkey": p.card.Ed25519, "secp256k1_pubkey": p.card.Secp256k1,
	})
}

func writeJSON(w http.ResponseWriter, v any) error {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	return json.NewEncoder(w).Encode(v)
}
