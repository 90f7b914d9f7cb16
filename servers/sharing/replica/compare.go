package replica

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	compareEvery = time.Hour
	// compareAgain is the wait after a summary that came while changes were on their way.
	compareAgain = time.Minute
	buckets      = 256
)

// A summary tells a peer in which of the items the two differ. An item falls
// in a bucket by the hash of its versions.
type summary struct {
	Sums [buckets]int64 `json:"sums"`
	// Reply marks the answer to a summary, which gets none itself.
	Reply bool `json:"reply,omitempty"`
}

func summarize(ctx context.Context, q crow.Querier) (*summary, error) {
	type bucket struct {
		Place int   `json:"place"`
		Sum   int64 `json:"sum"`
	}
	filled, err := crow.All[bucket](ctx, q, "SELECT hash % ? AS place, sum(hash) AS sum FROM replica_items GROUP BY 1", buckets)
	var s summary
	for _, b := range filled {
		s.Sums[b.Place] = b.Sum
	}
	return &s, err
}

// compare posts the reads and a summary to each peer whose turn it is, once it has
// acknowledged all else. A clock that was put back delays nothing.
func (r replica) compare(ctx context.Context) error {
	now := r.Stamp()
	return drain(ctx, r.DB, `
		SELECT peer FROM replica_peers WHERE (check_at <= ? OR check_at > ?) AND peer NOT IN (SELECT peer FROM replica_letters) LIMIT 1`,
		[]any{now, now.Add(2 * compareEvery)}, func(tx crow.Tx, peers []string) error {
			if _, err := tx.Exec(ctx, "DELETE FROM replica_conflicts WHERE resolved_at <= ?", now.Add(-crow.TrashLife)); err != nil {
				return err
			}
			if err := r.compareIn(ctx, tx, peers[0], compareEvery); err != nil {
				return err
			}
			if err := r.postReads(ctx, tx, peers[0]); err != nil {
				return err
			}
			ours, err := summarize(ctx, tx)
			if err != nil {
				return err
			}
			return r.post(ctx, tx, peers[0], message{Summary: ours})
		})
}

func (r replica) compareIn(ctx context.Context, tx crow.Tx, peer string, wait time.Duration) error {
	_, err := tx.Exec(ctx, "UPDATE replica_peers SET check_at = ? WHERE peer = ?", r.Stamp().Add(wait), peer)
	return err
}

// repair queues again the items of each bucket in which a peer differs, and asks it to do likewise.
func (r replica) repair(ctx context.Context, tx crow.Tx, peer string, theirs *summary) error {
	status, err := StatusOf(ctx, tx, peer)
	if err != nil {
		return err
	}
	if status.Waiting > 0 {
		return r.compareIn(ctx, tx, peer, compareAgain)
	}
	ours, err := summarize(ctx, tx)
	if err != nil {
		return err
	}
	var differing []int64
	for place := range int64(buckets) {
		if ours.Sums[place] != theirs.Sums[place] {
			differing = append(differing, place)
		}
	}
	if differing == nil {
		_, err := tx.Exec(ctx, "UPDATE replica_peers SET problem = '' WHERE peer = ?", peer)
		return err
	}
	if _, err := tx.Exec(ctx, `
		REPLACE INTO replica_items (kind, key, state, hash, source, row_id, project_id, origin)
		SELECT kind, key, state, hash, '', row_id, project_id, origin FROM replica_items
		WHERE hash % ? IN (SELECT value FROM json_each(?)) ORDER BY seq`, buckets, crow.JSONList(differing)); err != nil || theirs.Reply {
		return err
	}
	ours.Reply = true
	return r.post(ctx, tx, peer, message{Summary: ours})
}
