package replica

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica/merge"
)

// A memory's project is known on its own machine only. This file keeps what the
// others do in that ignorance from taking the memory out of its project.

// projectElsewhere is the column that tells the others that a memory has a
// project, so that they merge nothing into it. It travels as the times do.
const projectElsewhere = "project_elsewhere"

// storedWith holds for a version v that superseded an item with one that the same change made.
const storedWith = `EXISTS (SELECT 1 FROM crow_versions made
	WHERE made.kind = v.kind AND made.item = v.successor AND made.change = v.change AND made.before IS NULL)`

// trace asks the journal how a memory that has no project here just came or went.
// It sets the Origin of a new one, and returns the key of the one into which a
// deleted one was merged.
func (e *entry) trace(ctx context.Context, q crow.Querier) (heir string, err error) {
	switch row, project := e.place(); {
	case e.Kind != memories || project != 0:
	case e.row == nil:
		heir, err = crow.OneOr[string](ctx, q, nil, `
			SELECT iif(successor IS NULL OR `+storedWith+`, '', coalesce((SELECT uuid FROM memories WHERE id = v.successor),
				(SELECT max(before ->> 'uuid') FROM crow_versions WHERE kind = v.kind AND item = v.successor)))
			FROM crow_versions v WHERE kind = ? AND item = ? ORDER BY change DESC LIMIT 1`, e.table.noun, row)
	case e.kept.State == "":
		e.Origin, err = crow.OneOr[string](ctx, q, nil, `
			WITH RECURSIVE line (id, uuid, until) AS (
				SELECT ?2, NULL, 1 << 62 UNION ALL
				SELECT item, before ->> 'uuid', change FROM line CROSS JOIN crow_versions v INDEXED BY crow_versions_removals
				ON successor = id AND kind = ?1 WHERE after IS NULL AND change < until AND project = 0 AND `+storedWith+`)
			SELECT coalesce((SELECT nullif(origin, '') FROM replica_items WHERE kind = ?3 AND key = uuid), uuid)
			FROM line ORDER BY until LIMIT 1`, e.table.noun, row, e.Kind)
	}
	return heir, err
}

// projectOf returns the project that another memory has here, or last had.
func (e *entry) projectOf(ctx context.Context, q crow.Querier, key string) (crow.ID, error) {
	other, err := load(ctx, e.env, q, name{e.Kind, key})
	if err != nil {
		return 0, err
	}
	_, project := other.place()
	return project, nil
}

// projectOnArrival returns the project for an item that has no row.
func (e *entry) projectOnArrival(ctx context.Context, q crow.Querier) (crow.ID, error) {
	if e.kept.Row != 0 || e.Origin == "" {
		return e.kept.Project, nil
	}
	return e.projectOf(ctx, q, e.Origin)
}

// holdInProject keeps a project's memory that was merged elsewhere into one
// outside that project. Its deletion becomes a conflict.
func (e *entry) holdInProject(ctx context.Context, q crow.Querier) error {
	shown := e.Shown()
	_, project := e.place()
	if shown.Heir == "" || e.row == nil || project == 0 {
		return nil
	}
	heirs, err := e.projectOf(ctx, q, shown.Heir)
	if err == nil && heirs != project {
		held := merge.Version{ID: newVersionID(), Sum: e.offer(e.table.value(e.row)), Tier: shown.Tier, Stamp: shown.Stamp}
		e.Item = e.Join(merge.Item{Live: []merge.Version{held}})
	}
	return err
}
