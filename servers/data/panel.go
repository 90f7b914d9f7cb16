package data

import (
	"context"
	"html/template"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/projects"
)

const (
	panelPath   = "/dashboard/data"
	savedPath   = panelPath + "/saved/"
	studiesPath = panelPath + "/studies/"
)

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "data", Title: "Data",
		Icon:  "M4 4v16h16M9 16v-5M13 16V7M17 16v-7",
		Links: map[string]string{savedKind: savedPath + "{id}", studyKind: studiesPath + "{id}"},
		Funcs: map[string]any{"numeric": func(v dataset.Value) bool { return v.Kind == dataset.Number }},
		Views: []crow.View{
			crow.Show("GET /", "Data", "databases.html", "data_list_databases"),
			crow.Show("GET /saved", "Saved queries", "saved.html", "data_list_saved"),
			{Pattern: "GET /db/{id}", Serve: s.schemaPage},
			{Pattern: "GET /db/{id}/sql", Serve: s.sqlPage},
			{Pattern: "POST /db/{id}/sql", Serve: s.submitSQL},
			{Pattern: "GET /saved/{id}", Serve: s.savedPage},
			{Pattern: "GET /studies/{id}", Serve: s.studyPage},
		},
	}
}

// listed returns a database for a page's head, even one that waits for approval.
func (s server) listed(ctx context.Context, id crow.ID) (projects.Database, error) {
	all, err := s.databases.List(ctx, 0)
	if err != nil {
		return projects.Database{}, err
	}
	if i := slices.IndexFunc(all, func(db projects.Database) bool { return db.ID == id }); i >= 0 {
		return all[i], nil
	}
	return s.databases.Open(ctx, id) // in an archived project, or else it says what is wrong
}

// problem turns an error that is meant for people into a message for the page.
func problem(err error) (string, error) {
	if err == nil || crow.KindOf(err) == crow.Internal {
		return "", err
	}
	return err.Error(), nil
}

func (s server) schemaPage(v crow.Visit) (err error) {
	var page struct {
		Database projects.Database
		Tables   []dataset.Table
		Problem  string
	}
	if page.Database, err = s.listed(v.Context(), v.ID("id")); err != nil {
		return err
	}
	page.Tables, err = crow.Fetch[[]dataset.Table](v, "data_schema", crow.Args{"backend_id": page.Database.ID})
	if page.Problem, err = problem(err); err != nil {
		return err
	}
	return v.Render(page.Database.Name, "schema.html", page)
}

func (s server) studyPage(v crow.Visit) error {
	st, err := s.findStudy(v.Context(), v.ID("id"))
	if err != nil {
		return err
	}
	figures, err := s.figuresOf(v.Context(), st.ID)
	if err != nil {
		return err
	}
	drawings := make([]template.HTML, len(st.Sections))
	for i := range drawings {
		drawings[i] = template.HTML(figures[i+1].SVG) // package chart has escaped its text
	}
	post, err := s.postOf(v.Context(), st)
	if err != nil {
		return err
	}
	return v.Render(st.Title, "study.html", struct {
		Study    study
		Drawings []template.HTML
		Post     crow.ID
	}{st, drawings, post.ID})
}
