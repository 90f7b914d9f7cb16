package search

import (
	"math/bits"
	"slices"

	"github.com/crow-mcp/crow"
)

// A sketch has a bit for each word of a text. Of a long text it takes the
// words with the lowest hashes, which is the same sample in any text like it.
type sketch [2]uint64

const sketchWords = 24

func sketchOf(hashes []uint32) (s sketch) {
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	for _, h := range hashes[:min(len(hashes), sketchWords)] {
		s.set(h)
	}
	return s
}

func sketchOfTerms(terms []string) sketch { return sketchOf(crow.Map(terms, hash)) }

func (s *sketch) set(hash uint32) { s[hash/64%2] |= 1 << (hash % 64) }

func (s *sketch) size() int { return s.shared(s) }

func (s *sketch) shared(other *sketch) int {
	return bits.OnesCount64(s[0]&other[0]) + bits.OnesCount64(s[1]&other[1])
}

// alike reports whether two texts of about one length share half the words of the shorter.
func (s *sketch) alike(other *sketch) bool {
	common, a, b := s.shared(other), s.size(), other.size()
	return 2*common >= min(a, b) && 4*common >= max(a, b)
}
