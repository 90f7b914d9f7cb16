package search

import (
	"context"
	"database/sql"
	"errors"
	"maps"

	"github.com/crow-mcp/crow"
)

// A sketchbook is the sketch of each recent item of a collection. It follows the change
// log apart from the view, so that storing an item pays for no other analysis.
// Only a write uses it, and writes take turns.
type sketchbook struct {
	epoch int64
	seen  int64                 // the last change taken in
	pages map[int64]*sketchPage // by block; nil until it is loaded
}

// A sketchPage holds the sketches of one block of ids, and their sizes.
type sketchPage struct {
	sketches [blockSize]sketch
	sizes    [blockSize]uint8
}

// A new item is compared with the recentItems before it, which bounds the time
// that a write takes, and the memory.
const recentItems = 1 << 17

func firstRecentBlock(added crow.ID) int64 { return (int64(added) - recentItems) / blockSize }

// maxUnindexed is the most changes that a write analyses in order to load a sketchbook.
const maxUnindexed = 4 * busyWrites

// errBehind means that a sketchbook cannot follow the log quickly, or at all.
var errBehind = errors.New("the sketches must be loaded")

// catchUp takes in all changes, and returns the telling terms of the item that
// was just added. It returns none if the stored index is too far behind.
func (b *sketchbook) catchUp(ctx context.Context, tx crow.Tx, x *index, added crow.ID) (terms []string, err error) {
	defer func() {
		maps.DeleteFunc(b.pages, func(block int64, _ *sketchPage) bool { return block < firstRecentBlock(added) })
	}()
	// The log must still have the last change that was taken in.
	from, joined, bytes := b.seen, false, 0
	terms, err = b.takeChanges(ctx, tx, x, added, func(seq int64, gist string) bool {
		joined, bytes = joined || seq == from, bytes+len(gist)
		return joined && seq-from <= maxSkipped && bytes <= longTexts
	})
	if !errors.Is(err, errBehind) {
		return terms, err
	}
	now, err := x.state(ctx, tx)
	if err != nil || now.Latest-now.Indexed > maxUnindexed {
		return nil, err
	}
	if err := b.load(ctx, tx, x, now, firstRecentBlock(added)); err != nil {
		return nil, err
	}
	return b.takeChanges(ctx, tx, x, added, func(int64, string) bool { return true })
}

// load starts again from the stored index.
func (b *sketchbook) load(ctx context.Context, tx crow.Tx, x *index, now state, firstBlock int64) error {
	b.epoch, b.seen, b.pages = now.Epoch, now.Indexed, map[int64]*sketchPage{}
	err := x.eachBlock(ctx, tx, firstBlock, func(block int64, packed []byte) {
		page := b.page(block)
		for i := range blockSize {
			page.set(i, factsAt(packed[i*factsSize:]).sketch)
		}
	})
	if err != nil {
		b.pages = nil
	}
	return err
}

// changedGists lists the log from a change on, if the index has that epoch.
const changedGists = `SELECT seq, item, coalesce((SELECT {gist} FROM {table} WHERE crow_log.seq > ?1 AND id = crow_log.item AND {live}), '')
	FROM {table}_changes crow_log WHERE seq >= ?1 AND ?2 = (SELECT epoch FROM crow_search_state WHERE name = '{table}') ORDER BY seq`

// takeChanges reads the log from the last change taken in. It fails with errBehind at one that it may
// not take, or if the added item is not among them, as happens after a write that was rolled back.
func (b *sketchbook) takeChanges(
	ctx context.Context, tx crow.Tx, x *index, added crow.ID, may func(seq int64, gist string) bool,
) (addedTerms []string, err error) {
	if b.pages == nil {
		return nil, errBehind
	}
	err = tx.Query(ctx, x.sql(changedGists), []any{b.seen, b.epoch}, func(row *sql.Rows) error {
		var seq, id int64
		var gist string
		if err := row.Scan(&seq, &id, &gist); err != nil {
			return err
		} else if !may(seq, gist) {
			return errBehind
		} else if seq == b.seen {
			return nil
		}
		terms := tellingTerms(gist)
		b.page(id/blockSize).set(int(id%blockSize), sketchOfTerms(terms))
		if b.seen = seq; crow.ID(id) == added {
			addedTerms = terms
		}
		return nil
	})
	if err == nil && addedTerms == nil {
		err = errBehind
	}
	return addedTerms, err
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
