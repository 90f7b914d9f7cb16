package lookup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	quoteMarks  = "\"'`´‘’‚‛“”„‟«»‹›′″ʼ「」『』"
	apostrophes = "'`´‘’ʼ"
	hyphens     = "-‐‑"
	minusSigns  = "-‐‑–−"
	softHyphen  = '\u00ad'
)

// A token is a word, a number or a sign, in the form in which it is compared.
type token struct {
	key        string
	start, end int
	// tied says that it continues the token before, as in "non-toxic" or "5k",
	// so that a quote cannot start or stop between the two.
	tied bool
}

// tokenise splits text, which is in NFC. It leaves out white space, quotation
// marks, footnote numbers such as [12], and [sic].
func tokenise(text string) []token {
	tokens := make([]token, 0, len(text)/5)
	var last token
	for at := 0; at < len(text); {
		key, size := next(text, at, last)
		if key != "" {
			t := token{key: key, start: at, end: at + size}
			t.tied = last.end == at && (isAlphanumeric(last.key) && (isAlphanumeric(key) || joinsWords(text, t)) || last.key == "-" && last.tied)
			tokens, last = append(tokens, t), t
		}
		at += size
	}
	return tokens
}

// next reads what starts at text[at]. The key is "" for what is left out.
func next(text string, at int, last token) (key string, size int) {
	rest := text[at:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsSpace(r), unicode.Is(unicode.Cf, r), strings.ContainsRune(quoteMarks, r):
		return "", size
	case isLetter(r):
		size = wordLength(rest)
		return strings.Map(foldLetter, splitLigatures(rest[:size])), size
	case unicode.IsDigit(r), r == '.' && standsFree(text, at) && unicode.IsDigit(first(rest[1:])):
		size = numberLength(rest)
		return rest[:size], size
	case strings.ContainsRune(minusSigns, r) && standsFree(text, at) && !unicode.IsDigit(first(last.key)) && unicode.IsDigit(first(strings.TrimPrefix(rest[size:], "."))):
		number := rest[size:][:numberLength(rest[size:])]
		return "-" + number, size + len(number)
	case isDash(r):
		return "-", len(rest) - len(strings.TrimLeftFunc(rest, isDash))
	case r == '[':
		inside, _, closed := strings.Cut(rest[1:min(len(rest), 6)], "]")
		if closed && (inside == "sic" || strings.Trim(inside, "0123456789") == "") {
			return "", len(inside) + 2
		}
	}
	return rest[:size], size
}

// wordLength keeps an apostrophe inside its word: "can" is not in "can't".
func wordLength(s string) int {
	for i, r := range s {
		inner := r == softHyphen || r == '\u2060' || strings.ContainsRune(apostrophes, r)
		if !isLetter(r) && (!inner || !isLetter(first(s[i+utf8.RuneLen(r):]))) {
			return i
		}
	}
	return len(s)
}

// numberLength keeps a number whole: "5" is not in "3.5" or "1/5".
func numberLength(s string) int {
	for i, r := range s {
		if !unicode.IsDigit(r) && (!strings.ContainsRune(".,:/", r) || !unicode.IsDigit(first(s[i+1:]))) {
			return i
		}
	}
	return len(s)
}

func foldLetter(r rune) rune {
	switch {
	case strings.ContainsRune(apostrophes, r):
		return '\''
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func splitLigatures(word string) string { return norm.NFKC.String(word) }

// isLetter is false in scripts without spaces, where each character is a token.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r)
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Lm)
}

func isDash(r rune) bool { return unicode.Is(unicode.Pd, r) || r == '−' }

func isAlphanumeric(key string) bool { return isLetter(first(key)) || unicode.IsDigit(first(key)) }

func first(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// standsFree reports whether text[at] follows a space, an opening mark or a sign.
func standsFree(text string, at int) bool {
	r, _ := utf8.DecodeLastRuneInString(text[:at])
	return at == 0 || unicode.In(r, unicode.White_Space, unicode.Ps, unicode.Pi, unicode.S) || r == '"'
}

func isHyphen(text string, t token) bool {
	return utf8.RuneCountInString(text[t.start:t.end]) == 1 && strings.ContainsRune(hyphens, first(text[t.start:]))
}

func joinsWords(text string, t token) bool {
	return t.key == "-" && isHyphen(text, t) && isAlphanumeric(text[t.end:])
}

// A compound is two words with a hyphen between them.
type compound [2]string

// addCompounds notes the compounds that are written within one line.
func addCompounds(set map[compound]bool, tokens []token) {
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i].key == "-" && tokens[i].tied {
			set[compound{tokens[i-1].key, tokens[i+1].key}] = true
		}
	}
}

// mend joins the words that a line's end broke, other than known compounds. The
// line break may have become a space since. It reuses tokens.
func mend(text string, tokens []token, compounds map[compound]bool) []token {
	mended := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if i+1 < len(tokens) && isLetter(first(t.key)) {
			rest := i + 1
			hyphen := tokens[rest]
			broken := first(text[t.end:]) == softHyphen
			if rest+1 < len(tokens) && hyphen.start == t.end && !hyphen.tied && isHyphen(text, hyphen) {
				rest++
				broken = !compounds[compound{t.key, tokens[rest].key}]
			}
			if broken && isLetter(first(tokens[rest].key)) {
				t.key, t.end, i = t.key+tokens[rest].key, tokens[rest].end, rest
			}
		}
		mended = append(mended, t)
	}
	return mended
}
