// Package suggest matches names as models and people misspell them.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Key returns what the spellings of one name have in common: searchMemories,
// search-memories and Search_Memories have the same key.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Nearest returns the index of the name that is most like wrong, or -1 if none
// is like it at all.
func Nearest(wrong string, names []string) int {
	key := Key(fmt.Sprintf("%.100s", wrong))
	best, least := -1, 0.6
	first, rest, _ := strings.Cut(fmt.Sprintf("%.100s", wrong), "_")
	turned := Key(rest + first) // project_get for get_project
	for i, name := range names {
		if name = Key(name); name == turned && !slices.Contains(names, wrong) {
			return i
		}
		unlike := float64(levenshtein.ComputeDistance(key, name)) / float64(max(len(key), len(name), 1))
		if min(len(key), len(name)) > 1 && (strings.Contains(name, key) || strings.Contains(key, name)) {
			unlike /= 3
		}
		if unlike < least {
			best, least = i, unlike
		}
	}
	return best
}

// Hint returns ` Did you mean NAME?` for the nearest name, or "".
func Hint(wrong string, names []string) string {
	if i := Nearest(wrong, names); i >= 0 {
		return " Did you mean " + names[i] + "?"
	}
	return ""
}
