package library

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"

	"github.com/crow-mcp/crow"
)

// DefaultInterval is the minutes between fetches of a source that names none.
const DefaultInterval = 30

// Add stores a source, due at once, with some articles. Of the source it reads
// URL, Type, Name, Category, SiteURL and Interval. An address that is followed
// already is a [crow.Conflict].
func (l Library) Add(ctx context.Context, s Source, articles ...Article) (id crow.ID, err error) {
	err = l.env.DB.Write(ctx, func(tx crow.Tx) error {
		if id, err = l.addSource(ctx, tx, s); err != nil {
			return err
		}
		s.ID = id
		for _, a := range articles {
			if err := l.insert(ctx, tx, s, keyOf(cmp.Or(a.URL, a.Title)), a); err != nil {
				return err
			}
		}
		return nil
	})
	return id, err
}

func (l Library) addSource(ctx context.Context, tx crow.Tx, s Source) (crow.ID, error) {
	if err := unfollowed(ctx, tx, s.URL); err != nil {
		return 0, err
	}
	now := l.env.Stamp()
	return tx.Insert(ctx, `INSERT INTO media_sources (uuid, url, type, name, category, site_url, interval_min, created_at, updated_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crow.NewUUID(), s.URL, cmp.Or(s.Type, RSS), s.Name, s.Category, s.SiteURL, cmp.Or(s.Interval, DefaultInterval), now, now)
}

// unfollowed returns a [crow.Conflict] if a source has the address.
func unfollowed(ctx context.Context, q crow.Querier, url string) error {
	same, err := crow.All[crow.ID](ctx, q, "SELECT id FROM media_sources WHERE url = ?", url)
	if err == nil && len(same) > 0 {
		return crow.Errorf(crow.Conflict, "that feed already exists as source #%d", same[0])
	}
	return err
}

func (l Library) insert(ctx context.Context, tx crow.Tx, s Source, key int64, a Article) error {
	now := l.env.Stamp()
	_, err := tx.Exec(ctx, `INSERT INTO media_articles (uuid, source_id, key, published_at, created_at, updated_at, full_text,
		source_name, category, category_key, url, title, author, topics, topic_keys, image_url, audio_url, duration_sec, summary, text, html)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		crow.NewUUID(), s.ID, key, min(a.PublishedAt, now), now, now, a.FullText, s.Name, s.Category, Fold(s.Category),
		a.URL, a.Title, a.Author, string(a.Topics), crow.JSONList(a.Topics.Keys()), a.ImageURL, a.AudioURL, a.Duration, a.Summary, a.Text, a.HTML)
	return err
}

func keyOf(identity string) int64 {
	sum := sha256.Sum256([]byte(identity))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}
