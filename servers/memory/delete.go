package memory

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

type deleteInput struct {
	ID        crow.ID `json:"id"`
	Permanent bool    `json:"permanent,omitempty"`
}

func (s server) previewDelete(ctx context.Context, in deleteInput) (string, error) {
	const forGood = "for good, with its history, the memories that it superseded and any removed copies. " +
		"Automatic backups keep it for up to 30 days. This cannot be undone"
	m, err := s.memoryByID(ctx, s.DB, "id", in.ID)
	about := fmt.Sprintf("memory #%d (category %.60q, importance %d)", m.ID, m.Category, m.Importance)
	if !in.Permanent {
		return fmt.Sprintf("This moves %s to the trash for 30 days: %s", about, quote(m.Content)), err
	}
	if crow.KindOf(err) == crow.NotFound {
		var last crow.Version
		last, err = s.Journal.Removed(ctx, ref(in.ID))
		about, m.Content = fmt.Sprintf("the %s memory #%d", last.Fate, in.ID), last.Text
	}
	return fmt.Sprintf("This erases %s %s: %s", about, forGood, quote(m.Content)), err
}

// quote shows the start of a text on one line, without the escapes of %q.
func quote(text string) string {
	return `"` + crow.Clip(crow.OneLine(text), 100) + `"`
}

func (s server) delete(ctx context.Context, in deleteInput) (crow.Result, error) {
	if in.Permanent {
		if err := s.mayErase(ctx, in.ID); err != nil {
			return crow.Result{}, err
		}
		return crow.Done(in.ID, "Memory #%d deleted for good.", in.ID), s.Journal.Erase(ctx, ref(in.ID))
	}
	change, err := s.Journal.Change(ctx, fmt.Sprintf("Deleted memory #%d", in.ID), func(tx crow.Edit) error {
		if _, err := s.memoryByID(ctx, tx, "id", in.ID); err != nil {
			return err
		}
		return trash(ctx, tx, in.ID)
	})
	return crow.Done(in.ID, "Memory #%d deleted. It stays in the trash for 30 days.", in.ID).WithChange(change), err
}

func trash(ctx context.Context, tx crow.Edit, id crow.ID) error {
	_, err := tx.Exec(ctx, "DELETE FROM memories WHERE id = ?", id)
	return err
}
