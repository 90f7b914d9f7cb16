package memory

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// Crow decides which tools a caller may use. This file keeps each tool from
// giving a limited caller more than that.

// within is the filter for the memories that the caller's projects allow.
func within(ctx context.Context) crow.Filter { return crow.CallerOf(ctx).Within("project_id") }

// usualProject returns the project that was named, or else the only one that the caller has.
func usualProject(ctx context.Context, named crow.ID) crow.ID {
	if projects := crow.CallerOf(ctx).Projects; named == 0 && len(projects) == 1 {
		return projects[0]
	}
	return named
}

// ownProject is [usualProject] for a write. It refuses one that is not the caller's.
func ownProject(ctx context.Context, named crow.ID) (crow.ID, error) {
	project := usualProject(ctx, named)
	if caller := crow.CallerOf(ctx); !caller.Reaches(project) {
		return 0, crow.Errorf(crow.Denied, "project_id: give one of this token's projects: %s", crow.JSONList(caller.Projects))
	}
	return project, nil
}

// visibleSections keeps a caller with projects to their sections, and to those
// that are still as Crow ships them. What the owner wrote for everywhere is private.
func visibleSections(ctx context.Context) crow.Filter {
	own := within(ctx)
	if own.Empty() {
		return own
	}
	return crow.Filter{}.And(own.SQL()+" OR (protected AND updated_at IS NULL)", own.Args()...)
}

func granted(ctx context.Context, action string) bool {
	return crow.CallerOf(ctx).Granted("memory/" + action)
}

// mayRead reports whether any of the caller's actions is for reading memories.
func mayRead(ctx context.Context) bool {
	return slices.ContainsFunc([]string{"search_memories", "recall_by_context", "deep_recall", "get_memory", "list_memories"},
		func(action string) bool { return granted(ctx, action) })
}

func mayUpdate(ctx context.Context) bool { return granted(ctx, "update_memory") }

// forUndo closes memories, and sections, to a caller who may not both edit and delete them, as an undo does either.
func forUndo(ctx context.Context) context.Context {
	caller := crow.CallerOf(ctx)
	if !mayUpdate(ctx) || !granted(ctx, "delete_memory") {
		caller.Closed = append(slices.Clip(caller.Closed), memoriesTable)
	}
	if !granted(ctx, "update_context_section") || !granted(ctx, "delete_context_section") {
		caller.Closed = append(slices.Clip(caller.Closed), sectionsTable)
	}
	return crow.WithCaller(ctx, caller)
}

// mayErase refuses a caller with projects if the memory's history, which goes
// with it, has a part outside them.
func (s server) mayErase(ctx context.Context, id crow.ID) error {
	if crow.CallerOf(ctx).Projects == nil {
		return nil
	}
	seen, err := s.Journal.History(ctx, ref(id), 0)
	if err != nil {
		return err
	}
	all, err := s.Journal.History(crow.WithCaller(ctx, crow.Caller{}), ref(id), 0)
	if err == nil && all.Total > seen.Total {
		return crow.Errorf(crow.Denied, "permanent: the history of memory #%d reaches beyond this token's projects; leave it out to use the trash", id)
	}
	return err
}
