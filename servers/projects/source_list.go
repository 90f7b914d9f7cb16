package projects

import (
	"cmp"
	"context"
	"html"
	"strings"

	"github.com/crow-mcp/crow"
)

// A sourceChoice holds the filters that lists and searches share.
type sourceChoice struct {
	ProjectID crow.ID `json:"project_id,omitempty"`
	sourceSort
	VerifiedOnly bool `json:"verified_only,omitempty"`
}

func (c sourceChoice) filter() crow.Filter {
	return crow.Filter{}.AndIf("source_type = ?", c.SourceType).AndIf("verified = ?", c.VerifiedOnly)
}

// A listedSource is a source without its full and fetched texts.
type listedSource struct {
	source
	Citation citation `json:"citation"`
}

func (l listedSource) item() crow.Item {
	return crow.Item{
		ID: l.ID, Time: l.CreatedAt, Body: cmp.Or(l.Citation.Text, l.Work.Title),
		Facts: []string{
			l.SourceType, verifiedWord(l.Verified), crow.Fact("relevance", l.Relevance), crow.Fact("project", l.ProjectID), crow.Fact("tags", l.Tags),
		},
		Notes: []string{
			crow.FactIf(l.Hand != "", "title: "+l.Work.Title),
			crow.FactIf(l.Hand != "" || l.Work.DOI != "", crow.Fact("url", l.Work.URL)), // otherwise the citation has it
			cmp.Or(l.Summary, l.Work.Abstract),
		},
	}
}

// listed prepares sources for a list, and audits the reading.
func (s server) listed(ctx context.Context, found []source) []listedSource {
	s.auditLater(ctx, "source.read", "list", crow.Map(found, func(src source) crow.ID { return src.ProjectID })...)
	return crow.Map(found, func(src source) listedSource { return listedSource{src, s.usualCitation(src)} })
}

func (s server) sourcesByID(ctx context.Context, ids []crow.ID) ([]listedSource, error) {
	found, err := selectSources(ctx, s.DB, listedColumns, inOrder, crow.JSONList(ids))
	return s.listed(ctx, found), err
}

// showSources is the collection's [crow.Collection.Show].
func (s server) showSources(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := s.sourcesByID(ctx, ids)
	if crow.CallerOf(ctx).Via == "nest" { // whose own pages show an item as plain text
		for i := range found {
			found[i].Citation.Text = withoutMarkdown(found[i].Citation.Text)
		}
	}
	return crow.Map(found, listedSource.item), err
}

// withoutMarkdown returns a citation as plain text.
func withoutMarkdown(citation string) string {
	tags := strings.NewReplacer("<em>", "", "</em>", "", "<strong>", "", "</strong>", "")
	return html.UnescapeString(tags.Replace(string(italics(citation))))
}

type searchSourcesInput struct {
	Query string `json:"query" max:"500"`
	sourceChoice
	Limit int `json:"limit" min:"1" max:"100" default:"10"`
	crow.Paging
}

func (s server) searchSources(ctx context.Context, in searchSourcesInput) (crow.Result, error) {
	hits, err := s.find(ctx, in.ProjectID, readSources,
		crow.Query{Table: sourcesTable, Text: in.Query, Filter: in.filter(), Limit: in.Limit, Offset: in.Offset})
	if err != nil {
		return crow.Result{}, err
	}
	found, err := s.sourcesByID(ctx, hits.IDs)
	result := crow.Page[listedSource]{Items: found, Total: hits.Total, Offset: in.Offset}.
		Result("Found "+crow.Count(hits.Total, "source", "sources")+".", listedSource.item)
	result.Focus = in.Query
	return result, err
}

// find searches one project, even an archived one, or for zero all that are visible.
func (s server) find(ctx context.Context, project crow.ID, need capability, query crow.Query) (crow.Hits, error) {
	if _, err := s.scope(ctx, project, need); err != nil {
		return crow.Hits{}, err
	}
	query.Filter = query.Filter.AndIf("project_id = ?", project)
	return s.Search.Find(inspecting(ctx, project), query)
}

type listSourcesInput struct {
	sourceChoice
	BackendID crow.ID `json:"backend_id,omitempty"`
	SortBy    string  `json:"sort_by" enum:"recent,relevance,title" default:"recent"`
	Limit     int     `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

// fewEnoughToSort is the number of matches up to which it is quicker to find
// them all and sort them than to walk an index that is already in order.
const fewEnoughToSort = 1000

func (s server) listSources(ctx context.Context, in listSourcesInput) (crow.Result, error) {
	filter, err := s.scope(ctx, in.ProjectID, readSources)
	if err != nil {
		return crow.Result{}, err
	}
	filter = in.filter().AndIf("backend_id = (SELECT b.id FROM data_backends b WHERE b.id = ?)", in.BackendID).With(filter) // the dearest comes last
	p, err := s.pageOfSources(ctx, filter, in.SortBy, in.Limit, in.Offset)
	return p.Result(crow.Count(p.Total, "source", "sources")+".", listedSource.item), err
}

// pageOfSources lists the sources that pass a filter, which must also fit source_counts.
func (s server) pageOfSources(ctx context.Context, filter crow.Filter, sortBy string, limit, offset int) (crow.Page[listedSource], error) {
	var found []source
	p := crow.Page[listedSource]{Offset: offset}
	err := s.DB.Read(ctx, func(q crow.Querier) (err error) {
		if p.Total, err = total(ctx, q, "source_counts", filter); err != nil {
			return err
		}
		ids, err := crow.All[crow.ID](ctx, q, sortedIDs(filter, sortBy, p.Total <= fewEnoughToSort)+" LIMIT ? OFFSET ?", filter.Args(limit, offset)...)
		if err == nil {
			found, err = selectSources(ctx, q, listedColumns, inOrder, crow.JSONList(ids))
		}
		return err
	})
	p.Items = s.listed(ctx, found)
	return p, err
}

// sortedIDs returns the query for the ids of a list. A few are reached from the
// counts, which say what sorts of source pass the filter; many, along an index.
func sortedIDs(filter crow.Filter, sortBy string, few bool) string {
	order := "created_at DESC, id DESC"
	switch sortBy {
	case "relevance":
		order = "relevance_score DESC, id DESC"
	case "title":
		order = "title_key, id"
	}
	if few {
		return `SELECT id FROM (SELECT nullif(project_id, 0) AS p, source_type AS t, verified AS v, nullif(backend_id, 0) AS b
			FROM source_counts WHERE ` + filter.SQL() + `) CROSS JOIN research_sources INDEXED BY sources_of_sort
			ON project_id IS p AND source_type = t AND verified = v AND backend_id IS b ORDER BY ` + order
	}
	return "SELECT id FROM research_sources INDEXED BY sources_by_" + sortBy + " WHERE " + filter.SQL() + " ORDER BY " + order
}
