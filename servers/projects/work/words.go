package work

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// split cuts text at the runes that are outside braces and match at.
func split(text string, at func(rune) bool) []string {
	var pieces []string
	depth, start, escaped := 0, 0, false
	for i, r := range text {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = strings.IndexAny(text[i+1:min(i+2, len(text))], `\{}`) == 0
		case r == '{':
			depth++
		case r == '}':
			depth = max(depth-1, 0)
		case depth == 0 && at(r):
			pieces = append(pieces, text[start:i])
			_, size := utf8.DecodeRuneInString(text[i:])
			start = i + size
		}
	}
	return append(pieces, text[start:])
}

func isSemicolon(r rune) bool { return r == ';' || r == '\n' || r == '；' || r == '、' }
func isComma(r rune) bool     { return r == ',' || r == '，' }
func isBlank(s string) bool   { return strings.TrimSpace(s) == "" }

// fields cuts text into words, which keep their braces. A comma is a word.
func fields(text string) []string {
	var words []string
	for i, piece := range split(text, isComma) {
		if i > 0 {
			words = append(words, ",")
		}
		for _, word := range split(piece, unicode.IsSpace) {
			// "A.L.Byron" is two words.
			if dot := strings.LastIndexByte(word, '.') + 1; dot > 0 && len(word)-dot > 2 && word[dot] != '-' && isDottedInitials(word[:dot]) && !isUpper(word[dot:]) {
				words, word = append(words, word[:dot]), word[dot:]
			}
			if word != "" {
				words = append(words, word)
			}
		}
	}
	return words
}

// among reports whether word, without its case and full stops, is in list,
// whose words each have a space on both sides.
func among(word, list string) bool {
	return len(word) < 16 && strings.Contains(list, " "+strings.ToLower(strings.ReplaceAll(word, ".", ""))+" ") && !strings.Contains(word, " ")
}

// isEnclosed reports whether one pair of braces holds the whole word.
func isEnclosed(word string) bool {
	return strings.HasPrefix(word, "{") && strings.HasSuffix(word, "}") && len(split(word, func(rune) bool { return true })) == 1
}

func isUpper(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}

// isLower reports whether word is all in lower case, as a particle is.
func isLower(word string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "'’"))
	return unicode.IsLower(r) && !strings.ContainsFunc(word, unicode.IsUpper)
}

func isCJK(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana)
}

func mapped(words []string, f func(string) string) []string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = f(word)
	}
	return out
}

// join makes plain text of words.
func join(words []string) string { return unbrace(strings.Join(words, " ")) }

// unbrace removes braces and undoes [escape].
func unbrace(s string) string {
	if !strings.ContainsAny(s, `\{}`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(`\{}`, s[i+1]) >= 0 {
			i++
		} else if s[i] == '{' || s[i] == '}' {
			continue
		}
		b.WriteByte(s[i])
	}
	return strings.TrimSpace(b.String())
}

// escape keeps the braces in s from grouping words.
func escape(s string) string {
	for _, special := range []string{`\`, "{", "}"} {
		s = strings.ReplaceAll(s, special, `\`+special)
	}
	return s
}
