package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/servers/data/dataset"
)

// A reading is how a column's cells are stored.
type reading struct {
	as    storage
	style style
	order order
}

type storage uint8

const (
	asTyped storage = iota
	asInteger
	asReal
	asDate
	asSerial
)

func (r reading) sqlType() string {
	return [...]string{"TEXT", "INTEGER", "REAL", "TEXT", "TEXT"}[r.as]
}

// hints are what the rest of the table says about numbers such as 1.234.
type hints struct {
	styles     [2]bool // some column can only be in this style
	semicolons bool
}

// choose returns how to store the column, and what to tell its owner, if anything.
func (p *profile) choose(heading, unit string, h hints) (reading, string) {
	switch changed := cmp.Or(p.padded, p.styles[decimalPoint].respelled); {
	case p.values == 0:
		return reading{}, ""
	case p.numbers == p.values && p.unit == 0 && changed.seen() && namesCodes(heading):
		return reading{}, fmt.Sprintf("kept as text, because its heading names a code and %q would change as a number", changed.text)
	case p.numbers == p.values && p.otherUnit.seen():
		return reading{}, fmt.Sprintf("kept as text, because %s %d holds %.40q, whose unit differs from the first", unit, p.otherUnit.line, p.otherUnit.text)
	case p.numbers == p.values:
		return p.chooseNumbers(heading, h)
	case p.dates == p.values:
		return p.chooseDates()
	case p.numbers*2 >= p.values:
		return reading{}, fmt.Sprintf("kept as text, because %s %d holds %.40q", unit, p.notNumber.line, p.notNumber.text)
	case p.dates*2 >= p.values && p.respelled.seen():
		return reading{}, fmt.Sprintf("dates kept as typed, because %s %d holds %.40q", unit, p.notDate.line, p.notDate.text)
	}
	return reading{}, ""
}

// namesCodes reports whether a heading says that its digits are names, not amounts.
func namesCodes(heading string) bool {
	list := slices.DeleteFunc(words(strings.ToLower(heading)), func(word string) bool { return word == "number" || word == "no" })
	return len(list) > 0 && slices.Contains([]string{"id", "code", "version", "release", "section", "chapter", "clause", "phone", "telephone", "tel"}, list[len(list)-1])
}

func (p *profile) chooseNumbers(heading string, h hints) (reading, string) {
	chosen, certain := p.onlyStyle()
	example := p.styles[chosen].respelled
	switch doubt := p.twoNumbers; {
	case certain:
	case p.styles[decimalPoint].misfit.seen():
		return reading{}, fmt.Sprintf("kept as text, because it mixes %q and %q", p.styles[0].misfit.text, p.styles[1].misfit.text)
	case !doubt.seen():
		chosen = decimalPoint
	case h.styles[decimalComma] && !h.styles[decimalPoint]:
		chosen, example = decimalComma, doubt
	case h.styles[decimalPoint] && !h.styles[decimalComma]:
		chosen, example = decimalPoint, p.styles[decimalPoint].respelled
	case !h.semicolons && !h.styles[decimalComma] && !p.styles[decimalPoint].respelled.seen():
		return reading{as: asReal}, fmt.Sprintf("the point in %q was read as a decimal point, not a thousands mark", doubt.text)
	default:
		return reading{}, fmt.Sprintf("kept as typed, because the mark in %q is ambiguous: thousands or decimals; save it without thousands marks, or as xlsx", doubt.text)
	}
	r := reading{as: asInteger, style: chosen}
	if p.styles[chosen].fractions {
		r.as = asReal
	}
	switch {
	case example.seen():
		return r, fmt.Sprintf("%q was read as %s, and the rest likewise", example.text, dataset.FormatFloat(cell{text: example.text}.as(chosen).value, 64))
	case p.least >= 10_000 && p.most <= 80_000 && namesDates(heading): // 1927 to 2119
		return reading{as: asSerial}, "numbers were read as a spreadsheet's serial dates and stored as YYYY-MM-DD"
	case p.least >= 40_000 && p.most <= 50_000: // 2009 to 2036
		return r, "kept as numbers; if they are a spreadsheet's serial dates, datetime(value + 2415018.5) reads them"
	}
	return r, ""
}

func (p *profile) chooseDates() (reading, string) {
	notDay, notMonth := p.orders[dayFirst].misfit, p.orders[monthFirst].misfit
	r := reading{as: asDate}
	switch {
	case p.shortYear.seen():
		return reading{}, fmt.Sprintf("kept as typed, because the year in %q is ambiguous; write dates as YYYY-MM-DD", p.shortYear.text)
	case notDay.seen() && notMonth.seen():
		return reading{}, fmt.Sprintf("kept as typed, because it mixes %q and %q", notDay.text, notMonth.text)
	case notDay.seen():
		r.order = monthFirst
	case !notMonth.seen() && p.twoDates.seen():
		return reading{}, fmt.Sprintf("kept as typed, because %q is ambiguous: day or month first; write dates as YYYY-MM-DD", p.twoDates.text)
	}
	if p.respelled.seen() {
		return r, fmt.Sprintf("%q was read as %s, and the rest likewise", p.respelled.text, readDate(p.respelled.text, r.order).iso)
	}
	return r, ""
}
