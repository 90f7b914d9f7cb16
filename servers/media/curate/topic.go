package curate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// considered is the number of newest unread articles from which a briefing is made.
const considered = 300

// unreadOn returns the newest unread articles that pass a filter. If there is a topic,
// they have all its words in their title, summary, topics or category, or are of that category.
func (c curator) unreadOn(ctx context.Context, topic string, also crow.Filter) ([]library.Article, error) {
	unread := library.Query{Unread: true, Also: also, Limit: considered}
	if topic == "" {
		return c.library.Latest(ctx, unread)
	}
	found, err := c.inCategories(ctx, topic, unread)
	if err != nil || len(wordsOf(topic)) == 0 {
		return found, err
	}
	unread.Text = topic
	hits, err := c.library.Latest(ctx, unread)
	wanted := termsOf(topic)
	for _, a := range hits {
		if termsOf(strings.Join([]string{a.Title, a.Summary, string(a.Topics), a.Category}, " ")).covers(wanted) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b library.Article) int {
		return cmp.Or(cmp.Compare(b.PublishedAt, a.PublishedAt), cmp.Compare(b.ID, a.ID))
	})
	found = slices.CompactFunc(found, func(a, b library.Article) bool { return a.ID == b.ID })
	return found[:min(considered, len(found))], err
}

// inCategories runs a query on each category that is the topic, or has all its words.
func (c curator) inCategories(ctx context.Context, topic string, q library.Query) (found []library.Article, err error) {
	categories, err := c.library.Categories(ctx)
	if err != nil {
		return nil, err
	}
	wanted := termsOf(topic)
	for _, q.Category = range categories {
		if q.Category == library.Fold(topic) || len(wanted) > 0 && termsOf(q.Category).covers(wanted) {
			articles, err := c.library.Latest(ctx, q)
			if err != nil {
				return nil, err
			}
			found = append(found, articles...)
		}
	}
	return found, nil
}
