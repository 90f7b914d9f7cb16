package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// Two texts are close if they share closeShare of their words, on average.
const closeShare = 0.5

// maxTried is how many items with the best sketches are read.
const maxTried = 6

// tellingTerms returns the different terms of text that carry meaning, sorted.
func tellingTerms(text string) []string {
	terms := make([]string, 0, 32)
	for token := range tokensOf(text) {
		if !token.Stop && !token.Extra {
			terms = append(terms, token.Term)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Similar implements [crow.Searcher]. Sketches pick a few items, at about a
// nanosecond for each in the collection, and their texts decide.
func (e *Engine) Similar(ctx context.Context, tx crow.Tx, table string, added crow.ID, filter crow.Filter) (_ crow.Item, err error) {
	if filter, err = e.forCaller(ctx, table, filter); err != nil {
		return crow.Item{}, err
	}
	x, err := e.index(table)
	if err != nil {
		return crow.Item{}, err
	}
	terms, err := x.sketchbook.catchUp(ctx, tx, x, added)
	if err != nil || len(terms) == 0 {
		return crow.Item{}, err
	}
	others := slices.DeleteFunc(x.sketchbook.like(sketchOfTerms(terms)), func(h hit) bool { return h.id == added })
	return x.firstClose(ctx, tx, best(others, maxTried), terms, filter)
}

// firstClose returns the first of the hits that passes the filter and is close to terms, or the zero Item.
func (x *index) firstClose(ctx context.Context, db crow.Querier, hits []hit, terms []string, filter crow.Filter) (crow.Item, error) {
	for _, h := range hits {
		it, err := crow.OneOr[crow.Item](ctx, db, nil,
			x.sql("SELECT id, {time} AS time, {gist} AS body FROM {table} WHERE id = ? AND ")+filter.SQL(), append([]any{h.id}, filter.Args()...)...)
		if err != nil || it.ID != 0 && overlap(terms, tellingTerms(it.Body)) >= closeShare {
			return it, err
		}
	}
	return crow.Item{}, nil
}

// overlap returns the share of two sets of terms that they have in common.
func overlap(a, b []string) float32 { return 2 * float32(shared(a, b)) / float32(len(a)+len(b)) }

// shared counts the elements that two sorted sets have in common.
func shared[T cmp.Ordered](a, b []T) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch cmp.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case +1:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}
