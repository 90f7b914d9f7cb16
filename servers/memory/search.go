package memory

import (
	"context"

	"github.com/crow-mcp/crow"
)

type searchInput struct {
	Query string `json:"query" max:"500"`
	selection
	period
	Semantic bool `json:"semantic" default:"true"`
	Limit    int  `json:"limit" min:"1" max:"100" default:"10"`
	crow.Paging
}

func (s server) search(ctx context.Context, in searchInput) (crow.Result, error) {
	return s.find(ctx, in.period, crow.Query{
		Text: in.Query, Filter: in.filter(), KeywordsOnly: !in.Semantic, Limit: in.Limit, Offset: in.Offset,
	})
}

type recallInput struct {
	Context string `json:"context" max:"2000" also:"query" doc:"What you are working on"`
	origin
	period
	IncludeMakerLab bool `json:"include_maker_lab,omitempty"`
	Limit           int  `json:"limit" min:"1" max:"100" default:"5"`
	crow.Paging
}

func (s server) recall(ctx context.Context, in recallInput) (crow.Result, error) {
	filter := in.filter()
	// Few stores have such memories, and a search without a filter is quicker.
	some, err := crow.One[bool](ctx, s.DB, "SELECT EXISTS (SELECT 1 FROM memories WHERE source = '"+makerLab+"')")
	if err != nil {
		return crow.Result{}, err
	}
	if some && !in.IncludeMakerLab {
		filter = filter.And("source IS NOT ?", makerLab)
	}
	return s.find(ctx, in.period, crow.Query{Text: in.Context, Filter: filter, Limit: in.Limit, Offset: in.Offset})
}

// find answers a query with memories, and counts each as accessed.
func (s server) find(ctx context.Context, when period, query crow.Query) (_ crow.Result, err error) {
	query.Table = memoriesTable
	if query.Since, query.Until, err = when.bounds(s.Env); err != nil {
		return crow.Result{}, err
	}
	hits, err := s.Search.Find(ctx, query)
	if err != nil {
		return crow.Result{}, err
	}
	found, err := memoriesByID(ctx, s.DB, hits.IDs...)
	if err != nil {
		return crow.Result{}, err
	}
	s.accesses.note(hits.IDs...)

	heading := "No memories match: nothing fits" + crow.FactIf(when != period{}, " in that period") + "."
	if hits.Total > 0 {
		heading = "Found " + crow.FactIf(hits.More, "at least ") + crow.Count(hits.Total, "memory", "memories") + "."
	}
	result := crow.Page[memory]{Items: found, Total: hits.Total, Offset: query.Offset}.Result(heading, memory.item)
	result.Focus = query.Text
	return result, nil
}

// show is the collection's [crow.Collection.Show].
func (s server) show(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := memoriesByID(ctx, s.DB, ids...)
	return crow.Map(found, memory.item), err
}
