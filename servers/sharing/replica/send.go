package replica

import (
	"context"

	"github.com/crow-mcp/crow"
)

// A batch is kept small, so that other writes never wait long for it.
const (
	batchItems = 500
	batchBytes = 2 << 20
)

// send turns touched rows into versions, and posts each peer what it has not been sent.
func (r replica) send(ctx context.Context) error {
	for {
		if err := r.postChanges(ctx); err != nil {
			return err
		}
		touched, err := crow.All[name](ctx, r.DB,
			"SELECT kind, key FROM replica_touched WHERE EXISTS (SELECT 1 FROM replica_peers) LIMIT ?", batchItems)
		if err != nil || len(touched) == 0 {
			return err
		}
		if err := r.DB.Write(ctx, func(tx crow.Tx) error {
			for _, n := range touched {
				if _, err := r.current(ctx, tx, n); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
	}
}

// current returns an item whose versions are all saved.
func (r replica) current(ctx context.Context, tx crow.Tx, n name) (*entry, error) {
	e, err := load(ctx, r.Env, tx, n)
	if err != nil {
		return nil, err
	}
	return e, e.save(ctx, tx, "")
}

func (r replica) postChanges(ctx context.Context) error {
	return drain(ctx, r.DB, "SELECT peer FROM replica_peers WHERE sent < (SELECT max(seq) FROM replica_items) ORDER BY sent LIMIT 1", nil,
		func(tx crow.Tx, peers []string) error { return r.postBatch(ctx, tx, peers[0]) })
}

type queued struct {
	Seq int64 `json:"seq"`
	name
	Source string `json:"source"`
}

func (r replica) postBatch(ctx context.Context, tx crow.Tx, peer string) error {
	queue, err := crow.All[queued](ctx, tx, `
		SELECT seq, kind, key, source FROM replica_items WHERE seq > (SELECT sent FROM replica_peers WHERE peer = ?)
		ORDER BY seq LIMIT ?`, peer, batchItems)
	if err != nil {
		return err
	}
	var m message
	var sent int64
	var size int
	for _, item := range queue {
		if size > batchBytes {
			break
		}
		if sent = item.Seq; item.Source == peer {
			continue
		}
		e, err := r.current(ctx, tx, item.name)
		if err != nil {
			return err
		}
		m.Changes = append(m.Changes, e.outgoing())
		for _, value := range e.Values {
			size += len(value.Text("content")) + len(value.Text("context"))
		}
	}
	if m.Changes != nil {
		if err := r.post(ctx, tx, peer, m); err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, "UPDATE replica_peers SET sent = ? WHERE peer = ?", sent, peer)
	return err
}
