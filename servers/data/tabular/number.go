package tabular

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A style is a way to write numbers.
type style uint8

const (
	decimalPoint style = iota // 1,234.5
	decimalComma              // 1.234,5
)

// exactDigits is how many digits a float, or a spreadsheet, always keeps.
const exactDigits = 15

// A number is a cell read in one style.
type number struct {
	value float64
	ok    bool
	whole bool
	// plain says that it had no thousands mark, decimal comma or unusual sign.
	plain bool
	// unit is its currency or percent sign, if it had one.
	unit rune
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// cutDigits splits text after its leading digits.
func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// as reads the cell as a number. Digits that would not come back the same, as
// in an id with leading zeros or a long one, are not a number.
func (c cell) as(s style) number {
	if c.number {
		value, err := strconv.ParseFloat(c.text, 64)
		return number{value, err == nil, !strings.ContainsAny(c.text, ".e"), true, 0}
	}
	if len(c.text) > 40 {
		return number{}
	}
	text, unit := cutUnit(c.text)
	text, negative, plain := cutSign(text)
	whole, rest, grouped := cutWhole(text, ",."[s])
	fraction, pointed := "", rest != "" && rest[0] == ".,"[s]
	if pointed {
		fraction, rest = cutDigits(rest[1:])
	}
	switch {
	case pointed && fraction == "", whole == "" && !pointed,
		len(whole) > exactDigits, len(whole) > 1 && whole[0] == '0',
		c.text[0] == '+' && !pointed && len(whole) > 6, // a telephone number
		rest != "" && !isExponent(rest, pointed):
		return number{}
	}
	if plain = plain && !grouped && (s == decimalPoint || !pointed); !plain {
		text = whole + "." + fraction + rest
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || len(whole)+len(fraction) > exactDigits && !keeps(value, whole+fraction) || value == 0 && strings.Trim(whole+fraction, "0") != "" {
		return number{}
	}
	if negative {
		value = -value
	}
	return number{value, true, !pointed && rest == "", plain && unit == 0, unit}
}

// cutUnit removes a currency or percent sign that stands outside the digits,
// and makes full-width digits ASCII.
func cutUnit(text string) (rest string, unit rune) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '$' || r == '%' || r >= utf8.RuneSelf }) {
		return text, 0
	}
	text = strings.Map(func(r rune) rune {
		if '＋' <= r && r <= '９' {
			return r - '０' + '0'
		}
		return r
	}, text)
	at := strings.IndexFunc(text, func(r rune) bool { return r == '%' || unicode.Is(unicode.Sc, r) })
	if at < 0 {
		return text, 0
	}
	unit, size := utf8.DecodeRuneInString(text[at:])
	before, after := strings.TrimSpace(text[:at]), strings.TrimSpace(text[at+size:])
	if strings.ContainsFunc(before, unicode.IsDigit) && strings.ContainsFunc(after, unicode.IsDigit) {
		return text, 0
	}
	return before + after, unit
}

// cutSign removes a sign, in front or as accountants write it.
func cutSign(text string) (rest string, negative, plain bool) {
	switch last := len(text) - 1; {
	case last < 1:
	case text[0] == '-' || text[0] == '+':
		return text[1:], text[0] == '-', true
	case strings.HasPrefix(text, "−"):
		return text[len("−"):], true, false
	case text[0] == '(' && text[last] == ')':
		return text[1:last], true, false
	case text[last] == '-':
		return text[:last], true, false
	}
	return text, false, true
}

// cutWhole returns the leading digits without their thousands marks, which are
// mark, a space or an apostrophe. Commas may also group as in India: 12,34,567.
func cutWhole(text string, mark byte) (digits, rest string, grouped bool) {
	digits, rest = cutDigits(text)
	used, size := utf8.DecodeRuneInString(rest)
	if digits == "" || len(digits) > 3 || used != rune(mark) && !strings.ContainsRune(" \u00a0\u202f\u2009'’", used) {
		return digits, rest, false
	}
	all, tail, group := digits, rest, ""
	for strings.HasPrefix(tail, rest[:size]) {
		if group, tail = cutDigits(tail[size:]); len(group) != 3 && (len(group) != 2 || used != ',') {
			return digits, rest, false
		}
		all += group
	}
	if len(group) != 3 || used == '.' && isAddress(text) {
		return digits, rest, false
	}
	return all, tail, true
}

func isAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// isExponent wants a sign or a fraction too, since 12E3 is more often a code.
func isExponent(text string, pointed bool) bool {
	_, err := strconv.Atoi(text[1:])
	return (text[0] == 'e' || text[0] == 'E') && err == nil && (pointed || !isDigit(text[1]))
}

// keeps reports whether value gives these digits back.
func keeps(value float64, digits string) bool {
	if digits = strings.Trim(digits, "0"); digits == "" {
		return true
	}
	for _, precision := range []int{-1, len(digits) - 1} {
		if mantissa, _, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision, 64), "e"); strings.Replace(mantissa, ".", "", 1) == digits {
			return true
		}
	}
	return false
}
