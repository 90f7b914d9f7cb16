package media

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

type feedInput struct {
	Limit int `json:"limit" min:"1" max:"50" default:"20"`
	crow.Paging
	Category    string  `json:"category,omitempty" max:"200"`
	SourceID    crow.ID `json:"source_id,omitempty"`
	UnreadOnly  bool    `json:"unread_only,omitempty"`
	StarredOnly bool    `json:"starred_only,omitempty"`
	SavedOnly   bool    `json:"saved_only,omitempty"`
	Sort        string  `json:"sort,omitempty" enum:"chronological,for_you"`
}

func (s server) feed(ctx context.Context, in feedInput) (crow.Result, error) {
	if in.SourceID != 0 {
		if _, err := s.library.Source(ctx, in.SourceID); err != nil {
			return crow.Result{}, err
		}
	}
	query := library.Query{
		SourceID: in.SourceID, Category: in.Category, Unread: in.UnreadOnly, Starred: in.StarredOnly, Saved: in.SavedOnly,
		Limit: in.Limit, Offset: in.Offset,
	}
	if in.Sort == "for_you" {
		page, err := curate.ForYou(ctx, s.Env, query)
		return page.Result(feedHeading(page.Total), curate.Ranked.Item), err
	}
	page, err := s.library.List(ctx, query)
	return page.Result(feedHeading(page.Total), library.Article.Item), err
}

func feedHeading(total int) string {
	return crow.Count(total, "article", "articles") + crow.FactIf(total == 0, ". media_list_sources shows what is followed, and in which categories.")
}

type searchInput struct {
	Query    string `json:"query" max:"500"`
	Category string `json:"category,omitempty" max:"200"`
	DateFrom string `json:"date_from,omitempty" max:"50"`
	Limit    int    `json:"limit" min:"1" max:"50" default:"20"`
	Discover bool   `json:"discover_sources,omitempty"`
	crow.Paging
}

type searchData struct {
	crow.Page[library.Article]
	Sites []site `json:"sites,omitempty"`
}

// fewHits is the number of hits below which sources are worth suggesting.
const fewHits = 5

func (s server) search(ctx context.Context, in searchInput) (_ crow.Result, err error) {
	query := library.Query{Text: in.Query, Category: in.Category, Limit: in.Limit, Offset: in.Offset}
	if in.DateFrom != "" {
		if query.Since, _, err = s.Period(in.DateFrom); err != nil {
			return crow.Result{}, crow.Errorf(crow.Invalid, "date_from: %w", err)
		}
	}
	page, err := s.library.Search(ctx, query)
	result := page.Result("Found "+crow.Count(page.Total, "article", "articles")+".", library.Article.Item)
	if err != nil || !in.Discover || page.Total >= fewHits {
		return result, err
	}
	sites, err := s.discover(ctx, in.Query)
	if err != nil {
		result.Text += " No sites can be suggested: " + err.Error() + ". media_add_source with query follows a news search instead."
		return result, nil
	}
	result.Text += " Suggested: " + crow.Count(len(sites), "site", "sites") + ". media_add_source with a site's url finds its feed."
	for i, found := range sites {
		result.Items = append(result.Items, crow.Item{Kind: "site", ID: crow.ID(i + 1), Facts: []string{found.URL}, Body: crow.Clip(found.Title, 200)})
	}
	result.Total += len(sites)
	return result.WithData(searchData{page, sites}), nil
}
