package search

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/crow-mcp/crow"
)

// A sketchbook is the sketch of each item of a collection. It follows the change
// log apart from the view, so that storing an item pays for no other analysis.
type sketchbook struct {
	mu    sync.Mutex
	epoch int64
	seen  int64                 // the last change taken in
	pages map[int64]*sketchPage // by block; nil until it is loaded
}

// A sketchPage holds the sketches of one block of ids, and their sizes.
type sketchPage struct {
	sketches [blockSize]sketch
	sizes    [blockSize]uint8
}

// errBehind means that a sketchbook cannot follow the log quickly, or at all.
var errBehind = errors.New("the sketches must be loaded")

// changedGists lists the log from a change on, if the index has that epoch.
const changedGists = `SELECT seq, item, coalesce((SELECT {gist} FROM {table} WHERE crow_log.seq > ?1 AND id = crow_log.item AND {live}), '')
	FROM {table}_changes crow_log WHERE seq >= ?1 AND ?2 = (SELECT epoch FROM crow_search_state WHERE name = '{table}') ORDER BY seq`

// follow takes in a few short changes. The log must still have the last one that it took.
func (b *sketchbook) follow(ctx context.Context, db crow.Querier, x *index) error {
	from, joined, bytes := b.seen, false, 0
	err := b.takeChanges(ctx, db, x, func(seq int64, gist string) bool {
		joined, bytes = joined || seq == from, bytes+len(gist)
		return joined && seq-from <= maxSkipped && bytes <= longTexts
	})
	if err == nil && !joined {
		return errBehind
	}
	return err
}

// load starts again from the stored index, and takes in all changes since.
func (b *sketchbook) load(ctx context.Context, db crow.Querier, x *index) error {
	now, err := x.state(ctx, db)
	if err != nil {
		return err
	}
	b.epoch, b.seen, b.pages = now.Epoch, now.Indexed, map[int64]*sketchPage{}
	err = x.eachBlock(ctx, db, func(block int64, packed []byte) {
		page := b.page(block)
		for i := range blockSize {
			page.set(i, factsAt(packed[i*factsSize:]).sketch)
		}
	})
	if err != nil {
		b.pages = nil
		return err
	}
	return b.takeChanges(ctx, db, x, func(int64, string) bool { return true })
}

// takeChanges reads the log from the last change taken in, and fails with errBehind at one that it may not take.
func (b *sketchbook) takeChanges(ctx context.Context, db crow.Querier, x *index, may func(seq int64, gist string) bool) error {
	if b.pages == nil {
		return errBehind
	}
	return db.Query(ctx, x.sql(changedGists), []any{b.seen, b.epoch}, func(row *sql.Rows) error {
		var seq, id int64
		var gist string
		if err := row.Scan(&seq, &id, &gist); err != nil {
			return err
		} else if !may(seq, gist) {
			return errBehind
		}
		if seq > b.seen {
			b.page(id/blockSize).set(int(id%blockSize), sketchOfTerms(tellingTerms(gist)))
			b.seen = seq
		}
		return nil
	})
}

func (b *sketchbook) page(block int64) *sketchPage {
	if b.pages[block] == nil {
		b.pages[block] = new(sketchPage)
	}
	return b.pages[block]
}

func (p *sketchPage) set(i int, s sketch) { p.sketches[i], p.sizes[i] = s, uint8(s.size()) }

// like returns the items that may be close to a text with that sketch, in no order.
func (b *sketchbook) like(wanted sketch) (likely []hit) {
	size := wanted.size()
	for block, page := range b.pages {
		for i := page.nextNear(wanted, 0); i < blockSize; i = page.nextNear(wanted, i+1) {
			common, other := wanted.shared(&page.sketches[i]), int(page.sizes[i])
			// Full sketches share some bits by chance.
			chance := float32((size-common)*(other-common)) / 128
			if share := 2 * (float32(common) - chance) / float32(size+other); share >= 0.95*closeShare && 3*common >= size {
				likely = append(likely, hit{id: crow.ID(block*blockSize + int64(i)), score: share})
			}
		}
	}
	return likely
}

// nextNear returns the place of the first sketch from i on that shares over 4/9
// of their mean size with wanted, or blockSize. Few do, so the loop seldom branches.
func (p *sketchPage) nextNear(wanted sketch, i int) int {
	size := wanted.size()
	for i < blockSize && 9*wanted.shared(&p.sketches[i]) <= 2*(size+int(p.sizes[i])) {
		i++
	}
	return i
}
