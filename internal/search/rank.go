package search

import (
	"slices"
)

// A sieve says which items a search may return.
type sieve func(at slot) bool

// rank scores the items that pass the sieve, and returns them in no order.
func (s *session) rank(q *question, clues []clue, whole float32, passes sieve) ([]hit, error) {
	v := s.view
	if q.literal {
		passes = v.withEach(clues, len(q.phrases)+len(q.prefixes), passes)
	}
	// One word asks for the items that have it, not for those around them.
	neighbours := !q.literal && !q.onlyDates && q.words() > 1
	v.board.reset(len(v.facts))
	v.scoreText(clues, neighbours)
	if q.vector != nil {
		if err := s.scoreMeaning(q, passes, neighbours); err != nil {
			return nil, err
		}
	}
	if q.periods != nil {
		s.scoreDates(q, whole)
	}

	hits := make([]hit, 0, len(v.board.touched))
	for _, at := range v.board.touched {
		f, t := &v.facts[at], &v.board.tallies[at]
		if t.own == 0 && t.meaning < leastMeaning && (!neighbours || f.sitting <= unnamed) || !passes(at) {
			continue
		}
		score := t.score * (1 + importantStep*(float32(f.importance)-usualImportance))
		if slices.Contains(q.names, f.subject) {
			score *= 1 + subjectWeight
		}
		if f.asks && f.sitting > unnamed {
			score *= askingShare
		}
		if q.asksWhen && f.about.first != 0 {
			score *= 1 + whenWeight
		}
		hits = append(hits, hit{v.idOf(at), at, score})
	}
	if neighbours {
		v.favourSittings(hits)
	}
	return hits, nil
}

// words counts the words that the question looks for.
func (q *question) words() (n int) {
	for _, t := range q.terms {
		if !t.Extra {
			n++
		}
	}
	return n + len(q.prefixes)
}

// withEach narrows a sieve to the items that have all of the exact clues.
func (v *view) withEach(clues []clue, wanted int, passes sieve) sieve {
	has := map[slot]int{}
	for _, c := range clues {
		if c.exact {
			v.each(c.postings, func(at slot, _ int) { has[at]++ })
		}
	}
	return func(at slot) bool { return has[at] == wanted && passes(at) }
}

// leaders is how many of the best hits speak for their sittings.
const leaders = 32

// favourSittings gives each hit a share of the best score in its sitting, where
// the sitting has a name.
func (v *view) favourSittings(hits []hit) {
	top := slices.Clone(best(hits, leaders))
	var among [1024]bool // a quick test for a sitting that has no leader
	for _, leader := range top {
		among[v.facts[leader.at].sitting>>2%1024] = true
	}
	for i, h := range hits {
		f, share := &v.facts[h.at], h.score
		if f.sitting > unnamed && among[f.sitting>>2%1024] {
			if at := slices.IndexFunc(top, func(leader hit) bool { return f.beside(&v.facts[leader.at]) }); at >= 0 {
				share = top[at].score
			}
		}
		hits[i].score += sittingWeight * share
	}
}

// longText is the most words of a question. More are a description, of which
// an item need only answer a part.
const longText = 10

// trim drops the hits that do not fit: all of them, if none has enough of the question.
func (v *view) trim(q *question, hits []hit) []hit {
	var top, fit float32
	for _, h := range hits {
		t := &v.board.tallies[h.at]
		top, fit = max(top, h.score), max(fit, t.own+t.meaning+secondClue*float32(min(max(t.clues, 1)-1, 2)))
	}
	least := float32(leastFit)
	if q.words() > longText {
		least = 0.7 / tellingWords
	}
	if q.vector != nil && q.words() <= longText && !q.partly {
		least = leastFitWithMeaning
	}
	if fit < least {
		return nil
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return h.score < top*tailShare })
}

// versions is how many of the best hits are compared for newer versions.
const versions = 5

// newestFirst moves a hit above an older one that says much the same, since it
// is likely to be its correction. hits are in order.
func (v *view) newestFirst(hits []hit) {
	hits = hits[:min(len(hits), versions)]
	for i := 1; i < len(hits); i++ {
		h, f := hits[i], &v.facts[hits[i].at]
		place := slices.IndexFunc(hits[:i], func(older hit) bool {
			g := &v.facts[older.at]
			return (f.seconds > g.seconds || f.seconds == g.seconds && f.seconds != 0 && h.id > older.id) && v.sketches[h.at].alike(&v.sketches[older.at]) &&
				h.score >= newerShare*older.score && v.board.tallies[h.at].own >= v.board.tallies[older.at].own &&
				f.importance+2 >= g.importance
		})
		if place >= 0 {
			copy(hits[place+1:i+1], hits[place:i])
			hits[place] = h
		}
	}
}
