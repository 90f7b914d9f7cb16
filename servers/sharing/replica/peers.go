// Package replica keeps memories and crow.md in step among a person's machines.
//
// Triggers note each row that changes. A job turns those notes into versions,
// posts them to every peer, and merges what the peers post, by the rules of
// package merge. Peers also compare summaries now and then, which repairs
// whatever a lost letter or a restored backup left behind.
package replica

import (
	"context"

	"github.com/crow-mcp/crow"
)

// Start begins keeping in step with a peer, named by its machine key. Both
// machines must do so. It contacts nobody, and does nothing if that has begun.
func Start(ctx context.Context, tx crow.Tx, peer string) error {
	if added, err := tx.Exec(ctx, "INSERT OR IGNORE INTO replica_peers (peer) VALUES (?)", peer); err != nil || added == 0 {
		return err
	}
	if _, err := tx.Exec(ctx, "INSERT OR IGNORE INTO replica_reads SELECT ?, id FROM memories WHERE accessed_at > updated_at", peer); err != nil {
		return err
	}
	if peers, err := crow.One[int](ctx, tx, "SELECT count(*) FROM replica_peers"); err != nil || peers > 1 {
		return err
	}
	return watch(ctx, tx)
}

// Stop ends keeping in step with a peer, if that has begun. All items stay.
func Stop(ctx context.Context, tx crow.Tx, peer string) error {
	for _, statement := range []string{
		"DELETE FROM replica_peers WHERE peer = ?",
		"DELETE FROM replica_inbox WHERE peer = ?",
		"DELETE FROM replica_reads WHERE peer = ?",
		"UPDATE replica_items SET source = '' WHERE source = ?",
	} {
		if _, err := tx.Exec(ctx, statement, peer); err != nil {
			return err
		}
	}
	if on, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM replica_peers)"); err != nil || on {
		return err
	}
	return unwatch(ctx, tx)
}

// A Status says how far a peer is in step.
type Status struct {
	// On is false, and the rest zero, unless [Start] was called for the peer.
	On bool `json:"on"`
	// Waiting counts the changes that the peer has not acknowledged.
	Waiting int `json:"waiting"`
	// HeardAt is when its last letter was merged.
	HeardAt crow.Time `json:"heard_at"`
	// Problem says why something from it was left out, until the two are found equal.
	Problem string `json:"problem,omitempty"`
}

// StatusOf returns a peer's status.
func StatusOf(ctx context.Context, q crow.Querier, peer string) (Status, error) {
	return crow.OneOr[Status](ctx, q, nil, `
		SELECT true AS "on", heard_at, problem,
			(SELECT count(*) FROM replica_touched) + (SELECT count(*) FROM replica_items WHERE seq > p.sent AND source != p.peer) +
			(SELECT ifnull(sum(items), 0) FROM replica_letters WHERE peer = p.peer) AS waiting
		FROM replica_peers p WHERE peer = ?`, peer)
}
