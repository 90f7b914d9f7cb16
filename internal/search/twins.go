package search

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/crow-mcp/crow"
)

const (
	// Twins have at least twinShare of all their terms in common.
	twinShare = 0.7
	// An item is compared with the newest maxRivals groups that have one of its rarest terms.
	maxRivals = 32
)

// A bag is an item's terms, as numbers, with the rarest first.
type bag struct {
	id    crow.ID
	terms []int32
	bits  sketch // one for each term
}

// Twins implements [crow.Searcher]. Two sets that overlap enough must share
// one of their first few terms, in any fixed order. With the rarest first, that
// leaves each item only a few others to be compared with.
func (e *Engine) Twins(ctx context.Context, table string) ([][]crow.ID, error) {
	x, err := e.index(table)
	if err != nil {
		return nil, err
	}
	bags, terms, err := x.bags(ctx, e.db)
	if err != nil {
		return nil, err
	}
	groups := make([][]crow.ID, len(bags)) // by the place of a group's first item
	firsts := make([][]int32, terms)       // the groups that have a term among their rarest
	for i, b := range bags {
		rarest := b.terms[:min(len(b.terms), len(b.terms)-int(twinShare*float64(len(b.terms)))+1)]
		group := b.groupAmong(bags, firsts, rarest)
		if group < 0 {
			group = int32(i)
			for _, term := range rarest {
				firsts[term] = append(firsts[term], group)
			}
		}
		groups[group] = append(groups[group], b.id)
	}
	return slices.DeleteFunc(groups, func(group []crow.ID) bool { return len(group) < 2 }), nil
}

func (b bag) groupAmong(bags []bag, firsts [][]int32, rarest []int32) int32 {
	for _, term := range rarest {
		rivals := firsts[term]
		for _, rival := range rivals[max(0, len(rivals)-maxRivals):] {
			if b.isTwin(bags[rival]) {
				return rival
			}
		}
	}
	return -1
}

func (b bag) isTwin(other bag) bool {
	// Each bit that only one has stands for a term that the other lacks, which rules out most at a glance.
	apart := b.bits.size() + other.bits.size() - 2*b.bits.shared(&other.bits)
	if float64(apart) > (1-twinShare)/(1+twinShare)*float64(len(b.terms)+len(other.terms))+1 {
		return false
	}
	common := shared(b.terms, other.terms)
	return float64(common) >= twinShare*float64(len(b.terms)+len(other.terms)-common)
}

// bags reads every item, and returns too the number of different terms.
func (x *index) bags(ctx context.Context, db crow.Querier) (bags []bag, terms int, err error) {
	numbers := map[string]int32{}
	var uses []int32
	err = db.Query(ctx, x.sql("SELECT id, coalesce({first}, '') FROM {table} WHERE {live} ORDER BY id"), nil, func(row *sql.Rows) error {
		var b bag
		var text string
		err := row.Scan(&b.id, &text)
		for _, term := range tellingTerms(text) {
			number, known := numbers[term]
			if !known {
				number, uses = int32(len(uses)), append(uses, 0)
				numbers[term] = number
			}
			uses[number]++
			b.terms = append(b.terms, number)
			b.bits.set(uint32(number))
		}
		bags = append(bags, b)
		return cmp.Or(err, ctx.Err())
	})

	byRarity := make([]int32, len(uses))
	for i := range byRarity {
		byRarity[i] = int32(i)
	}
	slices.SortStableFunc(byRarity, func(a, b int32) int { return cmp.Compare(uses[a], uses[b]) })
	places := make([]int32, len(uses))
	for place, number := range byRarity {
		places[number] = int32(place)
	}
	for _, b := range bags {
		for i, number := range b.terms {
			b.terms[i] = places[number]
		}
		slices.Sort(b.terms)
	}
	return bags, len(uses), err
}
