package library

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
)

// lacking is the condition for an article whose own page may hold more than its
// feed gave. The page of an episode or a video does not.
const lacking = `full_text = 0 AND url != '' AND audio_url = ''
	AND NOT EXISTS (SELECT 1 FROM media_sources s WHERE s.id = source_id AND type = 'youtube')`

// WantsPage reports whether an article's own page is worth asking for: the feed
// gave only part of it, and it has not been asked for in the last hour.
func (l Library) WantsPage(ctx context.Context, id crow.ID) (bool, error) {
	return crow.One[bool](ctx, l.env.DB, "SELECT count(*) FROM media_articles WHERE id = ? AND coalesce(page_at, 0) < ? AND "+lacking,
		id, l.env.Stamp().Add(-time.Hour))
}

// WantingPages returns up to limit articles whose page has never been asked
// for: starred and saved ones, then the newest unread of the last day.
func (l Library) WantingPages(ctx context.Context, limit int) ([]crow.ID, error) {
	const from = "SELECT id FROM media_articles WHERE page_at IS NULL AND " + lacking
	return crow.All[crow.ID](ctx, l.env.DB, from+" AND starred = 1 UNION ALL "+from+" AND saved = 1 AND +starred = 0 UNION ALL SELECT * FROM ("+
		from+" AND read = 0 AND starred + saved = 0 AND published_at > ?1 ORDER BY published_at DESC LIMIT ?2) LIMIT ?2",
		l.env.Stamp().Add(-24*time.Hour), limit)
}

// KeepPage notes that an article's page was asked for. Unless text is empty,
// text and html become the article's full text.
func (l Library) KeepPage(ctx context.Context, id crow.ID, text, html string) (err error) {
	if text == "" {
		_, err = crow.Exec(ctx, l.env.DB, "UPDATE media_articles SET page_at = ? WHERE id = ?", l.env.Stamp(), id)
	} else {
		_, err = crow.Exec(ctx, l.env.DB, "UPDATE media_articles SET page_at = ?1, updated_at = ?1, full_text = 1, text = ?2, html = ?3 WHERE id = ?4",
			l.env.Stamp(), text, html, id)
	}
	return err
}
