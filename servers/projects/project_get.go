package projects

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// recentWrites is the number of audit entries in a project's overview.
const recentWrites = 10

// An overview is a project with all that the caller may know of it.
type overview struct {
	project
	*workspace
	// Files counts those in storage.
	Files          int             `json:"files"`
	WorkspaceFiles int             `json:"workspace_files"`
	Members        []member        `json:"members"`
	Backends       []listedBackend `json:"backends"`
	Audit          []auditEntry    `json:"audit"`
}

func (s server) getProject(ctx context.Context, in inProject) (crow.Result, error) {
	o := overview{Audit: []auditEntry{}}
	err := s.DB.Read(ctx, func(q crow.Querier) error {
		p, err := s.open(ctx, q, in.ProjectID, membership)
		if err != nil {
			return err
		}
		counted := []project{p}
		if err := withCounts(ctx, q, counted); err != nil {
			return err
		}
		o.project = counted[0]
		if mayRead(ctx, q, p.ID, readFiles) == nil {
			o.workspace = new(s.workspaceOf(p))
			if o.Files, err = s.storedFiles(ctx, q, p.ID); err != nil {
				return err
			}
		}
		if o.Members, err = s.namedMembers(ctx, q, p.ID, true); err != nil || mayRead(ctx, q, p.ID, manageMembers) != nil {
			return err
		}
		o.Audit, err = crow.All[auditEntry](ctx, q,
			"SELECT "+auditColumns+" FROM project_audit_log WHERE project_id = ? AND is_write ORDER BY "+auditOrder+" LIMIT ?", p.ID, recentWrites)
		if err != nil {
			return err
		}
		return s.nameEntries(ctx, q, o.Audit)
	})
	if err == nil {
		o.Backends, err = s.backendsWhere(ctx, crow.Filter{}.And("project_id = ?", o.ID))
	}
	if err != nil {
		return crow.Result{}, err
	}
	s.auditLater(ctx, "project.read", target(projectKind, o.ID), o.ID)

	heading := fmt.Sprintf("Project #%d\nslug: %s\nuuid: %s", o.ID, o.Slug, o.UUID)
	if o.workspace != nil {
		o.WorkspaceFiles = o.countFiles()
		heading += fmt.Sprintf("\n%s\nstored files: %d\nworkspace files: %d", o.describe(), o.Files, o.WorkspaceFiles)
	}
	own := o.item()
	own.Kind, own.Body, own.Notes = projectKind, strings.TrimSpace(o.Name+"\n"+o.Description), nil
	items := []crow.Item{own}
	for _, m := range o.Members {
		items = append(items, ofKind("member", m.item(s.Env)))
	}
	for _, b := range o.Backends {
		items = append(items, ofKind(backendKind, b.item(s.Env)))
	}
	for _, e := range o.Audit {
		items = append(items, ofKind("audit", e.item(s.Env)))
	}
	return crow.Result{Text: heading, Items: items, Whole: true, Data: o}, nil
}

func (s server) storedFiles(ctx context.Context, q crow.Querier, project crow.ID) (int, error) {
	if !s.hasTable(filesTable) {
		return 0, nil
	}
	return crow.One[int](ctx, q, "SELECT count(*) FROM "+filesTable+" WHERE project_id = ?", project)
}

func ofKind(kind string, item crow.Item) crow.Item {
	item.Kind = kind
	return item
}
