package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/words"
)

// Lengths of a word, in letters. A shorter one is too easily another word.
const (
	oneTypoFrom  = 5
	twoTyposFrom = 9
	maxTypos     = 8 // words that are corrected in one question
)

func stemOf(word string) string {
	if tokens := words.Tokens(word); len(tokens) > 0 {
		return tokens[0].Term
	}
	return word
}

// corrected returns the items with the commonest term that t may be a
// misspelling of. It is for a term that no item has.
func (s *session) corrected(t words.Token) (best postings, err error) {
	word := []rune(t.Word)
	if t.Extra || len(word) < oneTypoFrom || strings.ContainsFunc(t.Word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return best, nil
	}
	known, err := s.wordsFrom(word[0])
	if err != nil {
		return best, err
	}
	slips := slipsOf(word)
	guesses := []string{slips[0]} // the first two letters, swapped
	for distance := 1; distance <= 2 && best.size() == 0; distance++ {
		for _, term := range known {
			if distance == 1 && (slices.Contains(slips, term) || near(t, term, 1)) ||
				distance == 2 && len(word) >= twoTyposFrom && (near(t, term, 2) || slipsInEnding(t.Word, term)) {
				guesses = append(guesses, term)
			}
		}
		for _, guess := range guesses {
			p, err := s.postings(guess)
			if err != nil {
				return best, err
			}
			if s.view.count(p) > s.view.count(best) {
				best = p
			}
		}
	}
	return best, nil
}

func near(t words.Token, term string, distance int) bool {
	for _, form := range [...]string{t.Term, t.Word} {
		if gap := len(form) - len(term); len(term) >= oneTypoFrom-1 && max(gap, -gap) <= 2*distance &&
			levenshtein.ComputeDistance(form, term) <= distance {
			return true
		}
	}
	return false
}

// slipsInEnding reports whether word is a stem and a common ending with one
// wrong letter, which kept the ending from being taken off.
func slipsInEnding(word, stem string) bool {
	rest, ok := strings.CutPrefix(word, stem)
	return ok && len(stem) >= oneTypoFrom && slices.ContainsFunc(commonEndings(), func(ending string) bool {
		return levenshtein.ComputeDistance(rest, ending) == 1 && stemOf(stem+ending) == stem
	})
}

// slipsOf returns the stems of word with two letters swapped or a doubled
// letter single. These find a slip in an ending, which stemming would miss.
func slipsOf(word []rune) (stems []string) {
	for i := range len(word) - 1 {
		other := slices.Clone(word)
		if other[i] == other[i+1] {
			other = slices.Delete(other, i, i+1)
		} else {
			other[i], other[i+1] = other[i+1], other[i]
		}
		stems = append(stems, stemOf(string(other)))
	}
	return stems
}

// wordsFrom returns the terms without digits that start with a letter, in order.
// Some may be of items that are gone.
func (s *session) wordsFrom(letter rune) ([]string, error) {
	v := s.view
	if all, known := v.vocabulary[letter]; known {
		return all, nil
	}
	list, err := crow.One[string](s.ctx, s.db, s.sql(`SELECT group_concat(term, ' ') FROM {table}_terms
		WHERE term >= ? AND term < ? AND term NOT GLOB '*[0-9]*'`), string(letter), string(letter+1))
	if err != nil {
		return nil, err
	}
	v.vocabulary[letter] = strings.Fields(list)
	for term := range v.fresh {
		v.learn(term)
	}
	return v.vocabulary[letter], nil
}

// learn adds a fresh term to the vocabulary, if that of its first letter has been read.
func (v *view) learn(term string) {
	letter, _ := utf8.DecodeRuneInString(term)
	if all, known := v.vocabulary[letter]; known && !strings.ContainsAny(term, "0123456789") {
		if at, has := slices.BinarySearch(all, term); !has {
			v.vocabulary[letter] = slices.Insert(all, at, term)
		}
	}
}
