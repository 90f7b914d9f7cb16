package projects

import (
	"context"
	"strings"

	"github.com/crow-mcp/crow"
)

// A tab is one page of a project. To add one, give it a line in [server.tabs]
// and the template pages/tab_NAME.html, which starts with {{template "project" .}}.
type tab struct {
	Name, Title string
	// unfiled offers the tab for what belongs to no project too.
	unfiled bool
	// read, if set, gives the template's Data.
	read func(v crow.Visit, p project) (any, error)
}

func (s server) tabs() []tab {
	return []tab{
		{"sources", "Sources", true, s.sourcesTab},
		{"notes", "Notes", true, s.notesTab},
		{"bibliography", "Bibliography", false, s.bibliographyTab},
		{"import", "Import", true, nil},
		{"backends", "Data Backends", false, func(v crow.Visit, p project) (any, error) { return s.backendsTab(v, p) }},
		{"members", "Members", false, toolTab("list_members")},
		{"audit", "Audit log", false, toolTab("audit_log")},
		{"settings", "Settings", false, nil},
	}
}

// toolTab reads a tab from a tool that takes the project and the page's query.
func toolTab(tool string) func(crow.Visit, project) (any, error) {
	return func(v crow.Visit, p project) (any, error) {
		result, err := v.Call(tool, v.Args(tool), crow.Args{"project_id": p.ID})
		return result.Data, err
	}
}

// A home is the project around a page. For what belongs to none, it has only a name.
type home struct {
	project
	Path string `json:"-"`
	// Writable is false for an archived project.
	Writable bool `json:"-"`
}

func (s server) homeOf(ctx context.Context, id crow.ID) (home, error) {
	p, err := s.open(ctx, s.DB, id, membership)
	if id == 0 {
		p.Name = "No project"
	}
	return home{p, homePath(id), p.Status != archived}, err
}

// visitedHome returns the project that the wildcard {project} names.
func (s server) visitedHome(v crow.Visit) (home, error) {
	id := v.ID("project")
	if id == 0 && v.Get("project") != unfiled {
		return home{}, crow.Errorf(crow.NotFound, "There is no such project.")
	}
	return s.homeOf(v.Context(), id)
}

func (s server) tabViews() []crow.View {
	return []crow.View{
		{Pattern: "GET /{project}", Serve: func(v crow.Visit) error {
			h, err := s.visitedHome(v)
			if err != nil {
				return err
			}
			return v.Redirect(h.Path+"/"+s.tabs()[0].Name, crow.Result{})
		}},
		{Pattern: "GET /{project}/{tab}", Serve: s.tabPage},
	}
}

func (s server) tabsOf(h home) []tab {
	return those(s.tabs(), func(t tab) bool { return t.unfiled || h.ID != 0 })
}

func (s server) tabPage(v crow.Visit) error {
	h, err := s.visitedHome(v)
	if err != nil {
		return err
	}
	for _, t := range s.tabsOf(h) {
		if t.Name != v.Get("tab") {
			continue
		}
		var data any
		if t.read != nil {
			if data, err = t.read(v, h.project); err != nil {
				return err
			}
		}
		return s.renderTab(v, h, t.Name, data)
	}
	return crow.Errorf(crow.NotFound, "There is no such page.")
}

func (s server) renderTab(v crow.Visit, h home, name string, data any) error {
	page := struct {
		Home    home
		Tabs    []tab
		Current string
		Data    any
	}{h, s.tabsOf(h), name, data}
	title := h.Name
	for _, t := range page.Tabs {
		title = crow.FactIf(t.Name == name, t.Title+" · ") + title
	}
	return v.Render(title, "tab_"+name+".html", page)
}

// unfiledItems lists or searches the rows of a table that belong to no
// project, which the tools give only among all others.
func (s server) unfiledItems(v crow.Visit, table string) (crow.Hits, error) {
	filter := crow.Filter{}.And("project_id IS NULL")
	if query := strings.TrimSpace(v.Get("query")); query != "" {
		return s.Search.Find(v.Context(), crow.Query{Table: table, Text: query, Filter: filter, Limit: crow.PageSize, Offset: v.Offset()})
	}
	page, err := crow.ReadPage[crow.ID](v.Context(), s.DB, crow.Listing{
		Table: table, Columns: "id", Order: "created_at DESC, id DESC", Filter: filter, Limit: crow.PageSize, Offset: v.Offset(),
	})
	return crow.Hits{IDs: page.Items, Total: page.Total}, err
}
