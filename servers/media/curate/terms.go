package curate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crow-mcp/crow/servers/media/library"
)

// filler is the words that say nothing of what a text is about.
const filler = " a about after against all an and are as at be been before but by can could for from has have he her his how i in into is it its" +
	" may more new not of off on or our out over s said say says she than that the their they this to up was we were what when who why" +
	" will with would you your das de del der des die du el en et la le les los und "

// terms are the telling words of a text, without their endings, sorted, each once.
type terms []string

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

func termsOf(text string) (t terms) {
	for _, word := range wordsOf(library.Fold(text)) {
		switch letters := []rune(word); {
		case len(letters) > 1 && slices.ContainsFunc(letters, unspaced):
			for i := range letters[1:] {
				t = append(t, string(letters[i:i+2]))
			}
		case !strings.Contains(filler, " "+word+" "):
			t = append(t, stem(word))
		}
	}
	slices.Sort(t)
	return slices.Compact(t)
}

// unspaced reports whether r's script has no spaces, so that pairs of characters stand in for words.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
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
	for _, term := range t {
		if _, found := slices.BinarySearch(other, term); found {
			n++
		}
	}
	return n
}

func (t terms) covers(other terms) bool { return other.shared(t) == len(other) }

// likeness is the Dice coefficient, from 0 to 1.
func (t terms) likeness(other terms) float64 {
	return 2 * float64(t.shared(other)) / float64(len(t)+len(other))
}
