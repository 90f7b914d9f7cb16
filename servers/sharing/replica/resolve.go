package replica

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/replica/merge"
)

// A Choice is how the owner resolves a [Conflict].
type Choice string

// The choices.
const (
	KeepCurrent Choice = "current" // the item stays as it is
	TakeOther   Choice = "other"   // it becomes the other version, which may delete it
	KeepBoth    Choice = "both"    // the other text becomes a memory of its own, or is added to the section
)

// Resolve ends a conflict here and, as they hear of it, on the other machines.
// One that is unknown or already resolved is a [crow.NotFound] error.
func Resolve(ctx context.Context, env *crow.Env, id crow.ID, choice Choice) error {
	_, err := env.Journal.Change(ctx, "Resolved a sync conflict", func(tx crow.Edit) error {
		c, err := crow.OneOr[conflictRow](ctx, tx, crow.Errorf(crow.NotFound, "there is no unresolved conflict #%d", id),
			"SELECT "+conflictColumns+" FROM replica_conflicts WHERE id = ? AND resolved_at IS NULL", id)
		if err != nil {
			return err
		}
		e, err := load(ctx, env, tx, c.name)
		if err != nil {
			return err
		}
		sum, err := e.choose(ctx, tx, c.Sum, choice)
		if err != nil {
			return err
		}
		e.edit(merge.Version{Sum: sum}, c.Sum)
		if err := e.show(ctx, tx); err != nil {
			return err
		}
		return e.save(ctx, tx, "")
	})
	if err != nil {
		return err
	}
	return erase(ctx, env)
}

// choose returns the sum of what the item is to be.
func (e *entry) choose(ctx context.Context, tx crow.Edit, rival string, choice Choice) (string, error) {
	shown := e.Shown().Sum
	kept, other := e.Values[shown], e.Values[rival]
	switch {
	case choice != KeepCurrent && choice != TakeOther && choice != KeepBoth:
		return "", crow.Errorf(crow.Invalid, "choice must be %s, %s or %s", KeepCurrent, TakeOther, KeepBoth)
	case choice == TakeOther, choice == KeepBoth && kept == nil:
		return rival, nil
	case choice == KeepCurrent, other.Text("content") == "", rival == shown:
		return shown, nil
	case e.Kind == sections:
		joined := maps.Clone(kept)
		joined["content"] = strings.TrimSpace(kept.Text("content") + "\n\n" + other.Text("content"))
		return e.offer(joined), nil
	}
	return shown, e.addTwin(ctx, tx, other)
}

// addTwin makes a value a memory of its own, in the same project as this one on every machine.
func (e *entry) addTwin(ctx context.Context, tx crow.Edit, value crow.Record) error {
	row := maps.Clone(value)
	row["uuid"], row["project_id"] = crow.NewUUID(), e.row["project_id"]
	if _, err := e.table.portable(e.env).Insert(ctx, tx, row); err != nil {
		return err
	}
	twin, err := load(ctx, e.env, tx, name{e.Kind, e.table.keyOf(row)})
	if err != nil {
		return err
	}
	twin.Origin = cmp.Or(e.Origin, e.Key)
	return twin.save(ctx, tx, "")
}
