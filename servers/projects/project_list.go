package projects

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

type listProjectsInput struct {
	Status string `json:"status,omitempty" enum:"active,paused,completed,archived"`
	Type   string `json:"type,omitempty" max:"100"`
	Limit  int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (s server) listProjects(ctx context.Context, in listProjectsInput) (crow.Result, error) {
	p, err := s.projectPage(ctx, in)
	return p.Result(crow.Count(p.Total, "project", "projects")+".", project.item), err
}

// projectPage lists the caller's projects, with archived ones and learner
// profiles only if they are asked for. A negative limit is none.
func (s server) projectPage(ctx context.Context, in listProjectsInput) (crow.Page[project], error) {
	filter := visible(ctx, "id", membership)
	if in.Status == archived {
		filter = permitted(ctx, "id", membership)
	}
	if in.Type == "" {
		filter = filter.And("type != ?", learnerProfile)
	}
	p, err := crow.ReadPage[project](ctx, s.DB, crow.Listing{
		Table: projectsTable, Columns: projectColumns, Order: projectOrder, Limit: in.Limit, Offset: in.Offset,
		Filter: filter.AndIf("status = ?", in.Status).AndIf("type = ?", in.Type),
	})
	if err != nil {
		return p, err
	}
	return p, withCounts(ctx, s.DB, p.Items)
}

func (s server) projectsResource(ctx context.Context) (string, error) {
	type entry struct {
		ID          crow.ID `json:"id"`
		Name        string  `json:"name"`
		Type        string  `json:"type"`
		Status      string  `json:"status"`
		Description string  `json:"description"`
	}
	page, err := s.projectPage(ctx, listProjectsInput{Limit: -1})
	if err != nil {
		return "", err
	}
	list, err := crow.JSON(crow.Map(page.Items, func(p project) entry { return entry{p.ID, p.Name, p.Type, p.Status, p.Description} }))
	return list.Text, err
}

// briefedProjects is the most projects that crow.md names.
const briefedProjects = 5

func (s server) briefing(ctx context.Context) (crow.Result, error) {
	page, err := s.projectPage(ctx, listProjectsInput{Status: "active", Limit: briefedProjects})
	return page.Result("Active projects", func(p project) crow.Item {
		p.Name, p.Description, p.Tags, p.Status = crow.Clip(p.Name, 100), "", crow.Tags(arrival.MarkIn(p.Tags)), ""
		return p.item()
	}), err
}
