package library

import (
	"cmp"
	"context"

	"github.com/crow-mcp/crow"
)

// DefaultInterval is the minutes between fetches of a source that names none.
const DefaultInterval = 30

// Subscribe stores a source that was just fetched, and returns the number of its
// articles that it stored. Of the source it reads URL, Type, Name, Category, SiteURL
// and Interval. An address that is followed already is a [crow.Conflict].
func (l Library) Subscribe(ctx context.Context, s Source, first Fetch) (id crow.ID, added int, err error) {
	err = l.env.DB.Write(ctx, func(tx crow.Tx) error {
		if first.SourceID, err = l.addSource(ctx, tx, s); err == nil {
			added, err = l.record(ctx, tx, first)
		}
		return err
	})
	return first.SourceID, added, err
}

// AddAll adds, together, those of the sources that are not followed yet, and
// returns their number. With dryRun it only counts them.
func (l Library) AddAll(ctx context.Context, sources []Source, dryRun bool) (added int, err error) {
	err = l.env.DB.Write(ctx, func(tx crow.Tx) error {
		listed := map[string]bool{}
		for _, s := range sources {
			other, err := follower(ctx, tx, s.URL)
			if err == nil && other == 0 && !listed[s.URL] {
				listed[s.URL] = true
				if added++; !dryRun {
					_, err = l.addSource(ctx, tx, s)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return added, err
}

// addSource also takes back the articles that stayed when the same feed was removed.
func (l Library) addSource(ctx context.Context, tx crow.Tx, s Source) (crow.ID, error) {
	if err := unfollowed(ctx, tx, s.URL); err != nil {
		return 0, err
	}
	now := l.env.Stamp()
	id, err := tx.Insert(ctx, `INSERT INTO media_sources (uuid, url, first_url, type, name, category, site_url, interval_min, created_at, updated_at)
		VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8)`,
		crow.NewUUID(), s.URL, cmp.Or(s.Type, "rss"), s.Name, s.Category, s.SiteURL, cmp.Or(s.Interval, DefaultInterval), now)
	if err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, `UPDATE media_articles SET source_id = ?, source_name = ?, category = ?, category_key = ?, former_feed = NULL, updated_at = ?
		WHERE former_feed = ?`, id, s.Name, s.Category, Fold(s.Category), now, s.URL)
	return id, err
}

// Unfollowed returns a [crow.Conflict] if a source has the address, or had it before it moved.
func (l Library) Unfollowed(ctx context.Context, url string) error {
	return unfollowed(ctx, l.env.DB, url)
}

func unfollowed(ctx context.Context, q crow.Querier, url string) error {
	other, err := follower(ctx, q, url)
	if other != 0 {
		return crow.Errorf(crow.Conflict, "that feed already exists as source #%d", other)
	}
	return err
}

func follower(ctx context.Context, q crow.Querier, url string) (crow.ID, error) {
	return crow.OneOr[crow.ID](ctx, q, nil, "SELECT id FROM media_sources WHERE url = ?1 OR first_url = ?1", url)
}

// insert stores an article. A date in the future would keep it on top, so it becomes the present.
func (l Library) insert(ctx context.Context, tx crow.Tx, s Source, a Article, keys []int64) error {
	now := l.env.Stamp()
	_, err := tx.Exec(ctx, `INSERT INTO media_articles (uuid, source_id, keys, published_at, created_at, updated_at, full_text,
		source_name, category, category_key, url, title, author, topics, topic_keys, audio_url, duration_sec, summary, text, html)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crow.NewUUID(), s.ID, crow.JSONList(keys), min(a.PublishedAt, now), now, now, a.FullText, s.Name, s.Category, Fold(s.Category),
		a.URL, a.Title, a.Author, string(a.Topics), crow.JSONList(a.Topics.Keys()), a.AudioURL, a.Duration, a.Summary, a.Text, a.HTML)
	return err
}
