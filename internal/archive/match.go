package archive

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/crow-mcp/crow"
)

// A key stands for the values of some columns.
type key [16]byte

func keyOf(r crow.Record, columns ...string) key {
	var text []byte
	for _, name := range columns {
		text = fmt.Appendf(text, "%s\x00%v\x00", name, r[name])
	}
	sum := sha256.Sum256(text)
	return key(sum[:])
}

// keys returns what a record is known by: its uuid and its table's Key.
func (t *table) keys(r crow.Record) (keys []key) {
	if r["uuid"] != nil {
		keys = append(keys, keyOf(r, "uuid"))
	}
	if t.Key != nil {
		keys = append(keys, keyOf(r, t.Key...))
	}
	return keys
}

// isVacant reports whether a row is one that Crow ships, and the owner has not touched.
func isVacant(r crow.Record) bool {
	stamp, stamped := r["updated_at"]
	return stamped && stamp == nil
}

// An inventory is what a table holds here: the id for each key.
type inventory struct {
	ids       map[key]int64
	addresses map[key]bool
	vacant    map[int64]bool
	removed   map[int64]bool
	erased    map[int64]bool
}

func (m *Mover) takeInventory(ctx context.Context, q crow.Querier, t *table) (inventory, error) {
	have := inventory{map[key]int64{}, map[key]bool{}, map[int64]bool{}, map[int64]bool{}, map[int64]bool{}}
	err := t.Read(ctx, q, crow.Filter{}, func(r crow.Record) error {
		t.leave(r)
		for _, k := range t.keys(r) {
			have.ids[k] = r.Int("id")
		}
		if t.Address != "" {
			have.addresses[keyOf(r, t.Address)] = true
		}
		if isVacant(r) {
			have.vacant[r.Int("id")] = true
		}
		return nil
	})
	if err != nil {
		return have, err
	}
	return have, m.Gone(ctx, q, t.Table, func(uuid string, id crow.ID, erased bool) {
		if k, id := uuidKey(uuid), int64(id); have.ids[k] == 0 {
			have.ids[k], have.removed[id], have.erased[id] = id, true, erased
		}
	})
}

func uuidKey(uuid any) key { return keyOf(crow.Record{"uuid": uuid}, "uuid") }

func (have inventory) find(keys ...key) (id int64, found bool) {
	for _, k := range keys {
		if id, found = have.ids[k]; found {
			break
		}
	}
	return id, found
}

// match finds the items of a table that are here already. The tables that it links to have been matched.
func (in *arrival) match(ctx context.Context, q crow.Querier, p *part) error {
	t := p.table
	have, err := in.takeInventory(ctx, q, t)
	defer p.keepIDs()
	if err != nil || len(have.ids) == 0 {
		return err
	}
	err = eachLine(in.folder, tableName(t.Table), func(n int, line []byte) error {
		if r, err := t.parse(line); err == nil { // else it is skipped later
			return in.matchRecord(p, have, n, r)
		}
		return ctx.Err()
	})
	if err == nil && t.undoable.Kind != "" {
		err = in.matchRemoved(p, have)
	}
	return err
}

func (in *arrival) matchRecord(p *part, have inventory, line int, r crow.Record) error {
	t, there := p.table, r.Int("id")
	if t.Key != nil {
		in.relink(p, r)
	}
	id, found := have.find(t.keys(r)...)
	switch {
	case !found && have.addresses[keyOf(r, t.Address)]:
		return refused("%.200q names one of its %s and a different one here; delete the one here first", r.Text(t.Address), t.label())
	case !found:
		return nil
	case t.numbered:
		p.here[there] = id
	default:
		p.known[line] = true
	}
	if have.removed[id] {
		p.removed[there], p.erased[there] = true, have.erased[id]
	}
	if have.vacant[id] && !isVacant(r) && !p.resumed {
		p.vacant = append(p.vacant, crow.ID(id))
	}
	return nil
}

// matchRemoved finds the items that the archive has only in its history.
func (in *arrival) matchRemoved(p *part, have inventory) error {
	return eachLine(in.folder, historyName, func(_ int, line []byte) error {
		var v struct {
			Table  string
			Item   int64
			Before struct{ UUID string }
		}
		if json.Unmarshal(line, &v) == nil && v.Table == p.name && p.here[v.Item] == 0 {
			if id, found := have.find(uuidKey(v.Before.UUID)); found {
				p.here[v.Item], p.erased[v.Item] = id, have.erased[id]
			}
		}
		return nil
	})
}
