package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

type deepRecallInput struct {
	Topic          string   `json:"topic" max:"500" also:"query"`
	PerSourceLimit int      `json:"per_source_limit" min:"1" max:"20" default:"5"`
	IncludeSources []string `json:"include_sources,omitempty" max:"20" itemmax:"50"`
	ProjectID      crow.ID  `json:"project_id,omitempty"`
	MinImportance  int      `json:"min_importance,omitempty" min:"1" max:"10"`
	period
	crow.Paging
}

type deepRecallData struct {
	crow.Page[crow.Item]
	Searched []string `json:"searched"`
	Failed   []string `json:"failed"`
}

// deepRecall searches the collections of every server. One that fails is named
// beside the hits of the others; if all fail, so does the call.
func (s server) deepRecall(ctx context.Context, in deepRecallInput) (crow.Result, error) {
	since, until, err := in.bounds(s.Env)
	if err != nil {
		return crow.Result{}, err
	}
	collections, err := s.recallSources(ctx, in.IncludeSources)
	if err != nil {
		return crow.Result{}, err
	}
	query := crow.Query{Text: in.Topic, Since: since, Until: until, Limit: in.PerSourceLimit, NoTotal: true}
	hits, searched, failed := []crow.Item{}, []string{}, []string{}
	var failure error
	for _, c := range collections {
		items, err := s.recallFrom(ctx, c, query, in)
		if err != nil {
			s.Log.WarnContext(ctx, "deep recall could not search a collection", "collection", c.Name, "error", err)
			failed, failure = append(failed, c.Name), err
			continue
		}
		hits, searched = append(hits, items...), append(searched, c.Name)
	}
	if len(searched) == 0 && failure != nil {
		return crow.Result{}, failure
	}

	heading := "Nothing fits."
	if len(hits) > 0 {
		heading = "Found " + crow.Count(len(hits), "item", "items") + "."
	}
	heading += " Searched: " + cmp.Or(strings.Join(searched, ", "), "nothing, as this Crow has no such store") + "."
	if len(failed) > 0 {
		heading += " Could not search: " + strings.Join(failed, ", ") + "."
	}
	p := crow.PageOf(hits, in.Offset)
	return crow.Result{
		Text: heading, Items: p.Items, Total: p.Total, Offset: p.Offset, Focus: in.Topic,
		Data: deepRecallData{p, searched, failed},
	}, nil
}

// recallSources returns the named collections that the caller may see, or with
// no names all of them. Clients send the four usual names whether or not this
// Crow has those servers, so only another unknown name is an error.
func (s server) recallSources(ctx context.Context, names []string) ([]crow.Collection, error) {
	all := s.Search.Collections()
	known := crow.Map(all, func(c crow.Collection) string { return c.Name })
	usual := []string{"memories", "research_sources", "research_notes", "blog_posts"}
	names = crow.Map(names, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) })
	for _, name := range names {
		if !slices.Contains(known, name) && !slices.Contains(usual, name) {
			return nil, crow.Errorf(crow.Invalid, "include_sources has %.60q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c crow.Collection) bool {
		return !crow.CallerOf(ctx).Sees(c.Table) || len(names) > 0 && !slices.Contains(names, c.Name)
	}), nil
}

// recallFrom searches one collection, with those filters that it has a column for.
func (s server) recallFrom(ctx context.Context, c crow.Collection, query crow.Query, in deepRecallInput) ([]crow.Item, error) {
	query.Table = c.Table
	if c.Project != "" {
		query.Filter = query.Filter.AndIf(c.Project+" = ?", in.ProjectID)
	}
	if c.Importance != "" {
		query.Filter = query.Filter.AndIf(c.Importance+" >= ?", in.MinImportance)
	}
	hits, err := s.Search.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	if c.Table == memoriesTable {
		s.accesses.note(hits.IDs...)
	}
	items, err := c.Show(ctx, hits.IDs)
	for i := range items {
		items[i].Kind = c.Kind
	}
	return items, err
}
