// Package intake is what the importers of memories, notes and chats share. It
// writes their items in batches, and knows what an earlier import brought.
//
//	run := intake.Start(env, req)
//	memories, err := run.Into(ctx, intake.Memories(env))
//	err = memories.Put(ctx, intake.Entry{Where: "line 1", Key: "tea", Record: crow.Record{"content": "Likes tea."}})
//	return run.Finish(ctx, err)
package intake

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
)

// A Table is a place for imported items.
type Table struct {
	crow.Portable
	// Kind is the plural that the account uses.
	Kind string
	// Fields are the columns that a source gives, and that an edit may change.
	Fields []string
	// Same, if set, lists the columns that make an item a copy of one that is here.
	Same []string
	// Rising optionally names a column that is lower in an older version of an item.
	Rising string
}

// Memories returns the table of memories.
func Memories(env *crow.Env) Table {
	return Table{
		Portable: memory.Memories(env), Kind: "memories",
		Fields: []string{"content", "context", "category", "tags", "importance"},
		Same:   []string{"content", "context", "project_id"},
	}
}

// A Run is one import under way.
type Run struct {
	crow.Account
	env     *crow.Env
	project crow.ID
	sinks   []*Sink
	// updated counts the items that followed their source, and example names one.
	updated int
	example string
}

// Start begins an import.
func Start(env *crow.Env, req crow.ImportRequest) *Run {
	return &Run{Account: crow.Account{DryRun: req.DryRun}, env: env, project: req.Project}
}

// Notef adds a sentence to the end of the account.
func (r *Run) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Finish writes what is left and returns the account, unless reading failed.
// The error then says that whatever had been written stays.
func (r *Run) Finish(ctx context.Context, err error) (crow.Result, error) {
	written := 0
	for _, s := range r.sinks {
		if err == nil {
			err = s.flush(ctx)
		}
		written += s.written
	}
	if err != nil && written > 0 && !r.DryRun {
		err = crow.Errorf(crow.KindOf(err), "%w. What came in before that (%s) stays, and importing again adds only the rest",
			err, crow.Count(written, "item", "items"))
	}
	if err != nil {
		return crow.Result{}, err
	}
	if changed := crow.Count(r.updated, "item", "items"); r.updated > 0 && r.DryRun {
		r.Notef("Would update %s that changed in the source, such as %s.", changed, r.example)
	} else if r.updated > 0 {
		r.Notef("Updated %s that changed in the source, such as %s. History keeps the earlier text.", changed, r.example)
	}
	return r.Result(), nil
}
