package search

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
)

// These bound a view's memory, in postings. A large collection keeps storedPerItem
// for each item, or else a few common words would push out all the others.
const (
	storedPerItem = 8
	maxStored     = 2 << 20
	termOverhead  = 24
	maxFresh      = 1 << 18
)

// longTexts is how many bytes of changed text are worth a new start from the
// stored index, or bringing that up to date, to spare their analysis.
const longTexts = 256 << 10

// maxSkipped is likewise for a number of changes.
const maxSkipped = 4 * tail

// A session is one search: an index, locked, and one snapshot of the database.
type session struct {
	ctx context.Context
	db  crow.Querier
	now time.Time
	*index
}

// catchUp brings the view level with the snapshot, and reports whether the
// stored index is far enough behind to need work.
func (s *session) catchUp() (behind bool, err error) {
	now, err := s.state(s.ctx, s.db)
	if err != nil {
		return false, err
	}
	v := s.view
	s.view = nil // a view that is half updated must not be kept
	if v == nil || v.outdated(now) {
		if v, err = s.loadView(now); err != nil {
			return false, err
		}
	}
	behind = v.seen < now.Latest && now.Latest-now.Indexed >= busyWrites
	for bytes := 0; v.seen < now.Latest; {
		ids, items, through, err := s.changes(s.ctx, s.db, v.seen)
		if err != nil {
			return false, err
		}
		for _, it := range items {
			bytes += len(it.Text)
		}
		if bytes > longTexts && now.Indexed >= through { // the stored index has them, analysed
			if v, err = s.loadView(now); err != nil {
				return false, err
			}
			continue
		}
		behind = behind || bytes > longTexts
		for _, id := range ids {
			if !slices.ContainsFunc(items, func(it item) bool { return it.ID == id }) {
				v.replace(id, nil, facts{})
			}
		}
		for _, it := range items {
			terms, f := it.analyse(s.now.Location())
			v.replace(it.ID, terms, f)
		}
		v.seen = through
	}
	s.view = v
	return behind, nil
}

// outdated reports whether starting again from the stored index is needed, or
// cheaper than going on.
func (v *view) outdated(now state) bool {
	return v.epoch != now.Epoch || v.seen > now.Latest || v.seen < now.Trimmed ||
		now.Indexed-v.seen > maxSkipped ||
		v.freshSize > maxFresh && now.Latest-now.Indexed < int64(len(v.freshTerms)/2)
}

func (s *session) loadView(now state) (*view, error) {
	v := newView()
	v.epoch, v.seen = now.Epoch, now.Indexed
	return v, s.eachBlock(s.ctx, s.db, 0, func(block int64, packed []byte) {
		start := v.slotOf(crow.ID(block * blockSize))
		for i := range slot(blockSize) {
			v.setFacts(start+i, factsAt(packed[i*factsSize:]))
		}
	})
}

// eachBlock gives f the stored facts, a block at a time and in order, from the first on.
func (x *index) eachBlock(ctx context.Context, db crow.Querier, first int64, f func(block int64, packed []byte)) error {
	return db.Query(ctx, x.sql("SELECT block, facts FROM crow_search_facts WHERE name = '{table}' AND block >= ? ORDER BY block"), []any{first},
		func(row *sql.Rows) error {
			var block int64
			var packed sql.RawBytes
			if err := row.Scan(&block, &packed); err != nil {
				return err
			} else if len(packed) != blockSize*factsSize {
				return fmt.Errorf("the index of %s has another format; restart Crow", x.Table)
			}
			f(block, packed)
			return nil
		})
}

// postings returns the items that have a term.
func (s *session) postings(term string) (postings, error) {
	v := s.view
	stored, known := v.stored[term]
	if !known {
		// One row of text is several times quicker to read than a row for each use.
		list, err := crow.One[string](s.ctx, s.db, s.sql("SELECT group_concat(doc) FROM {table}_postings WHERE term = ?"), term)
		if err != nil {
			return postings{}, err
		}
		eachID(list, func(id crow.ID) { stored = appendPosting(stored, v.slotOf(id)) })
		if v.storedSize += len(stored) + termOverhead; v.storedSize > max(maxStored, storedPerItem*v.items) {
			clear(v.stored)
			v.storedSize = len(stored)
		}
		v.stored[term] = stored
	}
	return postings{stored, v.fresh[term]}, nil
}

// eachID reads ids that are separated by commas.
func eachID(list string, f func(crow.ID)) {
	var id crow.ID
	for i := range len(list) {
		if list[i] != ',' {
			id = id*10 + crow.ID(list[i]-'0')
		}
		if list[i] == ',' || i == len(list)-1 {
			f(id)
			id = 0
		}
	}
}
