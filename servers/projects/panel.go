package projects

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/crow-mcp/crow"
)

const panelPath = "/dashboard/projects"

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "projects", Title: "Projects",
		Icon: "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
		Links: map[string]string{
			projectKind: panelPath + "/{id}", sourceKind: panelPath + "/sources/{id}", noteKind: panelPath + "/notes/{id}",
			backendKind: panelPath + "/backends/{id}",
		},
		Funcs: map[string]any{
			"home": homePath, "italics": italics, "is_web": isWeb, "styles": styleChoices,
			"address": addressOf, "backend_type": typeLabel, "database_servers": databaseServers,
			"overrides": func(g grant) string { return crow.FactIf(len(g) > 0, g.json()) },
		},
		Views: slices.Concat(
			[]crow.View{{Pattern: "GET /", Serve: s.projectsPage}, {Pattern: "GET /trash", Serve: s.trashPage}},
			s.tabViews(), s.sourceViews(), s.noteViews(), s.bibliographyViews(), s.importViews(), s.backendViews()),
	}
}

// unfiled stands in an address for the project of what belongs to none.
const unfiled = "unfiled"

// homePath returns the address of a project, or for zero of what belongs to none.
func homePath(project crow.ID) string {
	if project == 0 {
		return panelPath + "/" + unfiled
	}
	return fmt.Sprint(panelPath, "/", project)
}

// isWeb reports whether a stored address is safe to make a link of.
func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

func (s server) projectsPage(v crow.Visit) error {
	found, err := crow.Fetch[crow.Page[project]](v, "list_projects", v.Args("list_projects"), crow.Args{"limit": crow.PageSize})
	if err != nil {
		return err
	}
	return v.Render("Projects", "list.html", found)
}

func (s server) trashPage(v crow.Visit) error {
	kind := v.Get("kind")
	if kind != sourceKind && kind != noteKind {
		kind = projectKind
	}
	found, err := s.Journal.Trash(v.Context(), kind, v.Offset())
	if err != nil {
		return err
	}
	return v.Render("Trash", "trash.html", struct {
		Kind  string
		Found crow.Page[crow.Version]
	}{kind, found})
}

// An option is one of the choices of a form's field.
type option struct{ Value, Label string }

// renderItem shows a source or note as Item, with its Home. For editing, it adds the Projects that it can move to.
func (s server) renderItem(v crow.Visit, editing bool, kind, title string, project crow.ID, item any) (err error) {
	page := struct {
		Item     any
		Home     home
		Projects []option
	}{Item: item}
	if page.Home, err = s.homeOf(v.Context(), project); err == nil && editing {
		page.Projects, err = s.destinations(v.Context(), project)
	}
	if err != nil {
		return err
	}
	return v.Render(crow.Clip(crow.FactIf(editing, "Edit ")+title, 100), kind+crow.FactIf(editing, "_edit")+".html", page)
}

// destinations returns where an item that is now in current can be moved.
func (s server) destinations(ctx context.Context, current crow.ID) ([]option, error) {
	filter := visible(inspecting(ctx, current), "id", membership).And("(type != ? OR id = ?)", learnerProfile, current)
	found, err := crow.All[project](ctx, s.DB, "SELECT id, name FROM projects WHERE "+filter.SQL()+" ORDER BY "+projectOrder, filter.Args()...)
	return append([]option{{"0", "No project"}}, crow.Map(found, func(p project) option { return option{fmt.Sprint(p.ID), crow.Clip(p.Name, 80)} })...), err
}
