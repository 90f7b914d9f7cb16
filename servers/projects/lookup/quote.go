package lookup

import (
	"slices"
	"unicode"

	"github.com/crow-mcp/crow"
	"golang.org/x/text/unicode/norm"
)

const maxNearest = 600 // characters

// A Match is the outcome of looking for a quote.
type Match struct {
	Found bool
	// Nearest is, for a quote that was not found, the passage most like it. It
	// is empty if none has half of the quote's words.
	Nearest string
}

// FindQuote reports whether text holds quote. It forgives white space, letter
// case, the form of quotation marks and dashes, ligatures, hyphenation at line
// ends, ellipses and [bracketed] insertions, but no changed word or number.
//
// It reads the text once for each run of words between ellipses and brackets.
// A quote of more than 100 runs is not found, so the time is linear.
func FindQuote(text, quote string) Match {
	text, quote = norm.NFC.String(text), norm.NFC.String(quote)
	have, want := tokenise(text), tokenise(quote)
	compounds := map[compound]bool{}
	addCompounds(compounds, have)
	addCompounds(compounds, want)
	have = mend(text, have, compounds)
	if holds(have, runsOf(quote, compounds)) {
		return Match{Found: true}
	}
	return Match{Nearest: nearest(text, have, mend(quote, want, compounds))}
}

// holds reports whether the runs occur in order, each within its gap of the last.
func holds(text []token, runs []run) bool {
	if len(runs) == 0 || len(runs) > maxRuns {
		return false
	}
	ends := []int{0} // where the runs so far can end, in ascending order
	runs[0].gap = len(text)
	for i, r := range runs {
		var reached []int
		last := 0
		for start := range r.starts(text, ends[0]) {
			for last+1 < len(ends) && ends[last+1] <= start {
				last++
			}
			end := start + len(r.keys)
			cutsWord := i == 0 && text[start].tied || i == len(runs)-1 && end < len(text) && text[end].tied
			if start-ends[last] <= r.gap && !cutsWord {
				reached = append(reached, end)
			}
		}
		if ends = reached; len(ends) == 0 {
			return false
		}
	}
	return true
}

// nearest slides a window as long as the quote over the text, and returns the
// place where the two share most words.
func nearest(text string, have, want []token) string {
	isSign := func(t token) bool { return unicode.IsPunct(first(t.key)) && len(t.key) == len(string(first(t.key))) }
	have, want = slices.DeleteFunc(have, isSign), slices.DeleteFunc(want, isSign)
	lacking := map[string]int{}
	for _, t := range want {
		lacking[t.key]++
	}
	var shared, best, bestEnd int
	count := func(t token, step int) {
		if n, wanted := lacking[t.key]; wanted {
			lacking[t.key] = n - step
			shared += max(n, 0) - max(n-step, 0)
		}
	}
	for i, t := range have {
		if i >= len(want) {
			count(have[i-len(want)], -1)
		}
		if count(t, 1); shared > best {
			best, bestEnd = shared, i
		}
	}
	if best == 0 || 2*best < len(want) {
		return ""
	}
	const margin = 3 // words, for a change at either end
	from, to := have[max(bestEnd+1-len(want)-margin, 0)], have[min(bestEnd+margin, len(have)-1)]
	return crow.Clip(crow.OneLine(text[from.start:to.end]), maxNearest)
}
