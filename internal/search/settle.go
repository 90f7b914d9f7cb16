package search

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	// One transaction indexes up to batchItems items, and fewer if their texts
	// pass batchBytes, so that other writes wait only milliseconds.
	batchItems = 512
	batchBytes = 1 << 20
	// keptChanges of the log stay after they are indexed, for other processes'
	// views to catch up from.
	keptChanges = 1024
)

// state is how far a collection's change log has come.
type state struct {
	Epoch   int64 `json:"epoch"`
	Trimmed int64 `json:"trimmed"`
	Indexed int64 `json:"indexed"`
	Latest  int64 `json:"latest"`
}

func (x *index) state(ctx context.Context, db crow.Querier) (state, error) {
	return crow.One[state](ctx, db, x.sql(`SELECT epoch, trimmed, indexed, (SELECT max(seq) FROM {table}_changes) AS latest
		FROM crow_search_state WHERE name = '{table}'`))
}

// Settle returns when every change made before it was called is indexed.
func (e *Engine) Settle(ctx context.Context) error { return e.settle(ctx, 1) }

// settle indexes each collection that is at least behind changes behind.
func (e *Engine) settle(ctx context.Context, behind int64) error {
	for _, x := range e.indexes {
		goal, err := x.state(ctx, e.db)
		if err != nil {
			return err
		}
		for at := goal; at.Epoch == goal.Epoch && goal.Latest-at.Indexed >= behind; {
			if at, err = e.indexBatch(ctx, x); err != nil {
				return err
			}
		}
	}
	return nil
}

// A batch is a run of changes, analysed and ready to be written.
type batch struct {
	from    state
	through int64
	ids     []crow.ID
	live    map[crow.ID]entry
}

// An entry is what the index holds of one item.
type entry struct {
	terms  string
	facts  facts
	digest int64
}

// indexBatch analyses outside the write lock, and then writes unless another
// process has indexed the same changes meanwhile.
func (e *Engine) indexBatch(ctx context.Context, x *index) (at state, err error) {
	x.indexing.Lock()
	defer x.indexing.Unlock()
	var b batch
	if err := e.db.Read(ctx, func(db crow.Querier) error { return b.read(ctx, db, x, e.env.Now().Location()) }); err != nil || b.ids == nil {
		return b.from, err
	}
	err = e.db.Write(crow.Bulk(ctx), func(tx crow.Tx) error {
		if at, err = x.state(ctx, tx); err != nil || at.Epoch != b.from.Epoch || at.Indexed != b.from.Indexed {
			return err
		}
		at.Indexed = b.through
		return b.write(ctx, tx, x)
	})
	return at, err
}

func (b *batch) read(ctx context.Context, db crow.Querier, x *index, zone *time.Location) (err error) {
	if b.from, err = x.state(ctx, db); err != nil {
		return err
	}
	b.live = map[crow.ID]entry{}
	bytes := 0
	for b.through = b.from.Indexed; b.through < b.from.Latest && len(b.ids) < batchItems && bytes < batchBytes; {
		ids, items, through, err := x.changes(ctx, db, b.through)
		if err != nil {
			return err
		}
		b.ids, b.through = append(b.ids, ids...), through
		for _, it := range items {
			terms, f := it.analyse(zone)
			b.live[it.ID] = entry{strings.Join(terms, " "), f, it.digest()}
			bytes += len(it.Text)
		}
	}
	slices.Sort(b.ids) // FTS5 is quickest in this order
	b.ids = slices.Compact(b.ids)
	return nil
}

// changes reads the next few entries of the log, as far as about batchBytes of
// text, and once each those of their items that are live.
func (x *index) changes(ctx context.Context, db crow.Querier, after int64) (ids []crow.ID, items []item, through int64, err error) {
	bytes := 0
	err = db.Query(ctx, x.sql(`SELECT seq, item, coalesce((SELECT {bytes} FROM {table} WHERE id = crow_log.item), 0)
		FROM {table}_changes crow_log WHERE seq > ? ORDER BY seq LIMIT 32`), []any{after},
		func(row *sql.Rows) error {
			if bytes >= batchBytes {
				return nil
			}
			var id int64
			var size int
			err := row.Scan(&through, &id, &size)
			if !slices.Contains(ids, crow.ID(id)) {
				ids, bytes = append(ids, crow.ID(id)), bytes+size
			}
			return err
		})
	if err == nil {
		items, err = x.load(ctx, db, ids)
	}
	return ids, items, through, err
}

func (b *batch) write(ctx context.Context, tx crow.Tx, x *index) error {
	for rest := b.ids; len(rest) > 0; {
		block := int64(rest[0]) / blockSize
		end, _ := slices.BinarySearch(rest, crow.ID((block+1)*blockSize))
		if err := b.writeBlock(ctx, tx, x, block, rest[:end]); err != nil {
			return err
		}
		rest = rest[end:]
	}
	trimmed := max(b.from.Trimmed, b.through-keptChanges)
	if _, err := tx.Exec(ctx, x.sql("DELETE FROM {table}_changes WHERE seq <= ?"), trimmed); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, x.sql("UPDATE crow_search_state SET indexed = ?, trimmed = ? WHERE name = '{table}'"), b.through, trimmed)
	return err
}

func (b *batch) writeBlock(ctx context.Context, tx crow.Tx, x *index, block int64, ids []crow.ID) error {
	packed, err := crow.One[[]byte](ctx, tx, x.sql("SELECT facts FROM crow_search_facts WHERE name = '{table}' AND block = ?"), block)
	if errors.Is(err, sql.ErrNoRows) {
		packed, err = make([]byte, blockSize*factsSize), nil
	} else if err != nil {
		return err
	}
	for _, id := range ids {
		place := packed[id%blockSize*factsSize:]
		now, live := b.live[id]
		if factsAt(place).length > 0 {
			err = x.remove(ctx, tx, id, now.digest)
		}
		if live && err == nil {
			err = x.add(ctx, tx, id, now)
		}
		if err != nil {
			return err
		}
		now.facts.put(place)
	}
	_, err = tx.Exec(ctx, x.sql("INSERT OR REPLACE INTO crow_search_facts VALUES ('{table}', ?, ?)"), block, packed)
	return err
}

// remove takes an item out of the index. It keeps vectors that have the digest.
func (x *index) remove(ctx context.Context, tx crow.Tx, id crow.ID, digest int64) error {
	if _, err := tx.Exec(ctx, x.sql("DELETE FROM {table}_fts WHERE rowid = ?"), id); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, x.sql("DELETE FROM crow_search_waiting WHERE name = '{table}' AND item = ?"), id); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, x.sql("DELETE FROM crow_search_vectors WHERE name = '{table}' AND item = ? AND digest != ?"), id, digest)
	return err
}

func (x *index) add(ctx context.Context, tx crow.Tx, id crow.ID, e entry) error {
	if _, err := tx.Exec(ctx, x.sql("INSERT INTO {table}_fts (rowid, terms) VALUES (?, ?)"), id, e.terms); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, x.sql(`INSERT OR IGNORE INTO crow_search_waiting SELECT '{table}', ?1
		WHERE NOT EXISTS (SELECT 1 FROM crow_search_vectors WHERE name = '{table}' AND item = ?1 AND digest = ?2)`), id, e.digest)
	return err
}
