package replica

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/courier"
)

// When a memory was last read travels apart from its versions, and only with
// the summaries: it is no edit, but a dream must not trash what another machine uses.

const (
	watchReads = `
		CREATE TRIGGER replica_memories_read AFTER UPDATE OF accessed_at ON memories WHEN new.accessed_at > old.accessed_at
		BEGIN INSERT INTO replica_reads SELECT peer, new.id FROM replica_peers WHERE true ON CONFLICT DO NOTHING; END`
	batchReads = 5000
)

// A read says when a memory was last used.
type read struct {
	Key string `json:"key"`
	At  int64  `json:"at"`
}

func (r replica) postReads(ctx context.Context, tx crow.Tx, peer string) error {
	reads, err := crow.All[read](ctx, tx, "SELECT uuid AS key, accessed_at AS at FROM replica_reads JOIN memories ON id = memory WHERE peer = ?", peer)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(reads, batchReads) {
		if err := r.postAs(ctx, tx, peer, readsKind, batch, 0); err != nil {
			return err
		}
	}
	_, err = tx.Exec(ctx, "DELETE FROM replica_reads WHERE peer = ?", peer)
	return err
}

// receiveReads takes the reads that are news, which the trigger then passes on.
func receiveReads(ctx context.Context, tx crow.Tx, l courier.Letter) error {
	var reads []read
	if json.Unmarshal(l.Body, &reads) != nil {
		return crow.Errorf(crow.Invalid, "a letter of the kind %s cannot be read", l.Kind)
	}
	for _, one := range reads {
		if _, err := tx.Exec(ctx, "UPDATE memories SET accessed_at = ?1 WHERE uuid = ?2 AND accessed_at < ?1", one.At, one.Key); err != nil {
			return err
		}
	}
	return nil
}
