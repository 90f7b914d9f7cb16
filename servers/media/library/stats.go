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

// Categories returns those that have articles, as [Fold] gives them.
func (l Library) Categories(ctx context.Context) ([]string, error) {
	return crow.All[string](ctx, l.env.DB, "SELECT DISTINCT category_key FROM media_counts WHERE category_key != '' AND articles > 0")
}

// Count returns the number of articles that pass the query's [Query.Filter].
func Count(ctx context.Context, db crow.Querier, q Query) (int, error) {
	what, from := "count(*)", Table
	if q.Also.Empty() && len(q.Topics) == 0 && q.Since == 0 && !q.Starred && !q.Saved && !q.Episodes {
		what, from = "sum(articles)", "media_counts"
		if q.Unread {
			what, q.Unread = "sum(unread)", false
		}
	}
	f := q.Filter()
	return crow.One[int](ctx, db, "SELECT "+what+" FROM "+from+" WHERE "+f.SQL(), f.Args()...)
}

// Stats counts the library at one moment.
func (l Library) Stats(ctx context.Context) (stats Stats, err error) {
	err = l.env.DB.Read(ctx, func(q crow.Querier) error {
		if stats, err = crow.One[Stats](ctx, q, `SELECT count(*) AS sources, count(*) FILTER (WHERE failures > 0) AS failing,
			(SELECT sum(articles) FROM media_counts) AS articles, (SELECT sum(unread) FROM media_counts) AS unread,
			(SELECT count(*) FROM media_articles WHERE starred = 1) AS starred, (SELECT count(*) FROM media_articles WHERE saved = 1) AS saved
			FROM media_sources WHERE enabled`); err != nil {
			return err
		}
		stats.Categories, err = crow.All[Category](ctx, q, `SELECT (SELECT category FROM media_articles WHERE category_key = k LIMIT 1) AS name, articles
			FROM (SELECT category_key AS k, sum(articles) AS articles FROM media_counts
				WHERE category_key > '' AND articles > 0 GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10)`)
		return err
	})
	return stats, err
}
