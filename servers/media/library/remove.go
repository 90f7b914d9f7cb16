package library

import (
	"context"

	"github.com/crow-mcp/crow"
)

// expendable is the filter for the articles that may ever be deleted. Held is
// a condition on an article's id, for those that something else needs.
func expendable(held string) crow.Filter {
	return crow.Filter{}.And("starred = 0 AND saved = 0").And("NOT (" + held + ")")
}

// A Stock counts a source's articles, and those of them that can be deleted.
type Stock struct {
	All        int `json:"articles"`
	Expendable int `json:"expendable"`
}

// Stock counts what [Library.Remove] would find.
func (l Library) Stock(ctx context.Context, id crow.ID, held string) (Stock, error) {
	return crow.One[Stock](ctx, l.env.DB, "SELECT count(*) AS articles, count(*) FILTER (WHERE "+expendable(held).SQL()+
		") AS expendable FROM media_articles WHERE source_id = ?", id)
}

// Remove ends a subscription. With deleteArticles, its articles go too, except
// those that are starred, saved or pass the SQL condition held. It returns how
// many were deleted and kept. An unknown source is [crow.NotFound].
func (l Library) Remove(ctx context.Context, id crow.ID, deleteArticles bool, held string) (deleted, kept int, err error) {
	err = l.env.DB.Write(ctx, func(tx crow.Tx) error {
		url, err := crow.OneOr[string](ctx, tx, noSource(id), "SELECT url FROM media_sources WHERE id = ?", id)
		if err == nil && deleteArticles {
			deleted, err = tx.Exec(ctx, "DELETE FROM media_articles WHERE source_id = ? AND "+expendable(held).SQL(), id)
		}
		if err == nil {
			kept, err = tx.Exec(ctx, "UPDATE media_articles SET source_id = NULL, former_feed = ?, updated_at = ? WHERE source_id = ?", url, l.env.Stamp(), id)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "DELETE FROM media_sources WHERE id = ?", id)
		}
		return err
	})
	return deleted, kept, err
}

// cleanBatch is how many articles one transaction deletes, so that other writes wait little.
const cleanBatch = 200

// Clean deletes the articles that were fetched before a time, except those that
// are starred, saved or pass the SQL condition held. If there are none, it only reads.
func (l Library) Clean(ctx context.Context, before crow.Time, held string) error {
	old := expendable(held).And("created_at < ?", before)
	batch := "SELECT id FROM media_articles WHERE " + old.SQL() + " LIMIT ?"
	for {
		some, err := crow.All[crow.ID](ctx, l.env.DB, batch, old.Args(1)...)
		if err != nil || len(some) == 0 {
			return err
		}
		if _, err := crow.Exec(ctx, l.env.DB, "DELETE FROM media_articles WHERE id IN ("+batch+")", old.Args(cleanBatch)...); err != nil {
			return err
		}
	}
}
