package tabular

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// sample returns the first rows, from which the layout is judged.
func sample(next func() (row, error)) (rows []row, err error) {
	for size := 0; len(rows) < 100 && size < 4*maxRow; {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		rows, size = append(rows, r), size+len(r.String())
	}
	return rows, nil
}

// findHeader returns the index of the first row of the table, below any titles.
func findHeader(rows []row) int {
	width := usualWidth(rows)
	at := slices.IndexFunc(rows, func(r row) bool {
		return len(r.cells) >= width && (width <= 2 || r.count(cell.filled) > 1) && !r.isComment()
	})
	if at <= 0 {
		return 0
	}
	first, last := rows[at], at+1 == len(rows)
	if above := rows[at-1]; above.isComment() && len(above.cells) == len(first.cells) && above.count(cell.typed) == 0 && !last && isData(first, rows[at+1]) {
		return at - 1 // the only headings there are
	}
	if !last && first.count(cell.typed) == 0 && rows[at+1].count(cell.typed) > 0 {
		return at
	}
	// This row is data already, so the header and any rows between are shorter.
	header := at
	for i := at - 1; i >= 0; i-- {
		r, typed := rows[i], rows[i].count(cell.typed) > 0
		if r.line+1 != rows[i+1].line || r.count(cell.filled) < 2 || strings.HasPrefix(r.cells[0].text, "#") || typed && !isData(first, r) {
			break
		} else if !typed && (header == at || len(r.cells) >= len(rows[header].cells)) {
			header = i
		}
	}
	return header
}

// isComment reports whether a row starts with a hash that does not mean "number".
func (r row) isComment() bool {
	text, ok := strings.CutPrefix(r.cells[0].text, "# ")
	return ok && !strings.HasPrefix(strings.ToLower(text), "of ")
}

// usualWidth returns the width of the table. It is the commonest one, or more
// if a wider row of headings follows a gap, as below a block of details.
func usualWidth(rows []row) (width int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	for i := 1; i < len(rows)-1 && i < 20; i++ {
		if r := rows[i]; len(r.cells) > width && len(rows[i+1].cells) > 1 && r.line > rows[i-1].line+1 && r.count(cell.typed) == 0 &&
			!slices.ContainsFunc(rows[:i], func(above row) bool { return len(above.cells) >= len(r.cells) }) {
			return len(r.cells)
		}
	}
	return width
}

// takeHeader returns the headings and the rows below them, and notes on t what
// it passed over. There are no headings if the first row is data.
func (t *Table) takeHeader(rows []row, unit string) (header row, body []row) {
	at := findHeader(rows)
	for _, title := range rows[:at] {
		t.note("Skipped %s %d, above the header: %.80q.", unit, title.line, title)
	}
	header, body = rows[at], rows[at+1:]
	switch {
	case len(body) > 0 && isData(header, body[0]):
		t.note("There is no header: %s %d was kept as data, and the columns are numbered.", unit, header.line)
		return row{}, rows[at:]
	case len(body) > 1 && continuesHeader(header, body[0], body[1]):
		t.note("Read %s %d as part of the header: %.80q.", unit, body[0].line, body[0])
		return joinHeaders(header, body[0]), body[1:]
	}
	return header, body
}

// isData reports whether first has numbers and dates just where second does.
// Years are headings, unless years follow.
func isData(first, second row) bool {
	isYear := func(c cell) bool { return len(c.text) == 4 && c.text >= "1800" && c.text <= "2199" }
	for i, c := range first.cells {
		below := second.at(i)
		if c.filled() && below.filled() && (c.numeric() != below.numeric() || c.dated() != below.dated()) {
			return false
		}
	}
	years := first.count(isYear)
	return first.count(cell.typed) > years || years > 0 && years == second.count(isYear)
}

// continuesHeader reports whether second holds units, or the headings under
// first's groups: it has words over all of the numbers in third.
func continuesHeader(first, second, third row) bool {
	if second.count(cell.typed) > 0 {
		return false
	}
	over := 0
	for i, c := range second.cells {
		if c.worded() && third.at(i).typed() {
			over++
		}
	}
	filled := second.count(cell.worded)
	units := over > 0 && over == filled && second.count(cell.filled) < third.count(cell.filled)
	groups := over == third.count(cell.typed) && over > 1 && first.count(cell.filled) < filled
	return units || groups
}

// joinHeaders puts each lower heading after the one that stands over it.
func joinHeaders(upper, lower row) row {
	joined, group := row{line: lower.line}, ""
	for i := range max(len(upper.cells), len(lower.cells)) {
		if upper.at(i).filled() || !lower.at(i).filled() {
			group = upper.at(i).text
		}
		joined.cells = append(joined.cells, cell{text: strings.TrimSpace(group + " " + strings.Trim(lower.at(i).text, "-"))})
	}
	return joined
}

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
