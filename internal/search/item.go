package search

import (
	"context"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow"
)

// An item is a live row of a collection.
type item struct {
	ID         crow.ID   `json:"id"`
	Text       string    `json:"text"`
	Gist       int       `json:"gist"` // the bytes of Text before the Sitting column
	Labels     string    `json:"labels"`
	Time       crow.Time `json:"time"`
	Importance int       `json:"importance"`
	Sitting    *string   `json:"sitting"`

	// named says that its first line is a name, which counts for more in its vectors.
	named bool
}

// load returns those of the items that are live, in the order of ids.
func (x *index) load(ctx context.Context, db crow.Querier, ids []crow.ID) ([]item, error) {
	items, err := crow.All[item](ctx, db, x.sql(`
		SELECT id, {text} AS text, length(CAST({gist} AS BLOB)) AS gist, {labels} AS labels, {time} AS time, {importance} AS importance, {sitting} AS sitting
		FROM (SELECT value AS crow_wanted FROM json_each(?)) CROSS JOIN {table} ON id = crow_wanted WHERE {live}`), crow.JSONList(ids))
	for i := range items {
		items[i].named = x.private
	}
	return items, err
}

// sizes returns the bytes of text of each of the items, without reading it. One that is gone has none.
func (x *index) sizes(ctx context.Context, db crow.Querier, ids []crow.ID) ([]int, error) {
	return crow.All[int](ctx, db, x.sql(`SELECT coalesce((SELECT {bytes} FROM {table} WHERE id = crow_wanted), 0)
		FROM (SELECT value AS crow_wanted FROM json_each(?))`), crow.JSONList(ids))
}

// loadShort is load for the items that a search may embed itself, and reports whether it left any out.
func (x *index) loadShort(ctx context.Context, db crow.Querier, ids []crow.ID) (items []item, partly bool, err error) {
	sizes, err := x.sizes(ctx, db, ids)
	if err != nil {
		return nil, false, err
	}
	var short []crow.ID
	for i, size := range sizes {
		if size <= maxEarly*passageSize {
			short = append(short, ids[i])
		}
	}
	items, err = x.load(ctx, db, short)
	return items, len(short) < len(ids), err
}

// show is the default of [crow.Collection.Show].
func (x *index) show(ctx context.Context, db crow.Querier, ids []crow.ID) ([]crow.Item, error) {
	items, err := x.load(ctx, db, ids)
	shown := make([]crow.Item, len(items))
	for i, it := range items {
		shown[i] = crow.Item{ID: it.ID, Time: it.Time, Body: it.Text}
	}
	return shown, err
}

// gist is what the item says, without the occasion on which it was said.
func (it item) gist() string { return it.Text[:it.Gist] }

// passages is about how many vectors the item has.
func (it item) passages() int { return 1 + it.Gist/passageSize }

// digest tells whether an item's vectors are of its present text.
func (it item) digest() int64 { return int64(xxhash.Sum64String(it.gist())) }
