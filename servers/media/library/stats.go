package library

import (
	"context"

	"github.com/crow-mcp/crow"
)

// Stats are the library in numbers.
type Stats struct {
	// Sources counts the enabled ones, and Failing those of them whose last fetch failed.
	Sources  int `json:"sources"`
	Failing  int `json:"failing"`
	Articles int `json:"articles"`
	Unread   int `json:"unread"`
	Starred  int `json:"starred"`
	Saved    int `json:"saved"`
	// Categories are the ten with the most articles.
	Categories []Category `json:"categories"`
}

// A Category is a name that sources share, with the number of its articles.
type Category struct {
	Name     string `json:"name"`
	Articles int    `json:"articles"`
}

// Stats counts the library at one moment.
func (l Library) Stats(ctx context.Context) (stats Stats, err error) {
	err = l.env.DB.Read(ctx, func(q crow.Querier) error {
		if stats, err = crow.One[Stats](ctx, q, `SELECT count(*) AS sources, count(*) FILTER (WHERE failures > 0) AS failing,
			(SELECT count(*) FROM media_articles) AS articles, (SELECT count(*) FROM media_articles WHERE read = 0) AS unread,
			(SELECT count(*) FROM media_articles WHERE starred = 1) AS starred, (SELECT count(*) FROM media_articles WHERE saved = 1) AS saved
			FROM media_sources WHERE enabled`); err != nil {
			return err
		}
		stats.Categories, err = crow.All[Category](ctx, q, `SELECT (SELECT category FROM media_articles WHERE category_key = k LIMIT 1) AS name, articles
			FROM (SELECT category_key AS k, count(*) AS articles FROM media_articles WHERE category_key > '' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10)`)
		return err
	})
	return stats, err
}
