package search

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/words"
)

// Two texts are close if they share closeShare of their words, on average.
const closeShare = 0.5

// maxTried is how many items with the best sketches are read.
const maxTried = 6

// tellingTerms returns the different terms of text that carry meaning, sorted.
func tellingTerms(text string) []string {
	terms := make([]string, 0, 32)
	for _, token := range words.Tokens(text) {
		if !token.Stop && !token.Extra {
			terms = append(terms, token.Term)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Similar implements [crow.Searcher]. Sketches pick a few items, at about a
// nanosecond for each in the collection, and their texts decide.
func (e *Engine) Similar(ctx context.Context, table, text string, filter crow.Filter) (found crow.Item, err error) {
	if filter, err = e.forCaller(ctx, table, filter); err != nil {
		return found, err
	}
	x, err := e.index(table)
	if err != nil {
		return found, err
	}
	terms, book := tellingTerms(text), &x.sketchbook
	look := func(catchUp func(context.Context, crow.Querier, *index) error) func(crow.Querier) error {
		return func(db crow.Querier) (err error) {
			if err = catchUp(ctx, db, x); err == nil {
				found, err = x.firstClose(ctx, db, best(book.like(sketchOfTerms(terms)), maxTried), terms, filter)
			}
			return err
		}
	}
	// The lock comes first, so that the sketchbook never meets an older snapshot.
	book.mu.Lock()
	defer book.mu.Unlock()
	if err = e.db.Glance(ctx, look(book.follow)); errors.Is(err, errBehind) {
		err = e.db.Read(ctx, look(book.load))
	}
	return found, err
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
