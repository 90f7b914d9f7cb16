package projects

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// Check returns a [crow.Invalid] error unless a bundle is one item of a kind,
// and all of it passes the tools' limits.
func (sh Sharing) Check(kind string, b Bundle) error {
	lone := b.Project == nil && len(b.Backends) == 0 && len(b.Sources)+len(b.Notes) == 1
	switch {
	case max(len(b.Sources), len(b.Notes), len(b.Backends)) > maxBundled:
		return errOverfull()
	case kind == projectKind && b.Project != nil:
		r := crow.Record{"name": b.Project.Name, "description": b.Project.Description, "tags": string(arrival.Marked("", b.Project.Tags))}
		if err := sh.s.projectArrives(r); err != nil {
			return err
		}
	case !lone || kind == projectKind || (kind == sourceKind) != (len(b.Sources) == 1):
		return crow.Errorf(crow.Invalid, "it does not hold one %s", kind)
	}
	dois := map[any]bool{}
	for i, src := range b.Sources {
		r := src.record(arrival.Marked("", src.Tags))
		if err := sh.s.sourceArrives(r); err != nil {
			return crow.Errorf(crow.Invalid, "source %d (%.60q): %w", i+1, src.Title, err)
		} else if dois[r["doi_key"]] {
			return crow.Errorf(crow.Invalid, "source %d has the DOI of another", i+1)
		}
		dois[r["doi_key"]] = r["doi_key"] != nil
	}
	for i, n := range b.allNotes() {
		if err := sh.s.noteArrives(n.record(arrival.Marked("", n.Tags))); err != nil {
			return crow.Errorf(crow.Invalid, "note %d: %w", i+1, err)
		} else if n.Source < 0 || n.Source > len(b.Sources) {
			return crow.Errorf(crow.Invalid, "note %d is on a source that is missing", i+1)
		}
	}
	return nil
}

// MayAdopt returns an error unless the caller may add an item of a kind: a
// project, or a source or a note to a project, which is zero for none.
func (sh Sharing) MayAdopt(ctx context.Context, q crow.Querier, kind string, into crow.ID) error {
	if kind == projectKind {
		return mayUse(ctx, "create_project", "add_source", "add_note")
	}
	return cmp.Or(mayUse(ctx, "add_"+kind), sh.s.mayWrite(ctx, q, into, shelfOf(kind).write))
}

// Adopt adds a bundle that passed [Sharing.Check] under new ids, with each part
// marked as the sender's, and returns the id of its project, source or note.
// A source whose DOI the project has already is a [crow.Conflict].
func (sh Sharing) Adopt(ctx context.Context, tx crow.Tx, kind string, b Bundle, into crow.ID, sender string) (crow.ID, error) {
	if err := sh.MayAdopt(ctx, tx, kind, into); err != nil {
		return 0, err
	}
	if b.Project != nil {
		from := fmt.Sprintf(" (from %s)", sender)
		p, err := sh.s.insertProject(ctx, tx, createProjectInput{
			Name:        crow.Clip(crow.OneLine(b.Project.Name), 500-utf8.RuneCountInString(from)) + from,
			Description: b.Project.Description, Tags: arrival.Marked(sender, b.Project.Tags),
		})
		if err != nil {
			return 0, err
		}
		into = p.ID
	} else if err := sh.mayJoin(ctx, tx, b, into); err != nil {
		return 0, err
	}
	id, err := sh.adoptParts(ctx, tx, b, into, sender)
	if err != nil {
		return 0, err
	} else if b.Project != nil {
		id = into
	}
	return id, sh.s.audit(ctx, tx, kind+".receive", target(kind, id), b.Extent(), into)
}

// mayJoin refuses a source that would repeat a DOI in a project.
func (Sharing) mayJoin(ctx context.Context, q crow.Querier, b Bundle, project crow.ID) error {
	for _, src := range b.Sources {
		w, err := arrivingWork(src.Work)
		if err != nil {
			return err
		}
		if twin, err := sameDOI(ctx, q, source{ProjectID: project, Work: w}); err != nil {
			return err
		} else if twin != 0 {
			return crow.Errorf(crow.Conflict, "source #%d has that DOI already; give another project_id, or decline the share", twin)
		}
	}
	return nil
}

// adoptParts adds the sources and notes, and returns the id of the last.
func (sh Sharing) adoptParts(ctx context.Context, tx crow.Tx, b Bundle, project crow.ID, sender string) (last crow.ID, err error) {
	sources, notes := sh.s.portableSources(), sh.s.portableNotes()
	idAt := []crow.ID{0}
	for _, src := range b.Sources {
		r := src.record(arrival.Marked(sender, src.Tags))
		r["project_id"] = orNil(project)
		if last, err = sources.Insert(ctx, tx, r); err != nil {
			return 0, err
		}
		idAt = append(idAt, last)
	}
	for _, n := range b.allNotes() {
		r := n.record(arrival.Marked(sender, n.Tags))
		r["project_id"], r["source_id"] = orNil(project), orNil(idAt[n.Source])
		if last, err = notes.Insert(ctx, tx, r); err != nil {
			return 0, err
		}
	}
	return last, nil
}
