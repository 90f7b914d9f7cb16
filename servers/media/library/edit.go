package library

import (
	"context"

	"github.com/crow-mcp/crow"
)

// A Change lists what is to change in a source. Nil leaves a thing as it is.
type Change struct {
	Name, Category *string
	Interval       *int
	Enabled        *bool
}

// Edit changes a source, and its articles' copies of its name and category.
// An unknown source is [crow.NotFound].
func (l Library) Edit(ctx context.Context, id crow.ID, c Change) error {
	now := l.env.Stamp()
	return l.env.DB.Write(ctx, func(tx crow.Tx) error {
		s, err := crow.OneOr[Source](ctx, tx, noSource(id), `UPDATE media_sources SET name = coalesce(?1, name), category = coalesce(?2, category),
			interval_min = coalesce(?3, interval_min), enabled = coalesce(?4, enabled), updated_at = ?5,
			due_at = iif(failures = 0, coalesce(fetched_at + ?3 * 60000, due_at), due_at)
			WHERE id = ?6 RETURNING name, category`, c.Name, c.Category, c.Interval, c.Enabled, now, id)
		if err == nil {
			_, err = tx.Exec(ctx, "UPDATE media_articles SET source_name = ?1, updated_at = ?2 WHERE source_id = ?3 AND source_name != ?1", s.Name, now, id)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "UPDATE media_articles SET category = ?1, category_key = ?2, updated_at = ?3 WHERE source_id = ?4 AND category != ?1",
				s.Category, Fold(s.Category), now, id)
		}
		return err
	})
}
