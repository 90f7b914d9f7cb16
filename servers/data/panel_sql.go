package data

import (
	"bytes"
	"cmp"
	"context"
	"html/template"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/chart"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/projects"
)

// The most that one CSV file holds.
const csvRows, csvBytes = 100_000, 32 << 20

// A sheet is the page on which SQL is typed and its answer shown. Typed SQL
// arrives only by POST, so that no link from elsewhere can run any.
type sheet struct {
	Database projects.Database
	Saved    saved
	SQL      string
	// Config has no Type for a plain table.
	Config chart.Config

	Rows    *dataset.Result
	Summary string
	Chart   template.HTML
	Problem string
}

// Y is the field for Config.Y.
func (p sheet) Y() string { return strings.Join(p.Config.Y, ", ") }

// Types are the choices for Config.Type.
func (sheet) Types() []struct{ Value, Label string } {
	return []struct{ Value, Label string }{{chart.Bar, "Bar chart"}, {chart.Line, "Line chart"}, {chart.Scatter, "Scatter chart"}}
}

// run adds the answer to the sheet. A chart that cannot be drawn leaves the rows, to help put it right.
func (s server) run(ctx context.Context, p *sheet) error {
	limit := defaultRows
	if p.Config.Type != "" {
		limit = dataset.DefaultRows
	}
	_, rows, err := s.query(ctx, p.Database.ID, p.SQL, dataset.Limits{Rows: limit})
	if err != nil {
		return err
	}
	if p.Config.Type != "" {
		var plot chart.Plot
		if plot, err = chart.New(p.Saved.Name, p.Config, rows); err == nil {
			p.Chart = template.HTML(plot.SVG()) // which has escaped its text
		}
	}
	p.Summary = summary(rows) + crow.FactIf(len(rows.Rows) > defaultRows, " The table shows the first "+crow.Count(defaultRows, "row", "rows")+".")
	rows.Rows = rows.Rows[:min(len(rows.Rows), defaultRows)]
	p.Rows = &rows
	return err
}

// show renders the sheet, with any failure to fill it.
func (p sheet) show(v crow.Visit, failure error) (err error) {
	if p.Problem, err = problem(failure); err != nil {
		return err
	}
	return v.Render(cmp.Or(p.Saved.Name, p.Database.Name), "sql.html", p)
}

func (s server) sqlPage(v crow.Visit) error {
	db, err := s.listed(v.Context(), v.ID("id"))
	if err != nil {
		return err
	}
	p := sheet{Database: db}
	if table := v.Get("table"); table != "" {
		if p.SQL, err = s.selectAll(v.Context(), db.ID, table); err == nil {
			err = s.run(v.Context(), &p)
		}
	}
	return p.show(v, err)
}

func (s server) savedPage(v crow.Visit) error {
	item, err := s.findSaved(v.Context(), v.ID("id"))
	if err != nil {
		return err
	}
	p := sheet{Saved: item, SQL: item.SQL}
	p.Database, err = s.listed(v.Context(), item.BackendID)
	if err == nil && item.Type == chartType {
		p.Config, err = chart.Parse(item.Config)
	}
	if err == nil {
		err = s.run(v.Context(), &p)
	}
	return p.show(v, err)
}

func (s server) submitSQL(v crow.Visit) error {
	db, err := s.listed(v.Context(), v.ID("id"))
	if err != nil {
		return err
	}
	p := sheet{Database: db, SQL: v.Get("sql"), Config: chart.Config{Type: v.Get("type"), X: v.Get("x"), Group: v.Get("group")}}
	if y := v.Get("y"); y != "" {
		p.Config.Y = columnNames(y)
	}
	if _, err := chart.Parse(p.Config.String()); err != nil {
		return err
	}
	switch v.Get("do") {
	case "csv":
		return s.download(v, p)
	case "save":
		return saveSheet(v, p)
	}
	err = s.run(v.Context(), &p)
	return p.show(v, err)
}

// columnNames splits a list at its commas, except within brackets: "round(a, 2), b" names two columns.
func columnNames(list string) []string {
	var names []string
	for part := range strings.SplitSeq(list, ",") {
		if last := len(names) - 1; last >= 0 && strings.Count(names[last], "(") > strings.Count(names[last], ")") {
			names[last] += "," + part
		} else {
			names = append(names, part)
		}
	}
	return crow.Map(names, strings.TrimSpace)
}

func (s server) download(v crow.Visit, p sheet) error {
	_, rows, err := s.query(v.Context(), p.Database.ID, p.SQL, dataset.Limits{Rows: csvRows, Bytes: csvBytes})
	if err != nil {
		return err
	} else if rows.Cut != "" {
		return crow.Errorf(crow.Invalid, "sql gives more than a download holds, which is %d rows or %d MiB; narrow it with WHERE or LIMIT", csvRows, csvBytes>>20)
	}
	var file bytes.Buffer
	if err := rows.WriteCSV(&file); err != nil {
		return err
	}
	return v.Download(fileStem(p.Database.Name)+".csv", "text/csv; charset=utf-8", &file)
}

func saveSheet(v crow.Visit, p sheet) error {
	args := crow.Args{"backend_id": p.Database.ID, "name": v.Get("name"), "description": v.Get("description"), "sql": p.SQL, "item_type": queryType}
	if p.Config.Type != "" {
		args["item_type"], args["config"] = chartType, p.Config.String()
	}
	done, err := v.Call("data_save_query", args)
	if err != nil {
		return err
	}
	done.Text = "Saved."
	return v.Redirect(v.Link(savedKind, done.Act.Added.ID), done)
}
