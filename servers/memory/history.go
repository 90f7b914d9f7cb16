package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crow-mcp/crow"
)

// The two tools here serve the undoable items of every server.

// A target names an item. Its kind is memory unless it says otherwise.
type target struct {
	ID   crow.ID `json:"id,omitempty"`
	Kind string  `json:"kind,omitempty" max:"50"`
}

func (t target) ref() crow.Ref { return crow.Ref{Kind: cmp.Or(t.Kind, memoryKind), ID: t.ID} }

type historyInput struct {
	target
	Trash bool `json:"trash,omitempty"`
	crow.Paging
}

func (s server) history(ctx context.Context, in historyInput) (crow.Result, error) {
	switch {
	case in.ID != 0:
		p, err := s.Journal.History(ctx, in.ref(), in.Offset)
		heading := fmt.Sprintf("%s in the history of %s #%d.", crow.Count(p.Total, "entry", "entries"), in.ref().Kind, in.ID)
		return p.Result(heading+crow.FactIf(p.Total > 0, " An edit shows the text from before it."), versionItem), err
	case in.Trash:
		p, err := s.Journal.Trash(ctx, in.Kind, in.Offset)
		heading := crow.Count(p.Total, "item", "items") + " in the trash."
		return p.Result(heading+crow.FactIf(p.Total > 0, " For 30 days, undo with its kind and id restores each."), versionItem), err
	case in.Kind != "":
		return crow.Result{}, crow.Errorf(crow.Invalid, "kind needs id or trash=true; leave it out to list all changes")
	}
	p, err := s.Journal.Changes(ctx, in.Offset)
	return p.Result(crow.Count(p.Total, "change", "changes")+". Plain additions are not listed.", changeItem), err
}

func versionItem(v crow.Version) crow.Item {
	return crow.Item{
		Kind: v.Kind, ID: v.ID, Time: v.At, Body: v.Text,
		Facts: []string{
			string(v.Fate) + crow.FactIf(v.By != 0, fmt.Sprintf(" by #%d", v.By)),
			crow.Fact("change", v.Change), crow.Fact("caller", v.Caller), crow.FactIf(v.Undone, "undone"),
		},
		Notes: crow.Map(slices.Sorted(maps.Keys(v.Was)), func(field string) string {
			return field + " was: " + cmp.Or(v.Was[field], "(none)")
		}),
	}
}

func changeItem(c crow.Change) crow.Item {
	return crow.Item{
		Kind: "change", ID: c.ID, Time: c.At, Body: c.Summary,
		Facts: []string{crow.Count(c.Items, "item", "items"), crow.Fact("caller", c.Caller), crow.FactIf(c.Undone, "undone")},
	}
}

type undoInput struct {
	Change crow.ID `json:"change,omitempty"`
	target
}

func (s server) undo(ctx context.Context, in undoInput) (crow.Result, error) {
	ctx = forUndo(ctx)
	var done crow.Change
	var err error
	switch {
	case (in.Change == 0) == (in.ID == 0):
		err = crow.Errorf(crow.Invalid, "give either change, to undo all of it, or the id of one item; history lists both")
	case in.Change != 0:
		done, err = s.Journal.Undo(ctx, crow.Act{Change: in.Change})
	default:
		if in.Kind == sectionKind {
			err = s.revertible(ctx, in.ID)
		}
		if err == nil {
			done, err = s.Journal.Revert(ctx, in.ref())
		}
	}
	return crow.Textf("%s: %s changed.", done.Summary, crow.Count(done.Items, "item", "items")).WithData(done).WithChange(done.ID), err
}
