package curate

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow/servers/media/library"
)

// filler is the words that say nothing of what a text is about.
const filler = "a about after against all an and are as at be been before but by can could for from has have he her his how i in into is it its" +
	" may more new not of off on or our out over s said say says she than that the their they this to up was we were what when who why" +
	" will with would you your das de del der des die du el en et la le les los und"

var isFiller = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(filler) {
		set[word] = true
	}
	return set
})

// terms are the hashes of a text's telling words, without their endings, sorted, each once.
type terms []uint64

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
}

func termsOf(text string) terms {
	words := wordsOf(library.Fold(text))
	t := make(terms, 0, len(words))
	for _, word := range words {
		if strings.ContainsFunc(word, unspaced) && utf8.RuneCountInString(word) > 1 {
			letters := []rune(word)
			for i := range letters[1:] {
				t = append(t, xxhash.Sum64String(string(letters[i:i+2])))
			}
		} else if !isFiller()[word] {
			t = append(t, xxhash.Sum64String(stem(word)))
		}
	}
	slices.Sort(t)
	return slices.Compact(t)
}

// unspaced reports whether r's script has no spaces, so that pairs of characters stand in for words.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "s", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			word = rest
		}
	}
	return word
}

// specificsOf returns the terms of a headline's numbers and capitalised words. A first
// word has a capital anyway, and so has every word of a headline in title case.
func specificsOf(headline string) terms {
	words := wordsOf(headline)
	lower := func(word string) bool { return unicode.IsLower([]rune(word)[0]) && len(termsOf(word)) > 0 }
	titleCase := !slices.ContainsFunc(words, lower)
	var specific []string
	for i, word := range words {
		if first := []rune(word)[0]; unicode.IsDigit(first) || unicode.IsUpper(first) && i > 0 && !titleCase {
			specific = append(specific, word)
		}
	}
	return termsOf(strings.Join(specific, " "))
}

func (t terms) shared(other terms) (n int) {
	for len(t) > 0 && len(other) > 0 {
		switch {
		case t[0] < other[0]:
			t = t[1:]
		case t[0] > other[0]:
			other = other[1:]
		default:
			t, other, n = t[1:], other[1:], n+1
		}
	}
	return n
}

func (t terms) covers(other terms) bool { return other.shared(t) == len(other) }

// likeness is the Dice coefficient, from 0 to 1.
func (t terms) likeness(other terms) float64 {
	return 2 * float64(t.shared(other)) / float64(len(t)+len(other))
}
