package projects

import (
	"context"

	"github.com/crow-mcp/crow"
)

// Files tells the storage server who may do what with a project's files.
//
// Files outlast their project. While it is in the trash, and once it is erased,
// they are treated as belonging to none: they are for the owner of this Crow alone.
type Files struct{ s server }

// FilesOf returns the rules for a Crow's files. It does no I/O.
func FilesOf(env *crow.Env) Files { return Files{server{Env: env}} }

// filesTable is the storage server's.
const fileKind, filesTable = "file", "storage_files"

// MayList checks that a project exists, and that the caller has read_files in it.
func (f Files) MayList(ctx context.Context, project crow.ID) error {
	_, err := f.s.open(ctx, f.s.DB, project, readFiles)
	return err
}

// MayRead checks that the caller may read a file of a project, or for zero of none.
func (f Files) MayRead(ctx context.Context, project crow.ID) error {
	err := f.MayList(ctx, project)
	if crow.KindOf(err) == crow.NotFound {
		return mayRead(ctx, f.s.DB, 0, readFiles)
	}
	return err
}

// MayDelete checks that the caller has write_files in a file's project, and that it is not archived.
func (f Files) MayDelete(ctx context.Context, q crow.Querier, project crow.ID) error {
	err := f.s.mayWrite(ctx, q, project, writeFiles)
	if crow.KindOf(err) == crow.NotFound {
		return mayRead(ctx, q, 0, writeFiles)
	}
	return err
}

// MayAdd checks that the caller may add a file to a project, and returns the
// project's slug, or "" for zero.
func (f Files) MayAdd(ctx context.Context, q crow.Querier, project crow.ID) (slug string, err error) {
	if err := f.s.mayWrite(ctx, q, project, writeFiles); err != nil || project == 0 {
		return "", err
	}
	return crow.One[string](ctx, q, "SELECT slug FROM projects WHERE id = ?", project)
}

// Home returns the project of the research_source or research_note that a file
// refers to, and zero for any other type. The error is [crow.NotFound] if there
// is no such item, and [crow.Denied] if the caller may not read it.
func (f Files) Home(ctx context.Context, q crow.Querier, referenceType string, id crow.ID) (crow.ID, error) {
	kind, ok := map[string]string{"research_source": sourceKind, "research_note": noteKind}[referenceType]
	if !ok {
		return 0, nil
	}
	project, err := f.s.projectOf(ctx, q, kind, id)
	if crow.KindOf(err) == crow.NotFound {
		return 0, crow.Errorf(crow.NotFound, "reference_id: there is no %s #%d", kind, id)
	} else if err != nil {
		return 0, err
	}
	return project, mayRead(ctx, q, project, shelfOf(kind).read)
}

// Readable returns the filter for the files, with their project in column, that
// [Files.MayRead] allows. It leaves out those of archived projects.
func (f Files) Readable(ctx context.Context, column string) crow.Filter {
	return visible(ctx, "(SELECT live.id FROM projects live WHERE live.id = "+column+")", readFiles)
}

// Searchable is [Files.Readable], less the files of deleted projects.
func (f Files) Searchable(ctx context.Context, column string) crow.Filter {
	return visible(ctx, column, readFiles).And("(" + column + " IS NULL OR " + column + " IN (SELECT live.id FROM projects live))")
}

// Names returns the names of those of the projects that exist and whose files the caller may read.
func (f Files) Names(ctx context.Context, ids ...crow.ID) (map[crow.ID]string, error) {
	filter := permitted(ctx, "projects.id", readFiles).And("id IN (SELECT value FROM json_each(?))", crow.JSONList(ids))
	found, err := crow.All[project](ctx, f.s.DB, "SELECT id, name FROM projects WHERE "+filter.SQL(), filter.Args()...)
	names := map[crow.ID]string{}
	for _, p := range found {
		names[p.ID] = p.Name
	}
	return names, err
}

// Audit enters a write, such as "file.upload", in a project's log. The file is zero if it is still to come.
func (f Files) Audit(ctx context.Context, tx crow.Tx, action string, project, file crow.ID) error {
	return f.s.audit(ctx, tx, action, crow.FactIf(file != 0, target(fileKind, file)), "", project)
}

// AuditRead enters the reading of a file, without making the call wait.
func (f Files) AuditRead(ctx context.Context, project, file crow.ID) {
	f.s.auditLater(ctx, "file.read", target(fileKind, file), project)
}
