package memory

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

type addSectionInput struct {
	sectionName
	Title     string `json:"section_title" max:"500" also:"title"`
	Content   string `json:"content" max:"50000"`
	SortOrder *int   `json:"sort_order,omitempty" min:"-999" max:"999999"`
}

// addSection creates a section. An override takes the place of the global
// section unless it is given a sort_order; any other goes at 100.
func (s server) addSection(ctx context.Context, in addSectionInput) (_ crow.Result, err error) {
	if in.ProjectID, err = ownProject(ctx, in.ProjectID); err != nil {
		return crow.Result{}, err
	}
	var id crow.ID
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		_, err := sectionNamed(ctx, tx, in.sectionName)
		if err == nil {
			return crow.Errorf(crow.Conflict,
				"section_key: the section %s exists already; change it with crow_update_context_section", in.sectionName)
		}
		if crow.KindOf(err) != crow.NotFound {
			return err
		}
		id, err = tx.Insert(ctx, `
			INSERT INTO context_sections (section_key, uuid, device_id, project_id, section_title, content, updated_at, sort_order)
			VALUES (?, ?, ?, ?, ?, ?, ?, coalesce(?,
				(SELECT sort_order FROM context_sections WHERE section_key = ?1 AND device_id = '' AND project_id IS NULL), 100))`,
			in.Key, crow.NewUUID(), in.DeviceID, in.ProjectID, in.Title, in.Content, s.Stamp(), in.SortOrder)
		return err
	})
	return crow.Done(id, "Section added (id: %d): %s.", id, in.sectionName), err
}

type updateSectionInput struct {
	sectionName
	sectionChanges
}

type sectionChanges struct {
	Content   string `json:"content,omitempty" max:"50000"`
	Title     string `json:"section_title,omitempty" max:"500" also:"title"`
	Enabled   *bool  `json:"enabled,omitempty"`
	SortOrder *int   `json:"sort_order,omitempty" min:"-999" max:"999999"`
}

func (s server) updateSection(ctx context.Context, in updateSectionInput) (_ crow.Result, err error) {
	if in.ProjectID, err = ownProject(ctx, in.ProjectID); err != nil {
		return crow.Result{}, err
	}
	if in.sectionChanges == (sectionChanges{}) {
		return crow.Result{}, crow.NothingToChange("content, section_title, enabled, sort_order")
	}
	if err := cmp.Or(crow.NotBlank("content", in.Content), crow.NotBlank("section_title", in.Title)); err != nil {
		return crow.Result{}, err
	}
	var old section
	change, err := s.Journal.Change(ctx, "Updated a section of crow.md", func(tx crow.Edit) (err error) {
		if old, err = sectionNamed(ctx, tx, in.sectionName); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			UPDATE context_sections SET content = nullif(?, ''), section_title = ?, enabled = ?, sort_order = ?, updated_at = ?
			WHERE id = ?`,
			cmp.Or(in.Content, old.Content), cmp.Or(in.Title, old.Title), *cmp.Or(in.Enabled, &old.Enabled),
			*cmp.Or(in.SortOrder, &old.SortOrder), max(s.Stamp(), old.UpdatedAt+1), old.ID)
		return err
	})
	return crow.Done(old.ID, "Section %s updated.", in.sectionName).WithChange(change), err
}

func (s server) previewDeleteSection(ctx context.Context, name sectionName) (_ string, err error) {
	if name.ProjectID, err = ownProject(ctx, name.ProjectID); err != nil {
		return "", err
	}
	sec, err := deletableSection(ctx, s.DB, name)
	return fmt.Sprintf("This moves the section %s to the trash for 30 days, titled %s: %s", name, quote(sec.Title), quote(sec.Content)), err
}

func (s server) deleteSection(ctx context.Context, name sectionName) (_ crow.Result, err error) {
	if name.ProjectID, err = ownProject(ctx, name.ProjectID); err != nil {
		return crow.Result{}, err
	}
	var sec section
	change, err := s.Journal.Change(ctx, "Deleted a section of crow.md", func(tx crow.Edit) (err error) {
		if sec, err = deletableSection(ctx, tx, name); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, "DELETE FROM context_sections WHERE id = ?", sec.ID)
		return err
	})
	return crow.Done(sec.ID, "Section %s deleted.", name).WithChange(change), err
}

// revertible refuses to take a protected section a step back, as the last step would delete it.
func (s server) revertible(ctx context.Context, id crow.ID) error {
	protected, err := crow.OneOr[bool](ctx, s.DB, nil, "SELECT protected FROM context_sections WHERE id = ?", id)
	if err == nil && protected {
		return crow.Errorf(crow.Invalid, "id: section #%d is protected; give the change to undo instead, which history lists", id)
	}
	return err
}

func deletableSection(ctx context.Context, q crow.Querier, name sectionName) (section, error) {
	sec, err := sectionNamed(ctx, q, name)
	if sec.Protected {
		err = crow.Errorf(crow.Invalid,
			"section_key: %s is protected; to hide it, call crow_update_context_section with enabled false", name)
	}
	return sec, err
}
