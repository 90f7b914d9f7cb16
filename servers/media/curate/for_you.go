package curate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// Articles are ranked a batch at a time, newest batch first. The first batch
// also has the last days of the favourite sources, however busy the others are.
const (
	batchSize        = 500
	favouriteSources = 10
	favouriteItems   = 100
	favouritesFor    = 3 * 24 * time.Hour
)

// A Ranked is an article with its score, from 0 to 1.
type Ranked struct {
	library.Article
	Score float64 `json:"score"`
}

// Item shows the article in a list, with its score.
func (r Ranked) Item() crow.Item {
	item := r.Article.Item()
	item.Facts = append(item.Facts, fmt.Sprintf("score %.2f", r.Score))
	return item
}

// ForYou returns a page of the articles that pass q's [library.Query.Filter], those
// that the owner is likeliest to want first. Offset 0 ranks them anew. For a day, the
// same caller's later pages continue that order, whatever is read or arrives meanwhile.
func ForYou(ctx context.Context, env *crow.Env, q library.Query) (crow.Page[Ranked], error) {
	c, page := of(env), crow.Page[Ranked]{Offset: q.Offset}
	before, err := c.loadRanking(ctx, readerOf(ctx, q))
	if err != nil {
		return page, err
	}
	r := before
	r.places = slices.Clone(before.places)
	if q.Offset == 0 || r.MadeAt == 0 {
		if r, err = c.newRanking(ctx, before.Reader, q); err != nil {
			return page, err
		}
	}
	if page.Items, err = c.rankedPage(ctx, &r, q); err != nil {
		return page, err
	}
	page.Total = r.Total
	if !r.equal(before) {
		if err := c.saveRanking(ctx, r); err != nil { // a full disk must not stop the owner reading
			c.Log.WarnContext(ctx, "cannot keep the for_you order for the next page", "error", err)
		}
	}
	return page, nil
}

func (c curator) newRanking(ctx context.Context, reader string, query library.Query) (r ranking, err error) {
	// Time moves by the hour, so that asking again gives the same scores and needs no write.
	r = ranking{Reader: reader, MadeAt: crow.TimeOf(c.Now().Truncate(time.Hour).Add(time.Hour))}
	err = c.DB.Read(ctx, func(q crow.Querier) error {
		if r.Newest, err = NewestID(ctx, q); err != nil {
			return err
		}
		r.Total, err = library.Count(ctx, q, query)
		return err
	})
	return r, err
}

// rankedPage reads a page of r, which it extends as far as needed and rids of deleted articles.
func (c curator) rankedPage(ctx context.Context, r *ranking, q library.Query) ([]Ranked, error) {
	end := q.Offset + cmp.Or(q.Limit, crow.PageSize)
	for q.Offset < r.Total {
		if len(r.places) < min(end, r.Total) {
			if err := c.extend(ctx, r, q.Filter(), end); err != nil {
				return nil, err
			}
			continue
		}
		places := r.places[q.Offset:min(end, len(r.places))]
		articles, err := c.library.InOrder(ctx, idsOf(places))
		if err != nil {
			return nil, err
		}
		if len(articles) == len(places) {
			page := make([]Ranked, len(places))
			for i, a := range articles {
				page[i] = Ranked{a, float64(places[i].score)}
			}
			return page, nil
		}
		if err := c.dropDeleted(ctx, r, q.Offset); err != nil {
			return nil, err
		}
	}
	return []Ranked{}, nil
}

// extend ranks further batches, until r has end places or no article is left.
func (c curator) extend(ctx context.Context, r *ranking, filter crow.Filter, end int) error {
	t, err := c.taste(ctx, r.MadeAt)
	if err != nil {
		return err
	}
	filter = filter.And("+id <= ?", r.Newest) // the plus keeps SQLite on the index that gives the order
	wanted := (end - len(r.places) + batchSize - 1) / batchSize * batchSize
	found, err := c.candidates(ctx, filter, idsOf(r.places), wanted)
	if err != nil {
		return err
	}
	exhausted := len(found) < wanted
	first := len(r.places) == 0
	for batch := range slices.Chunk(found, batchSize) {
		if liked := t.favourites(favouriteSources); first && len(liked) > 0 && r.Total > batchSize {
			more, err := c.candidates(ctx, filter.And("source_id IN (SELECT value FROM json_each(?)) AND published_at >= ?",
				crow.JSONList(liked), r.MadeAt.Add(-favouritesFor)), crow.Map(batch, func(a candidate) crow.ID { return a.ID }), favouriteItems)
			if err != nil {
				return err
			}
			r.append(t, slices.Concat(batch, more))
			return nil // the later batches must leave these out
		}
		r.append(t, batch)
	}
	if r.Total = max(r.Total, len(r.places)); exhausted {
		r.Total = len(r.places)
	}
	return nil
}

func (c curator) candidates(ctx context.Context, filter crow.Filter, except []crow.ID, limit int) ([]candidate, error) {
	filter = filter.And("id NOT IN (SELECT value FROM json_each(?))", crow.JSONList(except))
	return crow.All[candidate](ctx, c.DB,
		"SELECT "+candidateColumns+" FROM media_articles WHERE "+filter.SQL()+" ORDER BY "+library.Newest+" LIMIT ?", filter.Args(limit)...)
}

// dropDeleted closes the gaps from offset on. The places before it were shown already, and must keep their number.
func (c curator) dropDeleted(ctx context.Context, r *ranking, offset int) error {
	gone, err := crow.All[crow.ID](ctx, c.DB,
		"SELECT value FROM json_each(?) WHERE value NOT IN (SELECT id FROM media_articles) ORDER BY value", crow.JSONList(idsOf(r.places[offset:])))
	r.places = slices.DeleteFunc(r.places, func(p place) bool {
		_, found := slices.BinarySearch(gone, p.id)
		return found
	})
	r.Total -= len(gone)
	return err
}
