package media

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

type listSourcesInput struct {
	EnabledOnly bool   `json:"enabled_only" default:"true"`
	Category    string `json:"category,omitempty" max:"200"`
	crow.Paging
}

func (s server) listSources(ctx context.Context, in listSourcesInput) (crow.Result, error) {
	all, err := s.library.Sources(ctx)
	listed, hidden := []library.Source{}, 0
	for _, source := range all {
		switch {
		case !strings.Contains(library.Fold(source.Category), library.Fold(in.Category)):
		case in.EnabledOnly && !source.Enabled:
			hidden++
		default:
			listed = append(listed, shown(source))
		}
	}
	heading := crow.Count(len(listed), "source", "sources") + crow.FactIf(hidden > 0, fmt.Sprintf(", and %d disabled, which enabled_only=false shows", hidden))
	return crow.PageOf(listed, in.Offset).Result(heading, s.sourceItem), err
}

// shown returns a source without the password that its address may hold.
func shown(source library.Source) library.Source {
	if address, err := url.Parse(source.URL); err == nil && address.User != nil {
		source.URL = address.Redacted()
	}
	return source
}

func (s server) sourceItem(source library.Source) crow.Item {
	item := crow.Item{
		ID: source.ID, Body: source.Name, Notes: []string{shown(source).URL},
		Facts: []string{
			source.Type, source.Category, crow.FactIf(!source.Enabled, "disabled"), crow.Fact("unread", source.Unread),
			crow.FactIf(source.Interval != library.DefaultInterval, fmt.Sprintf("every %d min", source.Interval)),
			s.TimeFact("fetched", source.FetchedAt), crow.FactIf(source.FetchedAt == 0, "never fetched"),
		},
	}
	if source.Failures > 0 {
		item.Facts = append(item.Facts, "failed "+crow.Count(source.Failures, "time", "times"), crow.FactIf(source.Enabled, s.TimeFact("next try", source.DueAt)))
		item.Notes = append(item.Notes, crow.Fact("error", source.Error))
	}
	return item
}

func (s server) stats(ctx context.Context, _ struct{}) (crow.Result, error) {
	stats, err := s.library.Stats(ctx)
	categories := crow.Map(stats.Categories, func(c library.Category) string { return fmt.Sprintf("%.60q (%d)", c.Name, c.Articles) })
	return crow.Textf("%s%s. %s: %d unread, %d starred, %d saved.%s",
		crow.Count(stats.Sources, "source", "sources"), crow.FactIf(stats.Failing > 0, fmt.Sprintf(", %d failing", stats.Failing)),
		crow.Count(stats.Articles, "article", "articles"), stats.Unread, stats.Starred, stats.Saved,
		crow.Fact("\nCategories", strings.Join(categories, ", "))).WithData(stats), err
}
