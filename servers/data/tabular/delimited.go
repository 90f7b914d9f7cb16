package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A delimited reads CSV and its kin. encoding/csv does not fit: it either
// refuses a bare quote (5" nail) or lets an unclosed one swallow rows, has no
// limit on a row's size, and takes no lone CR for the end of a line.
type delimited struct {
	lines     *bufio.Scanner
	line      int
	separator byte // 0 for a single column
	width     int  // of the last row
}

const sniffed = 256 << 10

func newDelimited(r io.Reader) (*delimited, error) {
	in := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), sniffed)
	head, err := in.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	_, first, _ := scanLine(head, true)
	if stated, ok := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), `"`)), "sep="); ok && stated != "" && strings.Trim(stated, stated[:1]+" ") == "" {
		d := splitting(in, stated[0])
		_, err := d.nextLine()
		return d, err
	}
	return splitting(in, sniff(head)), nil
}

func splitting(r io.Reader, separator byte) *delimited {
	lines := bufio.NewScanner(fullReader{r})
	lines.Buffer(make([]byte, 64<<10), maxRow)
	lines.Split(scanLine)
	return &delimited{lines: lines, separator: separator}
}

// A fullReader fills each buffer. A Scanner searches a line from its start after
// every read, so short reads would take quadratic time on long lines.
type fullReader struct{ io.Reader }

func (r fullReader) Read(p []byte) (n int, err error) {
	for read := 0; n < len(p) && err == nil; n += read {
		read, err = r.Reader.Read(p[n:])
	}
	return n, err
}

// sniff returns the separator that splits the most lines as it splits the header.
func sniff(head []byte) (best byte) {
	bestScore := 0
	for _, separator := range []byte("\t;,|") {
		if !bytes.Contains(head, []byte{separator}) {
			continue
		}
		rows, err := sample(splitting(bytes.NewReader(head), separator).next)
		if best == 0 && (err != nil || len(rows) == 0) {
			best = separator // failing a better one, so that the fault is reported
		}
		if len(rows) == 0 {
			continue
		}
		at := findHeader(rows)
		header := rows[at]
		// Below a lone heading, 1,5 is a number and not two more headings.
		if len(header.cells) < 2 || at == 1 && header.line == 2 && header.count(cell.typed) == len(header.cells) {
			continue
		}
		score := 0
		for _, r := range rows[at:] {
			lines := 1 + strings.Count(r.String(), "\n") // or a cell of several could outvote its own table
			if len(r.cells) == len(header.cells) {
				score += lines * 2 * maxColumns
			} else if len(r.cells) > 1 {
				score += lines * maxColumns
			}
		}
		if err == nil && separator != ',' {
			score += maxColumns / 2 // commas are the likeliest to be in text
		}
		if score += len(header.cells); score > bestScore {
			best, bestScore = separator, score
		}
	}
	if best == 0 && !bytes.ContainsAny(head, ",") {
		return ',' // a wider row further on is then reported
	}
	return best
}

// scanLine is a [bufio.SplitFunc] for lines that end in LF, CRLF or CR.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, data[end] == '\r' && end+1 == len(data) && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

func (d *delimited) nextLine() (string, error) {
	d.line++
	if !d.lines.Scan() {
		if errors.Is(d.lines.Err(), bufio.ErrTooLong) {
			return "", invalid("line %d is longer than %d MiB", d.line, maxRow>>20)
		}
		return "", cmp.Or(d.lines.Err(), io.EOF)
	}
	line := d.lines.Text()
	if !utf8.ValidString(line) {
		return "", invalid(`line %d is not UTF-8 text: save the file as "CSV UTF-8" or as xlsx`, d.line)
	} else if strings.IndexByte(line, 0) >= 0 {
		return "", invalid(`line %d holds a NUL character, so this is not UTF-8 text: save the file as "CSV UTF-8" or as xlsx`, d.line)
	}
	return line, nil
}

func (d *delimited) next() (row, error) {
	for {
		rest, err := d.nextLine()
		if err != nil {
			return row{}, err
		}
		start, size, cells := d.line, 0, make([]cell, 0, d.width)
		for more := true; more; {
			var text string
			if text, rest, more, err = d.field(rest); err != nil {
				return row{}, err
			}
			if size += len(text); size > maxRow {
				return row{}, invalid("the row at line %d is longer than %d MiB", start, maxRow>>20)
			} else if len(cells) < maxColumns {
				cells = append(cells, cell{text: text})
			} else if text != "" {
				return row{}, invalid("line %d has more than %d columns", start, maxColumns)
			}
		}
		d.width = len(cells)
		if r := newRow(start, cells); len(r.cells) > 0 {
			return r, nil
		}
	}
}

// field reads the field that line starts with, less the spaces around it, and
// returns what follows its separator.
func (d *delimited) field(line string) (text, rest string, more bool, err error) {
	line = strings.TrimLeft(line, " ")
	if !strings.HasPrefix(line, `"`) {
		text, rest, more = d.cut(line)
		return text, rest, more, nil
	}
	start := d.line
	if text, rest, err = d.quoted(line[1:]); err != nil {
		return "", "", false, err
	}
	after, rest, more := d.cut(rest)
	if after == "" {
		return strings.TrimSpace(text), rest, more, nil
	} else if d.line > start || strings.IndexByte(text, d.separator) >= 0 {
		return "", "", false, errUnclosed(start)
	}
	text, rest, more = d.cut(line) // the quotes are part of the text
	return text, rest, more, nil
}

func (d *delimited) cut(line string) (text, rest string, more bool) {
	if end := strings.IndexByte(line, d.separator); end >= 0 {
		return strings.TrimSpace(line[:end]), line[end+1:], true
	}
	return strings.TrimSpace(line), "", false
}

// quoted reads up to a closing quote, through further lines if need be.
func (d *delimited) quoted(line string) (text, rest string, err error) {
	var b strings.Builder
	for start := d.line; ; {
		part, rest, found := strings.Cut(line, `"`)
		b.WriteString(part)
		switch {
		case found && !strings.HasPrefix(rest, `"`):
			return b.String(), rest, nil
		case found:
			b.WriteByte('"')
			line = rest[1:]
		default:
			b.WriteByte('\n')
			if line, err = d.nextLine(); errors.Is(err, io.EOF) || b.Len() > maxRow {
				return "", "", errUnclosed(start)
			} else if err != nil {
				return "", "", err
			}
		}
	}
}

func errUnclosed(line int) error {
	return invalid(`line %d opens a quote that is not closed at the end of its cell: close it, or write a quote inside a cell as ""`, line)
}
