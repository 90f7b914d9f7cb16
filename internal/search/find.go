package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// Find implements [crow.Searcher].
func (e *Engine) Find(ctx context.Context, query crow.Query) (found crow.Hits, err error) {
	err = e.ask(ctx, query, func(s *session, q *question, filter crow.Filter) error {
		need := query.Offset + query.Limit
		hits, err := s.filtered(q, filter, need, !query.NoTotal)
		if err != nil {
			return err
		}
		hits = s.view.trim(q, hits)
		top := best(hits, max(need, versions))
		s.view.newestFirst(top)
		found = crow.Hits{IDs: idsOf(top[min(query.Offset, len(top)):min(need, len(top))]), Total: len(hits), More: q.uncounted}
		return nil
	})
	return found, err
}

// A Fit is how well one item answers a question. Each part is about 1 for a good answer.
type Fit struct {
	ID            crow.ID
	Text, Meaning float32
}

// Fits is for a caller who ranks a small collection for itself. It returns each
// item that fits at all, in no order, and compares up to Limit of them by meaning.
func (e *Engine) Fits(ctx context.Context, query crow.Query) (fits []Fit, err error) {
	err = e.ask(ctx, query, func(s *session, q *question, filter crow.Filter) error {
		q.compare = query.Limit
		clues, whole, err := s.clues(q)
		if err != nil {
			return err
		}
		passes, err := s.sieveOf(s.Table, filter)
		if err != nil {
			return err
		}
		if hits, err := s.rank(q, clues, whole, passes); err != nil || len(hits) == 0 {
			return err
		}
		for _, at := range s.view.board.touched {
			if t := &s.view.board.tallies[at]; passes(at) {
				fits = append(fits, Fit{s.view.idOf(at), t.score - meaningWeight*t.meaning, t.meaning})
			}
		}
		return nil
	})
	return fits, err
}

// ask analyses a query, and runs answer with it and with all that filters it.
func (e *Engine) ask(ctx context.Context, query crow.Query, answer func(*session, *question, crow.Filter) error) (err error) {
	if query.Filter, err = e.forCaller(ctx, query.Table, query.Filter); err != nil {
		return err
	}
	q := newQuestion(query.Text, e.env.Now())
	if !query.KeywordsOnly && !q.literal && !q.onlyDates {
		e.understand(ctx, query.Table, query.Text, q)
	}
	return e.withSession(ctx, query.Table, func(s *session) error { return answer(s, q, s.filterOf(query)) })
}

// forCaller narrows a filter to what the caller may see.
func (e *Engine) forCaller(ctx context.Context, table string, filter crow.Filter) (crow.Filter, error) {
	x, err := e.index(table)
	if err != nil || x.private {
		return filter, err
	}
	caller := crow.CallerOf(ctx)
	if !caller.Sees(table) {
		return filter.And("false"), nil
	}
	filter = filter.With(caller.Within(cmp.Or(x.Project, "NULL")))
	if x.Visible == nil {
		return filter, nil
	}
	visible, err := x.Visible(ctx)
	return filter.With(visible), err
}

func (x *index) filterOf(query crow.Query) crow.Filter {
	if x.Time == "" {
		return query.Filter
	}
	return query.Filter.AndIf(x.Time+" >= ?", query.Since).AndIf(x.Time+" < ?", query.Until)
}

// sample is the least number of hits that a filter is tried on at first.
const sample = 128

// counted is how many more it is tried on for the sake of the total.
const counted = 1000

// filtered ranks the items that pass a filter. Most filters pass enough of the
// best hits. If this one does not, SQLite lists all that it passes, and only
// those are ranked.
func (s *session) filtered(q *question, filter crow.Filter, need int, count bool) ([]hit, error) {
	clues, whole, err := s.clues(q)
	if err != nil {
		return nil, err
	}
	hits, err := s.rank(q, clues, whole, func(slot) bool { return true })
	if err != nil || filter.Empty() {
		return hits, err
	}
	top := best(hits, max(sample, 2*need))
	complete := len(top) == len(hits) && (q.vector == nil || s.view.items <= shortlist)
	passed, err := s.passing(filter, top)
	if err != nil || complete {
		return passed, err
	}
	// By meaning, only a shortlist was ranked, and most of it must be of use.
	if len(passed) > 0 && (q.vector == nil || 2*len(passed) > len(top)) {
		if !count && len(passed) >= need {
			q.uncounted = true
			return passed, nil
		}
		// Those of the rest that score enough to be kept count towards the total.
		rest := slices.DeleteFunc(hits[len(top):], func(h hit) bool { return h.score < passed[0].score*tailShare })
		q.uncounted = len(rest) > counted
		rest, err := s.passing(filter, best(rest, counted))
		if passed = append(passed, rest...); err != nil || !q.uncounted || len(passed) > need {
			return passed, err
		}
		q.uncounted = false
	}
	passes, err := s.sieveOf(s.Table, filter)
	if err != nil {
		return nil, err
	}
	return s.rank(q, clues, whole, passes)
}

// passing returns the hits that pass a filter, in their order and in place.
func (s *session) passing(filter crow.Filter, hits []hit) ([]hit, error) {
	if len(hits) == 0 {
		return nil, nil
	}
	// Left to choose, SQLite would walk an index that the filter fits rather than look up the ids.
	passes, err := s.sieveOf(s.Table+" NOT INDEXED", filter.And("id IN (SELECT value FROM json_each(?))", crow.JSONList(idsOf(hits))))
	return slices.DeleteFunc(hits, func(h hit) bool { return !passes(h.at) }), err
}

func (s *session) sieveOf(from string, filter crow.Filter) (sieve, error) {
	v := s.view
	list, err := crow.One[string](s.ctx, s.db, "SELECT group_concat(id) FROM "+from+" WHERE "+filter.SQL(), filter.Args()...)
	allowed := make([]bool, len(v.facts))
	eachID(list, func(id crow.ID) {
		if start, indexed := v.starts[int64(id)/blockSize]; indexed {
			allowed[start+slot(id%blockSize)] = true
		}
	})
	return func(at slot) bool { return int(at) < len(allowed) && allowed[at] }, err
}
