package tabular

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// A worksheet reads the rows of one sheet.
type worksheet struct {
	*workbook
	*part
	line  int
	ended bool
}

func (s *worksheet) next() (row, error) {
	for !s.ended {
		start, found, err := s.seek("row", "sheetData")
		if err != nil {
			return row{}, damaged(err)
		} else if s.ended = !found; s.ended {
			break
		}
		s.line = max(s.line+1, digitsOf(attribute(start, "r"), 9))
		cells, err := s.cells()
		if err != nil {
			return row{}, damaged(err)
		} else if r := newRow(s.line, cells); len(r.cells) > 0 {
			return r, nil
		}
	}
	return row{}, io.EOF
}

func (s *worksheet) cells() (cells []cell, err error) {
	for column, size := 0, 0; ; {
		start, found, err := s.child("c", "row")
		if !found {
			return cells, err
		}
		column = cmp.Or(columnNumber(attribute(start, "r")), column+1)
		c, err := s.cell(start)
		if size += len(c.text); err != nil {
			return nil, err
		} else if !c.filled() {
			continue
		} else if column > maxColumns || size > maxRow {
			return nil, invalid("row %d has more than %d columns or %d MiB", s.line, maxColumns, maxRow>>20)
		}
		cells = append(cells, make([]cell, max(0, column-len(cells)))...)
		cells[column-1] = c
	}
}

// columnNumber returns 28 for AB7, and 0 if the reference has no letters.
func columnNumber(reference string) (n int) {
	for i := 0; i < min(len(reference), 4) && reference[i] >= 'A' && reference[i] <= 'Z'; i++ {
		n = n*26 + int(reference[i]-'A') + 1
	}
	return n
}

func (s *worksheet) cell(start xml.StartElement) (cell, error) {
	text, formula, err := s.content("c")
	kind := attribute(start, "t")
	if text == "" {
		if formula && kind != "str" {
			s.uncomputed++
		}
		return cell{}, err
	}
	switch kind {
	case "s":
		i := digitsOf(text, 9)
		if i < 0 || i+1 >= len(s.ends) {
			return cell{}, fmt.Errorf("row %d refers to text that is missing", s.line)
		}
		text = s.texts[s.ends[i]:s.ends[i+1]]
	case "b":
		text = strings.ToUpper(strconv.FormatBool(text == "1" || text == "true"))
	case "", "n":
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || math.Abs(value) >= 1e15 && !strings.ContainsAny(text, ".eE") {
			break // a long id keeps its digits
		}
		var f format
		if style := max(0, digitsOf(attribute(start, "s"), 9)); style < len(s.formats) {
			f = s.formats[style]
		}
		return f.cell(value, s.from1904), nil
	}
	return cell{text: text}, nil
}
