// Package highlight marks the comments, strings, numbers and keywords of code.
//
//	html := highlight.HTML("go", `fmt.Println("hello")`)
package highlight

import (
	"html"
	"strings"
)

// ClassPrefix starts the name of every class that [HTML] uses.
const ClassPrefix = "hl-"

// HTML returns code, escaped, with spans whose classes are [ClassPrefix] and
// comment, string, number, keyword, name, added or removed. Code in an unknown
// language has none. The time is proportional to the length.
func HTML(languageName, code string) string {
	lang, known := languages()[strings.ToLower(languageName)]
	if !known {
		return html.EscapeString(code)
	}
	var out strings.Builder
	for at := 0; at < len(code); {
		class, length := lang.token(code[:at], code[at:])
		text := html.EscapeString(code[at : at+length])
		if class != "" {
			text = `<span class="` + ClassPrefix + class + `">` + text + "</span>"
		}
		out.WriteString(text)
		at += length
	}
	return out.String()
}

// token returns the class and length of what rest starts with.
func (l *language) token(before, rest string) (class string, length int) {
	if l.scan != nil {
		return l.scan(before, rest)
	}
	previous := byte('\n')
	if before != "" {
		previous = before[len(before)-1]
	}
	for i := 0; i < len(l.blocks); i += 2 {
		if strings.HasPrefix(rest, l.blocks[i]) {
			return "comment", through(rest, len(l.blocks[i]), l.blocks[i+1])
		}
	}
	for _, mark := range l.comments {
		if strings.HasPrefix(rest, mark) && (mark != "#" || previous <= ' ') {
			return "comment", lineLength(rest)
		}
	}
	for _, quote := range l.longQuotes {
		if strings.HasPrefix(rest, quote) {
			return "string", through(rest, len(quote), quote)
		}
	}
	if strings.IndexByte(l.quotes, rest[0]) >= 0 && (!l.data || !inWord(previous)) {
		length = quotedLength(rest)
		if l.data && strings.HasPrefix(rest[length:], ":") {
			return "name", length
		}
		return "string", length
	}
	return l.word(rest)
}

func (l *language) word(rest string) (class string, length int) {
	numeric := rest[0] >= '0' && rest[0] <= '9'
	for length < len(rest) && (inWord(rest[length]) || numeric && rest[length] == '.' || l.data && length > 0 && rest[length] == '-') {
		length++
	}
	word, after := rest[:length], rest[length:]
	if l.anyCase {
		word = strings.ToLower(word)
	}
	switch {
	case length == 0:
		return "", 1
	case numeric:
		return "number", length
	case l.keywords[word]:
		return "keyword", length
	case strings.HasPrefix(after, "("),
		l.data && (strings.HasPrefix(after, ": ") || strings.HasPrefix(after, ":\n") || strings.HasPrefix(after, " =")):
		return "name", length
	}
	return "", length
}

func inWord(b byte) bool {
	return b == '_' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// through returns the length of text up to and with the first end after from, or else all of it.
func through(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// quotedLength measures a string, which ends with its line at the latest.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}

func scanDiff(_, rest string) (class string, length int) {
	switch rest[0] {
	case '+':
		class = "added"
	case '-':
		class = "removed"
	case '@':
		class = "comment"
	}
	return class, through(rest, 0, "\n")
}

func scanMarkup(before, rest string) (class string, length int) {
	switch {
	case strings.HasPrefix(rest, "<!--"):
		return "comment", through(rest, len("<!--"), "-->")
	case strings.HasSuffix(before, "=") && (rest[0] == '"' || rest[0] == '\''):
		return "string", quotedLength(rest)
	}
	for length < len(rest) && (inWord(rest[length]) || rest[length] == '-' || rest[length] == ':') {
		length++
	}
	switch {
	case length == 0:
		return "", 1
	case strings.HasSuffix(before, "<"), strings.HasSuffix(before, "</"):
		return "keyword", length
	case strings.HasPrefix(rest[length:], "="):
		return "name", length
	}
	return "", length
}
