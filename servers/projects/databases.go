package projects

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

// Databases gives another server the backends that take SQL. Its methods keep
// to the caller's projects and capabilities, to archiving and to approval, and
// make the audit log's entries. The projects server must be running too.
type Databases struct{ s server }

// DatabasesOf returns the databases of a Crow. It does no I/O.
func DatabasesOf(env *crow.Env) Databases { return Databases{server{Env: env}} }

// A Database is a backend that takes SQL.
type Database struct {
	// ID is the backend's id. A parameter named backend_id takes its name too.
	ID        crow.ID           `json:"id"`
	Name      string            `json:"name"`
	ProjectID crow.ID           `json:"project_id"`
	Project   string            `json:"project"`
	Engine    dataset.Engine    `json:"backend_type"`
	Status    crow.OutsideState `json:"status,omitempty"` // set by [Databases.List] alone
	// Path is that of a SQLite file.
	Path string `json:"path,omitempty"`
	// Writable is set for what [Databases.Register] recorded.
	Writable  bool      `json:"writable"`
	UpdatedAt crow.Time `json:"updated_at"`
	// Source is set by [Databases.Open] and [Databases.OpenToWrite] alone.
	Source dataset.Source `json:"-"`
}

func (b backend) database() Database {
	return Database{
		ID: b.ID, Name: b.Name, ProjectID: b.ProjectID, Project: b.Project, Engine: dataset.Engine(b.Type),
		Path: crow.FactIf(b.Type == fileBackend, b.Connection), Writable: b.Writable, UpdatedAt: b.UpdatedAt,
	}
}

// List returns the databases that the caller has the capability to query, last
// updated first: those of a project, or for zero of all that are not archived.
func (d Databases) List(ctx context.Context, project crow.ID) ([]Database, error) {
	filter, err := d.s.scope(ctx, project, membership)
	if err != nil {
		return nil, err
	}
	all, err := d.s.backendsWhere(ctx, filter.And("backend_type != ?", mcpBackend))
	return crow.Map(those(all, func(l listedBackend) bool { return l.Queryable }), func(l listedBackend) Database {
		db := l.database()
		db.Status = l.Status
		return db
	}), err
}

// Open returns a database to read. The error is [crow.Invalid] for an MCP server,
// and [crow.Denied] without the capability or the owner's approval. A read-only
// caller may open only SQLite files, so that they contact nothing outside Crow.
func (d Databases) Open(ctx context.Context, id crow.ID) (Database, error) {
	b, err := d.s.queryable(ctx, id)
	if err != nil {
		return Database{}, err
	}
	db := b.database()
	db.Source, err = d.s.sourceOf(ctx, b)
	return db, err
}

// OpenToWrite is [Databases.Open] for one that is Writable. It also needs write_files.
func (d Databases) OpenToWrite(ctx context.Context, id crow.ID) (Database, error) {
	db, err := d.Open(ctx, id)
	if err != nil {
		return Database{}, err
	} else if !db.Writable {
		return Database{}, crow.Errorf(crow.Denied, "backend #%d is read-only: Crow writes only to databases that data_create_database made", id)
	}
	return db, d.s.DB.Write(ctx, func(tx crow.Tx) error {
		if err := d.s.mayWrite(ctx, tx, db.ProjectID, writeFiles); err != nil {
			return err
		}
		return d.s.audit(ctx, tx, "backend.write", target(backendKind, id), "", db.ProjectID)
	})
}

// Report notes for a database's status how a query went: err is nil, or the query's.
func (d Databases) Report(db Database, err error) {
	d.s.report(backend{ID: db.ID, Type: string(db.Engine)}, err)
}

// Folder returns the folder for a project's new databases, which may not exist
// yet. It fails unless the caller may create one there, which needs write_files.
func (d Databases) Folder(ctx context.Context, project crow.ID) (string, error) {
	if project == 0 {
		return "", crow.Errorf(crow.Invalid, "project_id is required: a database belongs to a project")
	}
	return d.s.databasesDir(project), d.s.mayWrite(ctx, d.s.DB, project, writeFiles)
}

// File returns the source for a SQLite file that is not registered yet.
func (d Databases) File(ctx context.Context, path string) (dataset.Source, error) {
	own, err := d.s.ownDatabases(ctx)
	return dataset.File(d.s.DataDir, own, path), err
}

// Register records, as Writable, a file that was just created in a project's
// [Databases.Folder].
func (d Databases) Register(ctx context.Context, project crow.ID, name, path string) (db Database, err error) {
	if path, err = d.s.reachablePath(ctx, project, path); err != nil {
		return db, err
	}
	b, _, err := d.s.addBackend(ctx, backend{ProjectID: project, Name: name, Type: fileBackend, Connection: path, Writable: true}, writeFiles)
	return b.database(), err
}

// Allow is the check for what another server keeps beside a project's databases,
// such as saved queries. To read needs query_backend; to write also needs
// write_notes, and a project that is open.
func (d Databases) Allow(ctx context.Context, project crow.ID, write bool) error {
	if err := mayRead(ctx, d.s.DB, project, queryBackend); err != nil || !write {
		return err
	}
	return d.s.mayWrite(ctx, d.s.DB, project, writeNotes)
}

// AllowPast is [Databases.Allow] for [crow.Undoable.Allow], where the project may be in the trash.
func (d Databases) AllowPast(ctx context.Context, project crow.ID, write bool) error {
	err := d.Allow(ctx, project, write)
	if write && crow.KindOf(err) == crow.NotFound {
		return cmp.Or(d.Allow(ctx, project, false), mayRead(ctx, d.s.DB, project, writeNotes))
	}
	return err
}

// Visible returns the filter for the rows, with their project in column, that
// [Databases.Allow] lets the caller read. It leaves out archived projects.
func (d Databases) Visible(ctx context.Context, column string) crow.Filter {
	return visible(ctx, column, queryBackend)
}
