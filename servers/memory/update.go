package memory

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

type updateInput struct {
	ID crow.ID `json:"id"`
	memoryChanges
}

// In memoryChanges, the fields that can be cleared are pointers.
type memoryChanges struct {
	Content    string     `json:"content,omitempty" max:"50000"`
	Category   string     `json:"category,omitempty" max:"500"`
	Tags       *crow.Tags `json:"tags,omitempty" max:"500"`
	Importance int        `json:"importance,omitempty" min:"1" max:"10"`
	Context    *string    `json:"context,omitempty" max:"50000"`
	Supersedes crow.ID    `json:"supersedes,omitempty"`
}

func (s server) update(ctx context.Context, in updateInput) (crow.Result, error) {
	if in.memoryChanges == (memoryChanges{}) {
		return crow.Result{}, crow.NothingToChange("content, category, tags, importance, context, supersedes")
	}
	if err := cmp.Or(crow.NotBlank("content", in.Content), crow.NotBlank("category", in.Category)); err != nil {
		return crow.Result{}, err
	}
	if in.Supersedes == in.ID {
		return crow.Result{}, crow.Errorf(crow.Invalid, "supersedes: a memory cannot supersede itself; id is the current memory, supersedes the outdated one")
	}
	summary := fmt.Sprintf("Updated memory #%d", in.ID) + crow.FactIf(in.Supersedes != 0, fmt.Sprintf(" in place of #%d", in.Supersedes))
	change, err := s.Journal.Change(ctx, summary, func(tx crow.Edit) error {
		old, err := s.memoryByID(ctx, tx, "id", in.ID)
		if err != nil {
			return err
		}
		m := old
		if in.Supersedes != 0 {
			outdated, err := s.supersede(ctx, tx, in.Supersedes, in.ID)
			if err != nil {
				return err
			}
			m = m.inheriting(outdated)
		}
		if m = in.appliedTo(m); m == old && in.Supersedes == 0 {
			return nil
		}
		return s.save(ctx, tx, m)
	})
	return crow.Done(in.ID, "Memory #%d updated.%s", in.ID, supersededNote(in.Supersedes)).WithChange(change), err
}

func (c memoryChanges) appliedTo(m memory) memory {
	m.Content, m.Category, m.Importance = cmp.Or(c.Content, m.Content), cmp.Or(c.Category, m.Category), cmp.Or(c.Importance, m.Importance)
	m.Tags, m.Context = *cmp.Or(c.Tags, &m.Tags), *cmp.Or(c.Context, &m.Context)
	return m
}

// save writes the fields of a memory that can change.
func (s server) save(ctx context.Context, tx crow.Tx, m memory) error {
	_, err := tx.Exec(ctx, `
		UPDATE memories SET content = ?, digest = ?, category = ?, importance = ?, context = nullif(?, ''),
			tags = nullif(?, ''), tag_keys = ?, updated_at = max(?, updated_at + 1)
		WHERE id = ?`,
		m.Content, digest(m.Content), m.Category, m.Importance, m.Context, m.Tags, tagKeys(m.Tags), s.Stamp(), m.ID)
	return err
}

// supersede moves an outdated memory into the history of the current one, and returns it.
func (s server) supersede(ctx context.Context, tx crow.Edit, outdated, current crow.ID) (memory, error) {
	m, err := s.memoryByID(ctx, tx, "supersedes", outdated)
	if err != nil {
		return m, err
	}
	return m, tx.Supersede(ctx, ref(outdated), current)
}

// inheriting returns the memory with the standing of one that it supersedes,
// wherever it has only the default. So a corrected fact stays in crow.md.
// A project's memory takes nothing from outside it, since its members would see that.
func (m memory) inheriting(outdated memory) memory {
	if m.ProjectID != 0 && m.ProjectID != outdated.ProjectID {
		return m
	}
	m.Tags = cmp.Or(m.Tags, outdated.Tags)
	if m.Category == defaultCategory {
		m.Category = outdated.Category
	}
	if m.Importance == defaultImportance {
		m.Importance = max(m.Importance, outdated.Importance)
	}
	return m
}

func supersededNote(id crow.ID) string {
	return crow.FactIf(id != 0, fmt.Sprintf(" #%d is superseded, and stays only in history.", id))
}
