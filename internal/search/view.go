package search

import (
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// A slot is an item's place in a view. Consecutive ids have consecutive slots.
type slot = int32

// A posting says that an item has a term, and how often, up to maxCount.
type posting uint32

const maxCount = 15

func postingOf(at slot) posting { return posting(at)<<4 | 1 }
func (p posting) slot() slot    { return slot(p >> 4) }
func (p posting) count() int    { return int(p & maxCount) }

// appendPosting counts one more use of a term. An item's uses come together.
func appendPosting(list []posting, at slot) []posting {
	last := len(list) - 1
	if last < 0 || list[last].slot() != at {
		return append(list, postingOf(at))
	}
	if list[last].count() < maxCount {
		list[last]++
	}
	return list
}

// A view is a collection as this process knows it.
type view struct {
	epoch int64
	seen  int64 // the last change taken in

	blocks   []int64        // the block of ids behind each run of slots
	starts   map[int64]slot // and the reverse
	facts    []traits       // by slot
	sketches []sketch       // likewise
	items    int
	length   int // of all items together

	stored     map[string][]posting // read from FTS5, and out of date for fresh items
	storedSize int
	fresh      map[string][]posting
	freshTerms map[slot]string // in order, between spaces
	freshSize  int

	vocabulary map[rune][]string // the words, by first letter
	signs      signs
	board      board
}

func newView() *view {
	return &view{
		starts: map[int64]slot{}, stored: map[string][]posting{},
		fresh: map[string][]posting{}, freshTerms: map[slot]string{},
		vocabulary: map[rune][]string{},
	}
}

func (v *view) slotOf(id crow.ID) slot {
	block := int64(id) / blockSize
	start, ok := v.starts[block]
	if !ok {
		start = slot(len(v.facts))
		v.starts[block] = start
		v.blocks = append(v.blocks, block)
		v.facts = append(v.facts, make([]traits, blockSize)...)
		v.sketches = append(v.sketches, make([]sketch, blockSize)...)
	}
	return start + slot(id%blockSize)
}

func (v *view) idOf(at slot) crow.ID {
	return crow.ID(v.blocks[at/blockSize]*blockSize + int64(at%blockSize))
}

func (v *view) setFacts(at slot, f facts) {
	old := v.facts[at]
	v.items += int(min(f.length, 1)) - int(min(old.length, 1))
	v.length += int(f.length) - int(old.length)
	v.facts[at], v.sketches[at] = f.traits, f.sketch
}

// replace gives an item new terms and facts. With neither, it removes the item.
func (v *view) replace(id crow.ID, terms []string, f facts) {
	at := v.slotOf(id)
	old := strings.Fields(v.freshTerms[at])
	slices.Sort(old)
	for _, term := range slices.Compact(old) {
		list := slices.DeleteFunc(v.fresh[term], func(p posting) bool { return p.slot() == at })
		if v.fresh[term] = list; len(list) == 0 {
			delete(v.fresh, term)
		}
	}
	for _, term := range terms {
		list := v.fresh[term]
		if list == nil {
			v.learn(term)
		}
		v.fresh[term] = appendPosting(list, at)
	}
	v.freshTerms[at] = " " + strings.Join(terms, " ") + " "
	v.freshSize += 1 + len(terms)
	f.fresh = true
	v.setFacts(at, f)
}

// postings are the items that have one term.
type postings struct{ stored, fresh []posting }

// size is near the number of items: it counts a fresh one twice if it is stored too.
func (p postings) size() int { return len(p.stored) + len(p.fresh) }

// each calls f for every item of p.
func (v *view) each(p postings, f func(at slot, count int)) {
	for _, entry := range p.stored {
		if at := entry.slot(); !v.facts[at].fresh {
			f(at, entry.count())
		}
	}
	for _, entry := range p.fresh {
		f(entry.slot(), entry.count())
	}
}

// count returns the number of items in p.
func (v *view) count(p postings) (n int) {
	if len(v.freshTerms) == 0 {
		return p.size()
	}
	v.each(p, func(slot, int) { n++ })
	return n
}
