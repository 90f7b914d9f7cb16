package journal

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
)

// A version is a row of crow_versions, with what its change says.
type version struct {
	Seq       int64     `json:"seq"`
	Change    crow.ID   `json:"change"`
	Kind      string    `json:"kind"`
	Item      crow.ID   `json:"item"`
	Successor crow.ID   `json:"successor"`
	Undone    bool      `json:"undone"`
	Before    image     `json:"before"`
	After     image     `json:"after"`
	At        crow.Time `json:"at"`
	Caller    string    `json:"caller"`
	IsUndo    bool      `json:"is_undo"`
}

func (v version) ref() crow.Ref { return crow.Ref{Kind: v.Kind, ID: v.Item} }

const (
	versions       = "crow_versions v JOIN crow_changes ON id = change"
	versionColumns = "seq, change, kind, item, successor, undone, before, after, at, caller, undoes IS NOT NULL AS is_undo"
	changeColumns  = `id, at, caller, summary, (SELECT count(*) FROM crow_versions WHERE change = id) AS items,
		NOT EXISTS (SELECT 1 FROM crow_versions WHERE change = id AND undone = 0) AS undone`

	// emptyChange holds for a change that has no version.
	emptyChange = "NOT EXISTS (SELECT 1 FROM crow_versions WHERE change = id)"
	// removed holds for the last version v of an item that is gone from its table.
	removed = `v.after IS NULL AND NOT EXISTS (
		SELECT 1 FROM crow_versions later WHERE later.kind = v.kind AND later.item = v.item AND later.change > v.change)`
	inTrash = removed + " AND successor IS NULL"
	// lineage selects the id ?2 of the kind ?1, and those that it superseded, however indirectly.
	lineage = `WITH RECURSIVE lineage (heir) AS (
		SELECT ?2 UNION SELECT item FROM lineage CROSS JOIN crow_versions v INDEXED BY crow_versions_removals
		ON successor = heir AND kind = ?1 WHERE ` + removed + `) SELECT heir FROM lineage`
)

// selectVersions returns the versions that meet a condition, newest first.
func selectVersions(ctx context.Context, q crow.Querier, condition string, args ...any) ([]version, error) {
	return crow.All[version](ctx, q, "SELECT "+versionColumns+" FROM "+versions+" WHERE "+condition+" ORDER BY +seq DESC", args...)
}

// lastVersion returns an item's newest version that meets a condition, or the zero version.
func lastVersion(ctx context.Context, q crow.Querier, item crow.Ref, condition string, args ...any) (version, error) {
	return crow.OneOr[version](ctx, q, nil,
		"SELECT "+versionColumns+" FROM "+versions+" WHERE kind = ? AND item = ? AND "+condition+" ORDER BY change DESC LIMIT 1",
		append([]any{item.Kind, item.ID}, args...)...)
}

func changeByID(ctx context.Context, q crow.Querier, id crow.ID) (crow.Change, error) {
	return crow.OneOr[crow.Change](ctx, q, crow.Errorf(crow.NotFound, "change: there is no change %d, or its items are gone for good", id),
		"SELECT "+changeColumns+" FROM crow_changes WHERE id = ?", id)
}

// Changes implements [crow.Journal].
func (j *Journal) Changes(ctx context.Context, offset int) (crow.Page[crow.Change], error) {
	hidden, arg, err := j.hidden(ctx)
	if err != nil {
		return crow.Page[crow.Change]{}, err
	}
	filter := crow.Filter{}.AndIf("NOT EXISTS (SELECT 1 FROM crow_versions WHERE change = crow_changes.id AND "+hidden+")", arg)
	return crow.ReadPage[crow.Change](ctx, j.env.DB, crow.Listing{
		Table: "crow_changes", Filter: filter, Columns: changeColumns, Order: "id DESC", Limit: crow.PageSize, Offset: offset,
	})
}

// History implements [crow.Journal].
func (j *Journal) History(ctx context.Context, item crow.Ref, offset int) (p crow.Page[crow.Version], err error) {
	if err := j.known(item.Kind); err != nil {
		return p, err
	}
	p, err = j.page(ctx, crow.Filter{}.And("kind = ?1 AND item IN ("+lineage+")", item.Kind, item.ID), offset)
	if err == nil && p.Total == 0 {
		t := j.tables[item.Kind]
		project, err := crow.OneOr[crow.ID](ctx, j.env.DB, noItem(item), "SELECT "+cmp.Or(t.Project, "0")+" FROM "+t.Table+" WHERE id = ?", item.ID)
		if err != nil {
			return p, err
		}
		return p, allow(ctx, t, project, false)
	}
	return p, err
}

// Trash implements [crow.Journal].
func (j *Journal) Trash(ctx context.Context, kind string, offset int) (p crow.Page[crow.Version], err error) {
	if err := j.known(kind); kind != "" && err != nil {
		return p, err
	}
	return j.page(ctx, crow.Filter{}.And(inTrash).AndIf("kind = ?", kind), offset)
}

// Removed implements [crow.Journal].
func (j *Journal) Removed(ctx context.Context, item crow.Ref) (crow.Version, error) {
	v, err := lastVersion(ctx, j.env.DB, item, removed)
	if t := j.tables[item.Kind]; err == nil && (v.Change == 0 || allow(ctx, t, v.Before.project(t), false) != nil) {
		err = noItem(item)
	}
	if err = cmp.Or(j.known(item.Kind), err); err != nil {
		return crow.Version{}, err
	}
	return j.show(v), nil
}

func (j *Journal) page(ctx context.Context, filter crow.Filter, offset int) (crow.Page[crow.Version], error) {
	hidden, arg, err := j.hidden(ctx)
	if err != nil {
		return crow.Page[crow.Version]{}, err
	}
	filter = filter.AndIf("NOT "+hidden, arg)
	p, err := crow.ReadPage[version](ctx, j.env.DB, crow.Listing{
		Table: versions, Columns: versionColumns, Filter: filter, Order: "seq DESC", Limit: crow.PageSize, Offset: offset,
	})
	return crow.Page[crow.Version]{Items: crow.Map(p.Items, j.show), Total: p.Total, Offset: offset}, err
}

func (j *Journal) show(v version) crow.Version {
	t := j.tables[v.Kind]
	was := differences(t, v.Before, v.After)
	delete(was, t.Text)
	for _, column := range t.Derived {
		delete(was, column)
	}
	return crow.Version{
		Ref: v.ref(), Change: v.Change, At: v.At, Caller: v.Caller, Fate: v.fate(), By: v.Successor, Undone: v.Undone,
		Text: plain(cmp.Or(v.Before, v.After).fields()[t.Text]), Was: was,
	}
}

func (v version) fate() crow.Fate {
	switch {
	case v.Successor != 0:
		return crow.Superseded
	case v.After == "":
		return crow.Trashed
	case v.Before != "":
		return crow.Edited
	case v.IsUndo:
		return crow.Restored
	}
	return crow.Added
}
