package curate

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

const (
	rankingLife  = 24 * time.Hour
	keptRankings = 100
)

// A ranking is the order that one reader is paging through. It is stored,
// since the next page may be asked of another process.
type ranking struct {
	Reader string
	MadeAt crow.Time
	Newest int64
	// Total counts the places, and the articles that are not ranked yet.
	Total  int
	places []place
}

type place struct {
	id    crow.ID
	score float32
}

func idsOf(places []place) []crow.ID { return crow.Map(places, func(p place) crow.ID { return p.id }) }

func readerOf(ctx context.Context, q library.Query) string {
	caller, filter := crow.CallerOf(ctx), q.Filter()
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %#v", caller.Via, caller.Name, filter.SQL(), filter.Args())))
}

// append adds a batch, best first. Equal scores keep the batch's order.
func (r *ranking) append(t taste, batch []candidate) {
	places := crow.Map(batch, func(a candidate) place { return place{a.ID, float32(t.score(a))} })
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.score, a.score) })
	r.places = append(r.places, places...)
	r.Total = max(r.Total, len(r.places))
}

func (r ranking) equal(other ranking) bool {
	return r.MadeAt == other.MadeAt && r.Newest == other.Newest && r.Total == other.Total && slices.Equal(r.places, other.places)
}

// loadRanking returns one without MadeAt if the reader has none.
func (c curator) loadRanking(ctx context.Context, reader string) (ranking, error) {
	type row struct {
		MadeAt crow.Time `json:"made_at"`
		Newest int64     `json:"newest"`
		Total  int       `json:"total"`
		Places []byte    `json:"places"`
	}
	rows, err := crow.All[row](ctx, c.DB, "SELECT made_at, newest, total, places FROM media_rankings WHERE reader = ? AND made_at > ?",
		reader, c.Stamp().Add(-rankingLife))
	if err != nil || len(rows) == 0 {
		return ranking{Reader: reader}, err
	}
	r := ranking{Reader: reader, MadeAt: rows[0].MadeAt, Newest: rows[0].Newest, Total: rows[0].Total}
	for b := range slices.Chunk(rows[0].Places, 8) {
		r.places = append(r.places, place{crow.ID(binary.BigEndian.Uint32(b)), math.Float32frombits(binary.BigEndian.Uint32(b[4:]))})
	}
	return r, nil
}

func (c curator) saveRanking(ctx context.Context, r ranking) error {
	places := make([]byte, 0, 8*len(r.places))
	for _, p := range r.places {
		places = binary.BigEndian.AppendUint64(places, uint64(p.id)<<32|uint64(math.Float32bits(p.score)))
	}
	return c.DB.Write(ctx, func(tx crow.Tx) error {
		if _, err := tx.Exec(ctx, "REPLACE INTO media_rankings VALUES (?, ?, ?, ?, ifnull(?, x''))", r.Reader, r.MadeAt, r.Newest, r.Total, places); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "DELETE FROM media_rankings WHERE rowid IN (SELECT rowid FROM media_rankings ORDER BY rowid DESC LIMIT -1 OFFSET ?)", keptRankings)
		return err
	})
}
