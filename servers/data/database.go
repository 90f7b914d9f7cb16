package data

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/projects"
)

// maxStem is the most bytes of a file's name before ".db", which leaves room for "-journal".
const maxStem = 200

type listInput struct {
	ProjectID crow.ID `json:"project_id,omitempty"`
	crow.Paging
}

func (s server) listDatabases(ctx context.Context, in listInput) (crow.Result, error) {
	all, err := s.databases.List(ctx, in.ProjectID)
	heading := crow.Count(len(all), "database", "databases") + "." +
		crow.FactIf(len(all) == 0, " data_create_database makes one, and register_backend adds one that exists.")
	return crow.PageOf(all, in.Offset).Result(heading, func(db projects.Database) crow.Item {
		return crow.Item{
			ID: db.ID, Body: db.Name,
			Facts: []string{string(db.Engine), string(db.Status), crow.FactIf(db.Writable, "writable"), crow.Fact("project_id", db.ProjectID)},
			Notes: []string{crow.Fact("project", db.Project), crow.Fact("path", db.Path)},
		}
	}), err
}

type createInput struct {
	ProjectID crow.ID `json:"project_id"`
	Name      string  `json:"name" max:"200"`
}

func (s server) createDatabase(ctx context.Context, in createInput) (crow.Result, error) {
	folder, err := s.databases.Folder(ctx, in.ProjectID)
	if err != nil {
		return crow.Result{}, err
	}
	name := strings.TrimSpace(in.Name)
	path := filepath.Join(folder, fileStem(name)+".db")
	source, err := s.databases.File(ctx, path)
	if err == nil {
		err = dataset.Create(ctx, source)
	}
	if err != nil {
		return crow.Result{}, err
	}
	db, err := s.databases.Register(ctx, in.ProjectID, name, path)
	if err != nil {
		_ = os.Remove(path) // it is empty, and would block a second try
		return crow.Result{}, err
	}
	return crow.Textf("Created database %q (id: %d).\nBackend ID: %[2]d\nPath: %s", db.Name, db.ID, db.Path).WithData(db), nil
}

// fileStem keeps the letters of any script, so that names in one do not all become the same file.
func fileStem(name string) string {
	stem := strings.Map(func(r rune) rune {
		if r == '-' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return r
		}
		return '_'
	}, name)
	return strings.ToValidUTF8(stem[:min(len(stem), maxStem)], "")
}

type inDatabase struct {
	BackendID crow.ID `json:"backend_id"`
}

type writeInput struct {
	inDatabase
	SQL string `json:"sql" max:"50000" also:"query"`
}

func (s server) write(ctx context.Context, in writeInput) (crow.Result, error) {
	db, err := s.databases.OpenToWrite(ctx, in.BackendID)
	if err != nil {
		return crow.Result{}, err
	}
	change, err := dataset.Write(ctx, db.Source, in.SQL)
	return crow.Textf("%s affected (%d ms).", crow.Count(int(change.Rows), "row", "rows"), change.Took.Milliseconds()).WithData(change), err
}

type schemaInput struct {
	inDatabase
	crow.Paging
}

func (s server) schema(ctx context.Context, in schemaInput) (crow.Result, error) {
	db, err := s.databases.Open(ctx, in.BackendID)
	if err != nil {
		return crow.Result{}, err
	}
	tables, err := dataset.Schema(ctx, db.Source)
	s.databases.Report(db, err)
	heading := fmt.Sprintf("%s in %s database #%d.", crow.Count(len(tables), "table", "tables"), db.Engine, db.ID)
	lines := append([]string{heading}, crow.Map(tables, dataset.Table.String)...)
	return crow.Result{Text: strings.Join(lines, "\n"), Offset: in.Offset, Data: tables}, err
}
