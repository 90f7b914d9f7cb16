package projects

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

type createProjectInput struct {
	Name        string    `json:"name" max:"500"`
	Description string    `json:"description,omitempty" max:"50000"`
	Type        string    `json:"type" max:"100" default:"research"`
	Tags        crow.Tags `json:"tags,omitempty" max:"500"`
}

func (s server) createProject(ctx context.Context, in createProjectInput) (crow.Result, error) {
	var p project
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		p, err = s.insertProject(ctx, tx, in)
		return err
	})
	hint := crow.FactIf(p.Type == dataConnector, " Any backend serves it: give this project_id to query_backend with save_as, or to register_backend for a new one.")
	result := crow.Textf("Project created (id: %d, slug: %s).%s", p.ID, p.Slug, hint).WithData(p)
	result.Act.Added = crow.Ref{Kind: projectKind, ID: p.ID}
	return result, err
}

func (s server) insertProject(ctx context.Context, tx crow.Tx, in createProjectInput) (p project, err error) {
	if !isLocalUser(ctx) {
		return p, crow.Errorf(crow.Denied, "only the local user creates projects, with a token that is not limited to some")
	}
	p = project{
		UUID: crow.NewUUID(), Name: strings.TrimSpace(in.Name), Type: cmp.Or(strings.TrimSpace(in.Type), "research"), Status: "active",
		Tags: in.Tags, Description: in.Description, CreatedAt: s.Stamp(), UpdatedAt: s.Stamp(),
	}
	p.ID, err = tx.Insert(ctx, `INSERT INTO projects (uuid, name, slug, type, status, tags, description, created_at, updated_at)
		VALUES (?, ?, '', ?, ?, ?, ?, ?, ?)`, p.UUID, p.Name, p.Type, p.Status, p.Tags, p.Description, p.CreatedAt, p.UpdatedAt)
	if err != nil {
		return p, err
	}
	p.Slug = slug(p.Name, p.ID)
	if _, err := tx.Exec(ctx, "UPDATE projects SET slug = ? WHERE id = ?", p.Slug, p.ID); err != nil {
		return p, err
	}
	if _, err := s.saveMember(ctx, tx, p.ID, member{Role: ownerRole, Overrides: grant{}}); err != nil {
		return p, err
	}
	if err := s.audit(ctx, tx, "project.create", target(projectKind, p.ID), "", p.ID); err != nil {
		return p, err
	}
	return p, s.makeWorkspace(p)
}

type updateProjectInput struct {
	ID crow.ID `json:"id"`
	projectChanges
}

// In projectChanges, the fields that can be cleared are pointers. So is the
// name, to tell an empty one from none.
type projectChanges struct {
	Name        *string    `json:"name,omitempty" max:"500"`
	Description *string    `json:"description,omitempty" max:"50000"`
	Status      string     `json:"status,omitempty" enum:"active,paused,completed,archived"`
	Type        string     `json:"type,omitempty" max:"100"`
	Tags        *crow.Tags `json:"tags,omitempty" max:"500"`
}

func (s server) updateProject(ctx context.Context, in updateProjectInput) (crow.Result, error) {
	if in.projectChanges == (projectChanges{}) {
		return crow.Result{}, crow.NothingToChange("name, description, status, type, tags")
	}
	if in.Name != nil && strings.TrimSpace(*in.Name) == "" {
		return crow.Result{}, crow.Errorf(crow.Invalid, "name must not be blank")
	}
	if err := crow.NotBlank("type", in.Type); err != nil {
		return crow.Result{}, err
	}
	change, err := s.Journal.Change(ctx, fmt.Sprintf("Updated project #%d", in.ID), func(tx crow.Edit) error {
		old, err := s.open(ctx, tx, in.ID, manageMembers)
		if err != nil {
			return err
		}
		p := old
		p.Name, p.Description, p.Tags = strings.TrimSpace(*cmp.Or(in.Name, &p.Name)), *cmp.Or(in.Description, &p.Description), *cmp.Or(in.Tags, &p.Tags)
		p.Status, p.Type = cmp.Or(in.Status, p.Status), cmp.Or(strings.TrimSpace(in.Type), p.Type)
		if p == old {
			return nil
		} else if old.Status == archived && p.Status == archived {
			return frozen(p.ID)
		}
		_, err = tx.Exec(ctx, `UPDATE projects SET name = ?, description = ?, status = ?, type = ?, tags = ?, updated_at = max(?, updated_at + 1)
			WHERE id = ?`, p.Name, p.Description, p.Status, p.Type, p.Tags, s.Stamp(), p.ID)
		if err == nil {
			err = s.settle(ctx, tx)
		}
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, "project.update", target(projectKind, p.ID), crow.FactIf(p.Status != old.Status, "status "+p.Status), p.ID)
	})
	return crow.Done(in.ID, "Project #%d updated.%s", in.ID,
		crow.FactIf(in.Status == archived, " It is hidden and read-only until it is given another status.")).WithChange(change), err
}
