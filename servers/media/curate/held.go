package curate

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

// Held returns an SQL condition on the id of an article or briefing: that a
// playlist has it, or would have it again if it were taken from the trash.
func Held(kind string, now crow.Time) string {
	return fmt.Sprintf(`id IN (SELECT item_id FROM media_playlist_items WHERE kind = '%s'
		UNION ALL SELECT item_id FROM media_held WHERE kind = '%[1]s' AND until > %d)`, kind, int64(now))
}

// hold keeps what some playlist items list for as long as the trash keeps those items.
func (c curator) hold(ctx context.Context, tx crow.Tx, items crow.Filter) error {
	if _, err := tx.Exec(ctx, "DELETE FROM media_held WHERE until <= ?", c.Stamp()); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, "REPLACE INTO media_held SELECT kind, item_id, ? FROM media_playlist_items WHERE "+items.SQL(),
		append([]any{c.Stamp().Add(crow.TrashLife)}, items.Args()...)...)
	return err
}
