package directory

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// A sighting is a gateway's answer to a look-up.
type sighting struct {
	Found  bool   `json:"found"`
	CrowID string `json:"crow_id,omitempty"`
	Name   string `json:"display_name,omitempty"`
}

func hashOf(email string) (string, error) {
	if !strings.Contains(email, "@") {
		return "", crow.Errorf(crow.Invalid, "email: %.60q is not an email address", email)
	}
	sum := sha256.Sum256([]byte(strings.ToLower(strings.TrimSpace(email))))
	return hex.EncodeToString(sum[:]), nil
}

type byEmail struct {
	Email string `json:"email" max:"500"`
}

func (d Directory) find(ctx context.Context, in byEmail) (crow.Result, error) {
	hash, err := hashOf(in.Email)
	if err != nil {
		return crow.Result{}, err
	}
	peers, err := d.peers(ctx)
	if err != nil || len(peers) == 0 {
		return crow.Textf("There is no peer relay to ask. crow_add_relay adds one, with type peer. An invite needs none."), err
	}
	answers, failures := make([]sighting, len(peers)), make([]error, len(peers))
	var asking sync.WaitGroup
	for i, peer := range peers {
		asking.Go(func() { answers[i], failures[i] = d.ask(ctx, peer, hash) })
	}
	asking.Wait()
	var items []crow.Item
	var failed []string
	for i, a := range answers {
		if failures[i] != nil {
			failed = append(failed, fmt.Sprintf("\n%s: %v", peers[i], failures[i]))
		} else if a.Found {
			items = append(items, crow.Item{Kind: "match", ID: crow.ID(len(items) + 1), Facts: []string{crow.Clip(a.CrowID, 15), "says " + peers[i]}, Body: wire.CleanName(a.Name)})
		}
	}
	if len(failed) == len(peers) {
		return crow.Result{}, crow.Errorf(crow.Unavailable, "no peer relay answered.%s", strings.Join(failed, ""))
	}
	return crow.Result{Items: items, Text: fmt.Sprintf("%s. A match proves nothing: to connect, exchange an invite.%s",
		crow.Count(len(items), "match", "matches"), strings.Join(failed, ""))}, nil
}

func (d Directory) ask(ctx context.Context, peer, hash string) (s sighting, err error) {
	answer, err := d.Web.Get(ctx, crow.WebRequest{URL: peer + "/discover/find?hash=" + hash, MaxBytes: 1 << 16, Timeout: 5 * time.Second})
	if err != nil || answer.Status == http.StatusNotFound {
		return s, err
	}
	if answer.Status != http.StatusOK || json.Unmarshal(answer.Body, &s) != nil {
		return s, crow.Errorf(crow.Unavailable, "it does not answer as a Crow does (status %d)", answer.Status)
	}
	return s, nil
}
