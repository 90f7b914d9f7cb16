package intake

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow"
)

// A mark is a row of the table imported.
type mark struct {
	// item is zero if an import withdrew it, so that a later one may bring it again.
	item   crow.ID
	digest int64
	// met says that this import has come across the item.
	met bool
}

// known is what was here when an import began, as hashes.
type known struct {
	marks map[int64]mark
	ids   []crow.ID // ascending
	// uuids and copies find an item that did not come by an import into this Crow.
	// The first has those that are gone too.
	uuids, copies map[int64]crow.ID
}

func (k *known) load(ctx context.Context, q crow.Querier, mover crow.Mover, t Table) error {
	*k = known{marks: map[int64]mark{}, uuids: map[int64]crow.ID{}, copies: map[int64]crow.ID{}}
	err := q.Query(ctx, "SELECT key, item, digest FROM imported", nil, func(row *sql.Rows) error {
		var key, item, digest int64
		err := row.Scan(&key, &item, &digest)
		k.marks[key] = mark{item: crow.ID(item), digest: digest}
		return err
	})
	if err != nil {
		return err
	}
	// The trash travels in an export, and the marks do not.
	err = mover.Gone(ctx, q, t.Table, func(uuid string, id crow.ID, _ bool) { k.uuids[hash(uuid)] = id })
	if err != nil {
		return err
	}
	columns := append([]string{"id", "uuid", "created_at"}, t.Same...)
	values, cells, r := make([]any, len(columns)), make([]any, len(columns)), crow.Record{}
	for i := range values {
		cells[i] = &values[i]
	}
	return q.Query(ctx, "SELECT "+strings.Join(columns, ", ")+" FROM "+t.Table+" ORDER BY id", nil, func(row *sql.Rows) error {
		err := row.Scan(cells...)
		for i, column := range columns {
			r[column] = values[i]
		}
		id := crow.ID(r.Int("id"))
		k.ids, k.uuids[hash(r.Text("uuid"))] = append(k.ids, id), id
		if t.Same != nil {
			k.copies[copyKey(r, t.Same, false)], k.copies[copyKey(r, t.Same, true)] = id, id
		}
		return err
	})
}

func (k *known) live(id crow.ID) bool {
	_, found := slices.BinarySearch(k.ids, id)
	return found
}

// find returns a mark for the item that r is a version or a copy of, or else the zero mark.
func (k *known) find(r crow.Record, same []string, dated bool, digest int64) mark {
	if id := k.uuids[hash(r.Text("uuid"))]; id != 0 || same == nil {
		return mark{item: id}
	}
	return mark{item: k.copies[copyKey(r, same, dated)], digest: digest}
}

func hash(text string) int64 { return int64(xxhash.Sum64String(text)) }

func digest(r crow.Record, columns []string) int64 {
	h := xxhash.New()
	for _, column := range columns {
		_, _ = h.WriteString(r.Text(column))
		_, _ = h.WriteString("\x00" + strconv.FormatInt(r.Int(column), 10) + "\x00")
	}
	return int64(h.Sum64())
}

func copyKey(r crow.Record, same []string, dated bool) int64 {
	if dated {
		return digest(r, same) ^ r.Int("created_at")
	}
	return digest(r, same)
}

// write stores the batch with its marks. It returns the keys of the new records
// that another import has brought in meanwhile.
func (s *Sink) write(ctx context.Context, tx crow.Tx) (taken []int64, err error) {
	var keys []int64
	for _, a := range s.batch {
		if a.record != nil {
			keys = append(keys, a.key)
		}
	}
	if taken, err = crow.All[int64](ctx, tx, "SELECT key FROM imported WHERE item != 0 AND key IN (SELECT value FROM json_each(?))", crow.JSONList(keys)); err != nil {
		return nil, err
	}
	var fresh, found []arrival
	for _, a := range s.batch {
		if a.record == nil {
			found = append(found, a)
		} else if !slices.Contains(taken, a.key) {
			fresh = append(fresh, a)
		}
	}
	err = s.InsertAll(ctx, tx, crow.Map(fresh, func(a arrival) crow.Record { return a.record }), func(i int, id crow.ID, err error) error {
		fresh[i].item = id
		return err
	})
	if err != nil {
		return nil, err
	}
	return taken, remember(ctx, tx, append(fresh, found...)...)
}

func remember(ctx context.Context, tx crow.Tx, arrivals ...arrival) error {
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.key, b.key) }) // so each page is visited once
	rows, err := json.Marshal(crow.Map(arrivals, func(a arrival) [3]int64 { return [3]int64{a.key, int64(a.item), a.digest} }))
	if err == nil {
		_, err = tx.Exec(ctx, "INSERT OR REPLACE INTO imported SELECT value->>0, value->>1, value->>2 FROM json_each(?)", string(rows))
	}
	return err
}

// Once marks something that is no item as imported, and reports whether that is the first time.
func Once(ctx context.Context, tx crow.Tx, key string) (bool, error) {
	n, err := tx.Exec(ctx, "INSERT OR IGNORE INTO imported VALUES (?, 0, 0)", hash(key))
	return n > 0, err
}
