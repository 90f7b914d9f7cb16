package library

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// An Article is one item of a feed: a story, an episode or a video. Every text
// in it came from outside, and all but HTML is plain.
type Article struct {
	ID crow.ID `json:"id"`
	// SourceID is zero once the source is removed. Its name and category stay.
	SourceID   crow.ID `json:"source_id"`
	SourceName string  `json:"source_name"`
	Category   string  `json:"category"`
	URL        string  `json:"url"`
	Title      string  `json:"title"`
	Author     string  `json:"author,omitempty"`
	// Topics are the categories that the feed gave the item.
	Topics  crow.Tags `json:"topics,omitempty"`
	Summary string    `json:"summary"`
	// AudioURL is an episode's recording, and Duration its seconds, if known.
	AudioURL string `json:"audio_url,omitempty"`
	Duration int    `json:"duration_sec,omitempty"`
	// PublishedAt is zero if the feed gave no date. CreatedAt is when it was fetched.
	PublishedAt crow.Time `json:"published_at"`
	CreatedAt   crow.Time `json:"created_at"`

	Read    bool `json:"read"`
	Starred bool `json:"starred"`
	Saved   bool `json:"saved"`
	// Vote is 1, -1, or 0 for none.
	Vote int `json:"vote"`

	// Text is the article, and HTML the same with sanitised markup. Only
	// [Library.Get] fills them in. Unless FullText, they are what the feed had,
	// which may be nothing.
	Text     string `json:"text,omitempty"`
	HTML     string `json:"html,omitempty"`
	FullText bool   `json:"full_text"`
}

// Columns selects an [Article] from [Table], without its Text and HTML.
const Columns = `id, source_id, source_name, category, url, title, author, topics, summary, audio_url, duration_sec,
	published_at, created_at, read, starred, saved, vote, full_text`

// Get returns an article with its text, or a [crow.NotFound] error. It marks nothing.
func (l Library) Get(ctx context.Context, id crow.ID) (Article, error) {
	return crow.OneOr[Article](ctx, l.env.DB, noArticle(id), "SELECT "+Columns+", text, html FROM media_articles WHERE id = ?", id)
}

// InOrder returns those of the articles that exist, in the order of ids, without their text.
func (l Library) InOrder(ctx context.Context, ids []crow.ID) ([]Article, error) {
	return crow.All[Article](ctx, l.env.DB, "SELECT "+Columns+` FROM (SELECT key AS place, value AS wanted FROM json_each(?))
		CROSS JOIN media_articles ON id = wanted ORDER BY place`, crow.JSONList(ids))
}

func noArticle(id crow.ID) error { return crow.Errorf(crow.NotFound, "article #%d not found", id) }

// Time is when the article was published, or else fetched.
func (a Article) Time() crow.Time {
	if a.PublishedAt == 0 {
		return a.CreatedAt
	}
	return a.PublishedAt
}

// Item shows the article in a list: its source, marks, title and the start of its summary.
func (a Article) Item() crow.Item {
	return crow.Item{
		ID: a.ID, Time: a.PublishedAt,
		Facts: []string{
			crow.Clip(a.SourceName, 60), crow.FactIf(a.Read, "read"), crow.FactIf(a.Starred, "starred"), crow.FactIf(a.Saved, "saved"),
			crow.FactIf(a.AudioURL != "", "episode"), crow.FactIf(a.Duration > 0, fmt.Sprint((a.Duration+59)/60, " min")),
		},
		Body: strings.TrimSpace(a.Title + "\n" + crow.Clip(a.Summary, 150)),
	}
}
