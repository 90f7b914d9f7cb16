package replica

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica/merge"
)

// A name picks out an item on every machine.
type name struct {
	Kind string `json:"kind"`
	Key  string `json:"key"`
}

// A change is an item as it travels: its versions, and their values by sum.
type change struct {
	name
	merge.Item
	Values map[string]crow.Record `json:"values,omitempty"`
	// Origin is the key of the memory that this one was stored in place of, and whose project it joins.
	Origin string `json:"origin,omitempty"`
}

// An entry is an item as this machine has it, within one transaction.
type entry struct {
	change
	env   *crow.Env
	table *table
	row   crow.Record // nil if there is none
	kept  stored
	saved merge.Item // kept.State
}

// stored is what replica_items and replica_touched say of an item.
type stored struct {
	State   string  `json:"state"`
	Row     crow.ID `json:"row_id"`
	Project crow.ID `json:"project_id"`
	Origin  string  `json:"origin"`
	Touched bool    `json:"touched"`
	Erased  bool    `json:"erased"`
}

// load reads an item. Whatever has happened to its row since it was last saved becomes a version.
func load(ctx context.Context, env *crow.Env, q crow.Querier, n name) (e *entry, err error) {
	e = &entry{change: change{name: n, Values: map[string]crow.Record{}}, env: env}
	if e.table, err = tableOf(n.Kind); err != nil {
		return nil, err
	}
	if e.kept, err = crow.One[stored](ctx, q, `
		SELECT state, row_id, project_id, origin, erased IS NOT NULL AS touched, erased FROM (SELECT ? AS kind, ? AS key)
		LEFT JOIN replica_items USING (kind, key) LEFT JOIN replica_touched USING (kind, key)`, n.Kind, n.Key); err != nil {
		return nil, err
	}
	if e.kept.State != "" {
		if err := json.Unmarshal([]byte(e.kept.State), &e.saved); err != nil {
			return nil, err
		}
	}
	if e.row, err = e.table.row(ctx, env, q, n.Key); err != nil {
		return nil, err
	}
	e.Item, e.Origin = e.saved, e.kept.Origin
	if e.kept.Erased && e.Shown().Sum != merge.Erased {
		e.edit(merge.Version{Sum: merge.Erased})
	}
	if sum := e.offer(e.table.value(e.row)); sum != e.Shown().Sum && (sum != merge.Deleted || !e.Shown().Gone()) {
		heir, err := e.trace(ctx, q)
		if err != nil {
			return nil, err
		}
		e.edit(merge.Version{Sum: sum, Heir: heir})
	}
	return e, e.loadRivals(ctx, q)
}

// offer keeps a value at hand, and returns its sum. Nil is a deletion.
func (e *entry) offer(value crow.Record) string {
	if value == nil {
		return merge.Deleted
	}
	sum := e.table.sum(value)
	e.Values[sum] = value
	return sum
}

// edit names, stamps and adds a version that is made here. See [merge.Item.Edit].
func (e *entry) edit(v merge.Version, settled ...string) {
	v.ID, v.Stamp = newVersionID(), cmp.Or(e.Values[v.Sum].Int("updated_at"), int64(e.env.Stamp()))
	e.Item = e.Edit(v, settled...)
}

func newVersionID() string { return rand.Text()[:13] }

func (e *entry) loadRivals(ctx context.Context, q crow.Querier) error {
	for _, v := range e.Rivals() {
		if v.Gone() {
			continue
		}
		text, err := crow.One[string](ctx, q, "SELECT value FROM replica_conflicts WHERE kind = ? AND key = ? AND sum = ?", e.Kind, e.Key, v.Sum)
		if err != nil {
			return err
		}
		var value crow.Record
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
		e.Values[v.Sum] = value
	}
	return nil
}

// show makes the row hold the version that is shown.
func (e *entry) show(ctx context.Context, tx crow.Edit) (err error) {
	shown, was := e.Shown(), e.table.value(e.row)
	switch {
	case shown.Gone() && was != nil && e.row.Int("protected") == 0:
		e.kept.Row, e.kept.Project = e.place()
		e.row, e.kept.Touched = nil, true
		_, err = tx.Exec(ctx, "DELETE FROM "+e.Kind+" WHERE id = ?", e.kept.Row)
	case !shown.Gone() && (was == nil || e.table.sum(was) != shown.Sum):
		e.kept.Touched = true
		err = e.write(ctx, tx, e.Values[shown.Sum])
	}
	if err == nil && shown.Sum == merge.Erased && e.saved.Shown().Sum != merge.Erased && e.kept.Row != 0 {
		_, err = tx.Exec(ctx, "INSERT OR IGNORE INTO replica_erasures VALUES (?, ?)", e.table.noun, e.kept.Row)
	}
	return err
}

