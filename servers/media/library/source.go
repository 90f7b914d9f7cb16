package library

import (
	"context"

	"github.com/crow-mcp/crow"
)

// A Source is a feed that the owner follows.
type Source struct {
	ID  crow.ID `json:"id"`
	URL string  `json:"url"`
	// Type is rss, podcast, google_news or youtube.
	Type     string `json:"type"`
	Name     string `json:"name"`
	Category string `json:"category"`
	SiteURL  string `json:"site_url"`
	// Interval is the minutes between fetches.
	Interval int  `json:"interval_min"`
	Enabled  bool `json:"enabled"`
	// FetchedAt is the last fetch that worked, and DueAt the next try.
	FetchedAt crow.Time `json:"fetched_at"`
	DueAt     crow.Time `json:"due_at"`
	// Failures counts the fetches that have failed since, and Error says why the last did.
	Failures int    `json:"failures"`
	Error    string `json:"error"`
	// Unread counts its unread articles.
	Unread int `json:"unread"`
}

const selectSources = `SELECT id, url, type, name, category, site_url, interval_min, enabled, fetched_at, due_at, failures, error,
	(SELECT sum(unread) FROM media_counts WHERE source_id = s.id) AS unread FROM media_sources s `

// Sources returns every source, by name.
func (l Library) Sources(ctx context.Context) ([]Source, error) {
	return crow.All[Source](ctx, l.env.DB, selectSources+"ORDER BY name COLLATE NOCASE, id")
}

// Source returns one source, or a [crow.NotFound] error.
func (l Library) Source(ctx context.Context, id crow.ID) (Source, error) {
	return crow.OneOr[Source](ctx, l.env.DB, noSource(id), selectSources+"WHERE id = ?", id)
}

func noSource(id crow.ID) error {
	return crow.Errorf(crow.NotFound, "source #%d not found: media_list_sources shows the ids", id)
}
