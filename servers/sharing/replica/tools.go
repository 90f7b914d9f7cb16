package replica

import (
	"context"
	"strings"

	"github.com/crow-mcp/crow"
)

// Tools returns crow_list_sync_conflicts.
func Tools(env *crow.Env) []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_list_sync_conflicts", "List items that two machines changed apart.", crow.Reads, replica{Env: env}.listConflicts).
			WithHelp("Show memories and crow.md sections that clash or differ after a sync between my computers, laptop or other devices, with " +
				"both versions, newest first.\n" +
				"table_name is memories or context_sections. The owner resolves them on the Nest's Instances page."),
	}
}

type listInput struct {
	Table          string `json:"table_name,omitempty" max:"100"`
	UnresolvedOnly bool   `json:"unresolved_only" default:"true"`
	Limit          int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (r replica) listConflicts(ctx context.Context, in listInput) (crow.Result, error) {
	if !crow.CallerOf(ctx).Granted("memory") {
		return crow.Result{}, crow.Errorf(crow.Denied, "conflicts show memories and crow.md, and this token does not have the memory server")
	}
	if in.Table != "" {
		if _, err := tableOf(in.Table); err != nil {
			return crow.Result{}, crow.Errorf(crow.Invalid, "table_name: %w", err)
		}
	}
	conflicts, total, err := Conflicts(ctx, r.Env, Query{Table: in.Table, Resolved: !in.UnresolvedOnly, Limit: in.Limit, Offset: in.Offset})
	p := crow.Page[Conflict]{Items: conflicts, Total: total, Offset: in.Offset}
	heading := crow.Count(total, "sync conflict", "sync conflicts") + "." + crow.FactIf(total > 0, " The owner resolves them on the Nest's Instances page.")
	return p.Result(heading, func(c Conflict) crow.Item {
		return crow.Item{
			Kind: "conflict", ID: c.ID, Time: c.FoundAt, Facts: []string{c.Title, crow.FactIf(c.ResolvedAt != 0, "resolved")},
			Body: "Kept: " + c.Kept.String() + "\nOther: " + c.Other.String(),
		}
	}), err
}

// String gives the start of the text, and the details.
func (s Side) String() string {
	if s.Deleted {
		return "(deleted)"
	}
	const length = 1000
	return crow.Clip(s.Text, length) + crow.FactIf(s.Details != nil, " ("+crow.Clip(strings.Join(s.Details, "; "), length)+")")
}
