package tabular

import "bytes"

// ReadDate reads a date as a cell is read, once with the day first and once with
// the month first. Each is spelled as YYYY-MM-DD and any time, or is "" if text
// is no date in that order.
func ReadDate(text string) (withDayFirst, withMonthFirst string) {
	spelled := func(o order) string {
		if d := readDate(text, o); d.ok {
			return d.iso
		}
		return ""
	}
	return spelled(dayFirst), spelled(monthFirst)
}

// SerialDate spells the moment that a spreadsheet means by a count of days, as [ReadDate] would.
func SerialDate(days float64) string { return spell(fromSerial(days, false), false) }

// Headings returns the headings of a CSV or TSV file, from its first bytes.
func Headings(head []byte) (headings []string) {
	text, err := newDelimited(bytes.NewReader(head))
	if err != nil {
		return nil
	}
	rows, _ := sample(text.next) // the head may end within a row
	if len(rows) == 0 {
		return nil
	}
	header, _ := new(Table).takeHeader(rows, "line")
	for _, c := range header.cells {
		headings = append(headings, c.text)
	}
	return headings
}
