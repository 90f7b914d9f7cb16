package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/projects"
)

const (
	defaultRows  = 100
	previewWidth = 50
)

// query is the one way by which this server reads rows.
func (s server) query(ctx context.Context, backend crow.ID, sql string, limits dataset.Limits) (projects.Database, dataset.Result, error) {
	db, err := s.databases.Open(ctx, backend)
	if err != nil {
		return db, dataset.Result{}, err
	}
	rows, err := dataset.Query(ctx, db.Source, sql, limits)
	s.databases.Report(db, err)
	return db, rows, err
}

// answer runs a query for a model, with cells cut to width unless that is zero.
func (s server) answer(ctx context.Context, backend crow.ID, sql string, limit, width int) (crow.Result, error) {
	db, rows, err := s.query(ctx, backend, sql, dataset.Limits{Rows: limit})
	if err != nil {
		return crow.Result{}, err
	}
	return crow.Result{
		Text: summary(rows) + "\n" + rows.Text(width), Data: rows,
		Origin: &crow.Origin{Server: db.Name, Backend: db.ID, Query: sql},
	}, nil
}

func summary(r dataset.Result) string {
	return fmt.Sprintf("%s (%d ms).", crow.Count(len(r.Rows), "row", "rows"), r.Took.Milliseconds()) +
		crow.FactIf(r.Cut == dataset.CutRows, " There are more, beyond the limit on rows.") +
		crow.FactIf(r.Cut == dataset.CutBytes, " There are more, beyond the limit on size.")
}

type queryInput struct {
	inDatabase
	SQL   string `json:"sql" max:"10000" also:"query"`
	Limit int    `json:"limit" min:"1" max:"5000" default:"100"`
}

func (s server) runQuery(ctx context.Context, in queryInput) (crow.Result, error) {
	return s.answer(ctx, in.BackendID, in.SQL, in.Limit, 0)
}

type previewInput struct {
	inDatabase
	Table string `json:"table" max:"200" also:"table_name"`
	Limit int    `json:"limit" min:"1" max:"100" default:"10"`
}

func (s server) preview(ctx context.Context, in previewInput) (crow.Result, error) {
	sql, err := s.selectAll(ctx, in.BackendID, in.Table)
	if err != nil {
		return crow.Result{}, err
	}
	return s.answer(ctx, in.BackendID, fmt.Sprint(sql, " LIMIT ", in.Limit+1), in.Limit, previewWidth)
}

// selectAll returns the query for a table, named as the schema shows it.
func (s server) selectAll(ctx context.Context, backend crow.ID, table string) (string, error) {
	db, err := s.databases.Open(ctx, backend)
	if err != nil {
		return "", err
	}
	from := db.Engine.Quote(table)
	if db.Engine == dataset.PostgreSQL && strings.Contains(table, ".") { // the dot may follow a schema, or be part of a name
		var tables []dataset.Table
		tables, err = dataset.Schema(ctx, db.Source)
		if i := slices.IndexFunc(tables, func(t dataset.Table) bool { return t.Schema+"."+t.Name == table }); i >= 0 {
			from = db.Engine.Quote(tables[i].Schema) + "." + db.Engine.Quote(tables[i].Name)
		}
	}
	return "SELECT * FROM " + from, err
}
