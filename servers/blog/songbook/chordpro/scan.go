package chordpro

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

type tokenKind int

const (
	lyricLine tokenKind = iota
	tabLine
	blankLine
	header
	directive
)

// A token is a line of a chart, or a directive within one.
type token struct {
	kind tokenKind
	// name is the full name of a header line or a known directive, in lower case.
	name  string
	value string
	// at is the offset of value in the chart.
	at int
}

// trimmed returns the token without the white space around its value.
func (t token) trimmed() token {
	rest := strings.TrimLeftFunc(t.value, unicode.IsSpace)
	t.at += len(t.value) - len(rest)
	t.value = strings.TrimRightFunc(rest, unicode.IsSpace)
	return t
}

// HeaderNames returns the names of a song's header lines.
func HeaderNames() []string {
	return []string{"key", "artist", "album", "tempo", "time", "capo", "tuning", "audio"}
}

// directiveName returns the full name of a directive, or "" if it is unknown.
func directiveName(written string) string {
	switch name := strings.ToLower(written); name {
	case "t":
		return "title"
	case "st":
		return "subtitle"
	case "comment", "c", "comment_italic", "ci", "comment_box", "cb", "highlight":
		return "comment"
	case "title", "subtitle", "artist", "album", "key", "tempo", "time", "capo", "tuning", "chorus":
		return name
	default:
		for _, kind := range []string{"verse", "chorus", "bridge", "tab"} {
			for _, edge := range []string{"start_of_", "end_of_"} {
				if name == edge+kind || name == edge[:1]+"o"+kind[:1] {
					return edge + kind
				}
			}
		}
		return ""
	}
}

var directivePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{[\s\pZ]*([A-Za-z][\w-]*)(?:[\s\pZ]*:|[\s\pZ]|\b)([^{}]*)\}`)
})

// CutHeader parts a line such as "**Key:** Am" into its name, in lower case, and
// all that follows. The colon may stand inside or after the asterisks. For any
// other line the name is "".
func CutHeader(line string) (name, rest string) {
	rest, bold := strings.CutPrefix(line, "**")
	name, rest, closed := strings.Cut(rest, "**")
	name, colon := strings.CutSuffix(name, ":")
	if !colon {
		rest, colon = strings.CutPrefix(rest, ":")
	}
	if !bold || !closed || !colon {
		return "", line
	}
	return strings.ToLower(name), rest
}

// scan yields a chart's tokens in order. Both [Parse] and [Transpose] read
// through it, so they agree on what is a chord.
func scan(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		inTab := false
		var tokens []token
		for at := len(text) - len(strings.TrimPrefix(text, "\ufeff")); at < len(text); {
			line := text[at:]
			if end := strings.IndexAny(line, "\r\n"); end >= 0 {
				line = line[:end]
			}
			tokens = scanLine(tokens[:0], token{value: line, at: at}, inTab)
			for _, t := range tokens {
				if strings.Contains(t.name, "_of_") {
					inTab = t.name == "start_of_tab"
				}
				if !yield(t) {
					return
				}
			}
			if at += len(line) + 1; strings.HasPrefix(text[at-1:], "\r\n") {
				at++
			}
		}
	}
}

// scanLine appends the tokens of one line.
func scanLine(tokens []token, whole token, inTab bool) []token {
	line := whole.trimmed()
	switch {
	case line.value == "":
		return append(tokens, token{kind: blankLine})
	case inTab && !directivePattern().MatchString(line.value):
		return append(tokens, token{kind: tabLine, value: strings.TrimRightFunc(whole.value, unicode.IsSpace), at: whole.at})
	case line.value[0] == '#':
		return tokens
	case !strings.ContainsAny(line.value, "{*"):
		return append(tokens, line)
	}
	if name, rest := CutHeader(line.value); slices.Contains(HeaderNames(), name) {
		return append(tokens, token{header, name, rest, line.at + len(line.value) - len(rest)}.trimmed())
	}
	from := 0
	textUpTo := func(end int) {
		if t := (token{lyricLine, "", line.value[from:end], line.at + from}).trimmed(); t.value != "" {
			if inTab {
				t.kind = tabLine
			}
			tokens = append(tokens, t)
		}
	}
	for _, m := range directivePattern().FindAllStringSubmatchIndex(line.value, -1) {
		name := directiveName(line.value[m[2]:m[3]])
		if name == "" && m[0] > from {
			continue // Braces within the lyrics.
		}
		textUpTo(m[0])
		tokens = append(tokens, token{directive, name, line.value[m[4]:m[5]], line.at + m[4]}.trimmed())
		if from = m[1]; strings.Contains(name, "_of_") {
			inTab = name == "start_of_tab"
		}
	}
	textUpTo(len(line.value))
	return tokens
}

// brackets yields the offset and the text of what stands in each [pair].
func brackets(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) {
			if text[i] == '[' {
				start = i + 1
			} else if text[i] == ']' && start > 0 {
				if !yield(start, text[start:i]) {
					return
				}
				start = 0
			}
		}
	}
}
