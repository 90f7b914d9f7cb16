package memory

import (
	"context"

	"github.com/crow-mcp/crow"
)

type listInput struct {
	selection
	period
	Tag    crow.Tags `json:"tag,omitempty" max:"500" also:"tags"`
	SortBy string    `json:"sort_by" enum:"recent,importance,accessed" default:"recent"`
	Limit  int       `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	since, until, err := in.bounds(s.Env)
	if err != nil {
		return crow.Result{}, err
	}
	var p crow.Page[memory]
	err = s.DB.Read(ctx, func(q crow.Querier) (err error) {
		p, err = listWithin(ctx, q, in, since, until)
		return err
	})
	return p.Result(crow.Count(p.Total, "memory", "memories")+".", memory.item), err
}

// fewEnoughToSort is the number of matches up to which it is quicker to find
// them all and sort them than to walk an index that is already in order.
// Memories with a tag can be sorted in the table of tags, which is quicker still.
const (
	fewEnoughToSort = 1000
	fewEnoughTagged = 10_000
)

func listMemories(ctx context.Context, q crow.Querier, in listInput) (crow.Page[memory], error) {
	return listWithin(ctx, q, in, 0, 0)
}

// listWithin lists the memories that were made from since up to until. Zero sets no bound.
func listWithin(ctx context.Context, q crow.Querier, in listInput, since, until crow.Time) (p crow.Page[memory], err error) {
	p.Offset = in.Offset
	chosen := in.filter().With(within(ctx)).AndIf("created_at >= ?", since).AndIf("created_at < ?", until)
	id, from, filter := matching(chosen, in.Tag)
	count := "count(*) FROM " + from
	if in.Tag == "" && since == 0 && until == 0 {
		count = "sum(n) FROM memory_counts"
	}
	if p.Total, err = crow.One[int](ctx, q, "SELECT "+count+" WHERE "+filter.SQL(), filter.Args()...); err != nil {
		return p, err
	}
	index, order := ordering(in.SortBy)
	var rest string
	args := filter.Args()
	switch found := "SELECT " + id + " AS id FROM " + from + " WHERE " + filter.SQL(); {
	case p.Total <= fewEnoughToSort:
		rest = "NOT INDEXED WHERE id IN (" + found + ")"
	case in.Tag != "" && in.SortBy != "accessed" && p.Total <= fewEnoughTagged:
		rest = "NOT INDEXED WHERE id IN (" + found + " ORDER BY " + order + " LIMIT ?)"
		args = filter.Args(in.Offset + in.Limit)
	default:
		filter = ifTagged(chosen, in.Tag)
		rest, args = "INDEXED BY "+index+" WHERE "+filter.SQL(), filter.Args()
	}
	p.Items, err = selectMemories(ctx, q, rest+" ORDER BY "+order+" LIMIT ? OFFSET ?", append(args, in.Limit, in.Offset)...)
	return p, err
}

// matching returns the table that is quickest to ask which memories pass a
// filter and carry all of tags, with its column of their ids and its condition.
func matching(filter crow.Filter, tags crow.Tags) (id, table string, narrowed crow.Filter) {
	keys := tags.Keys()
	if len(keys) == 0 {
		return "id", memoriesTable, filter
	}
	return "memory_id", "memory_tags", amongTagged(filter.And("tag = ?", keys[0]), "memory_id", keys[1:])
}

// ordering returns the ORDER BY terms for sort_by, and the index that is in that order.
func ordering(sortBy string) (index, order string) {
	switch sortBy {
	case "importance":
		return "memories_by_importance", "importance DESC, created_at DESC, id DESC"
	case "accessed":
		return "memories_by_accessed", "accessed_at DESC, id DESC"
	default:
		return "memories_by_recent", "created_at DESC, id DESC"
	}
}