// write puts a value in the row, whose other columns stay. An item that returns has its old id and project.
func (e *entry) write(ctx context.Context, tx crow.Edit, value crow.Record) error {
	if e.row != nil {
		for _, field := range e.table.fields {
			e.row[field] = value[field]
		}
		e.row["updated_at"] = max(value.Int("updated_at"), e.row.Int("updated_at")+1)
		return e.table.portable(e.env).Update(ctx, tx, crow.ID(e.row.Int("id")), e.row)
	}
	e.row = maps.Clone(value)
	if e.kept.Row != 0 {
		e.row["id"] = int64(e.kept.Row)
	}
	project, err := e.projectOnArrival(ctx, tx)
	if err != nil {
		return err
	} else if project != 0 {
		e.row["project_id"] = int64(project)
	}
	id, err := e.table.portable(e.env).Insert(ctx, tx, e.row)
	e.row["id"] = int64(id)
	return err
}

// place returns the id and project of the row, or those that it last had.
func (e *entry) place() (row, project crow.ID) {
	if e.row == nil {
		return e.kept.Row, e.kept.Project
	}
	return crow.ID(e.row.Int("id")), crow.ID(e.row.Int("project_id"))
}

// save stores the item. The source, if any, is a peer that has it as it is.
func (e *entry) save(ctx context.Context, tx crow.Tx, source string) error {
	if e.kept.Touched {
		if _, err := tx.Exec(ctx, "DELETE FROM replica_touched WHERE kind = ? AND key = ?", e.Kind, e.Key); err != nil {
			return err
		}
	}
	row, project := e.place()
	if len(e.Live) == 0 || e.Equal(e.saved) && row == e.kept.Row && project == e.kept.Project {
		return nil
	}
	state, err := json.Marshal(e.Item)
	if err != nil {
		return err
	}
	hash := sha256.Sum256(state)
	if _, err := tx.Exec(ctx, "REPLACE INTO replica_items (kind, key, state, hash, source, row_id, project_id, origin) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		e.Kind, e.Key, string(state), int64(binary.BigEndian.Uint64(hash[:])>>24), source, row, project, e.Origin); err != nil {
		return err
	}
	return e.saveRivals(ctx, tx)
}

// saveRivals opens a conflict for each rival, and resolves the item's others.
func (e *entry) saveRivals(ctx context.Context, tx crow.Tx) error {
	if e.Shown().Sum == merge.Erased {
		_, err := tx.Exec(ctx, "DELETE FROM replica_conflicts WHERE kind = ? AND key = ?", e.Kind, e.Key)
		return err
	}
	rivals := e.Rivals()
	if len(rivals)+len(e.saved.Rivals()) == 0 {
		return nil
	}
	sums := crow.Map(rivals, func(v merge.Version) string { return v.Sum })
	if _, err := tx.Exec(ctx, `
		UPDATE replica_conflicts SET resolved_at = ifnull(resolved_at, ?)
		WHERE kind = ? AND key = ? AND sum NOT IN (SELECT value FROM json_each(?))`,
		e.env.Stamp(), e.Kind, e.Key, crow.JSONList(sums)); err != nil {
		return err
	}
	for _, sum := range sums {
		value, err := json.Marshal(e.Values[sum])
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `
			INSERT INTO replica_conflicts (kind, key, sum, value, found_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET resolved_at = NULL`,
			e.Kind, e.Key, sum, string(value), e.env.Stamp()); err != nil {
			return err
		}
	}
	return nil
}

// outgoing returns the item for a peer, with the values that stand and no others.
func (e *entry) outgoing() change {
	maps.DeleteFunc(e.Values, func(sum string, _ crow.Record) bool {
		return !slices.ContainsFunc(e.Live, func(v merge.Version) bool { return v.Sum == sum })
	})
	return e.change
}
