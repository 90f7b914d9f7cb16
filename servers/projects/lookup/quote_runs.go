package lookup

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

const (
	maxRuns = 100
	// An ellipsis stands for up to a few pages, and an insertion for a few words.
	ellipsisGap  = 2000
	insertionGap = 6
	// edgeMarks are the quoter's to change where a quote starts, stops or skips.
	edgeMarks = ".,;:!?-()。、，；：！？"
)

// editorial matches what a quoter adds: an ellipsis, or (group 1) an insertion.
var editorial = sync.OnceValue(func() *regexp.Regexp {
	const ellipsis = `(?:…+|\.(?:\pZ?\.){2,})`
	return regexp.MustCompile(`[\[(]\pZ?` + ellipsis + `\pZ?[\])]|` + ellipsis + `|(\[[^\[\]]*\])`)
})

// A run is a part of a quote that the text must hold unchanged.
type run struct {
	keys []string
	// gap is the most tokens that may lie between the run before and this one.
	gap int
	// partOf is set for what is left of a word with brackets, as in "walk[ed]".
	partOf func(word, part string) bool
}

func runsOf(quote string, compounds map[compound]bool) []run {
	quote = strings.ReplaceAll(quote, "[sic]", " ")
	var runs []run
	var gap, at int
	var inWord bool // whether the last brackets were part of a word
	add := func(keys []string, partOf func(word, part string) bool) {
		if len(keys) > 0 {
			runs, gap = append(runs, run{keys, gap, partOf}), 0
		}
	}
	for _, mark := range append(editorial().FindAllStringSubmatchIndex(quote, -1), []int{len(quote), len(quote), -1}) {
		part := quote[at:mark[0]]
		keys := crow.Map(mend(part, tokenise(part), compounds), func(t token) string { return t.key })
		lastRune, _ := utf8.DecodeLastRuneInString(part)
		insertion := mark[2] >= 0
		endsInWord := insertion && isLetter(lastRune)

		if inWord && isLetter(first(part)) {
			if len(keys) == 1 && endsInWord {
				add(keys, strings.Contains)
			} else {
				add(keys[:1], strings.HasSuffix)
			}
			keys = keys[1:]
		}
		for !inWord && len(keys) > 0 && strings.Contains(edgeMarks, keys[0]) {
			keys, gap = keys[1:], gap+1
		}
		inWord = endsInWord || insertion && isLetter(first(quote[mark[1]:]))
		var trimmed int
		for !inWord && len(keys) > 0 && strings.Contains(edgeMarks, keys[len(keys)-1]) {
			keys, trimmed = keys[:len(keys)-1], trimmed+1
		}
		if endsInWord && len(keys) > 0 {
			add(keys[:len(keys)-1], nil)
			add(keys[len(keys)-1:], strings.HasPrefix)
		} else {
			add(keys, nil)
		}

		switch {
		case !insertion:
			gap += ellipsisGap
		case !inWord:
			gap += trimmed + max(insertionGap, len(tokenise(quote[mark[0]:mark[1]])))
		}
		at = mark[1]
	}
	return runs
}

// starts yields each place, from the token at from on, where the run occurs.
// It is the search of Knuth, Morris and Pratt.
func (r run) starts(text []token, from int) iter.Seq[int] {
	fallback := make([]int, len(r.keys)+1)
	extend := func(matched int, key string) int {
		for matched > 0 && (matched == len(r.keys) || r.keys[matched] != key) {
			matched = fallback[matched]
		}
		if r.keys[matched] == key || r.partOf != nil && r.partOf(key, r.keys[0]) {
			matched++
		}
		return matched
	}
	for i := 1; i < len(r.keys); i++ {
		fallback[i+1] = extend(fallback[i], r.keys[i])
	}
	return func(yield func(int) bool) {
		for i, matched := from, 0; i < len(text); i++ {
			if matched = extend(matched, text[i].key); matched == len(r.keys) && !yield(i+1-matched) {
				return
			}
		}
	}
}
