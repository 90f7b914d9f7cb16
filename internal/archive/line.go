package archive

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
)

const (
	// maxLine is above the largest row that a server takes.
	maxLine = 128 << 20
	// endOfTime is the first moment that RFC 3339 cannot write.
	endOfTime = 253402300800000
)

// appendRecord writes a record as a JSON object in the order of the columns, with readable times.
func (t *table) appendRecord(out []byte, r crow.Record) []byte {
	out = append(out, '{')
	start := len(out)
	for _, c := range t.columns {
		value, present := r[c.Name]
		if !present {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = append(append(append(out, '"'), c.Name...), '"', ':')
		switch value := value.(type) {
		case string:
			out, _ = jsontext.AppendQuote(out, value) // which replaces bytes that are not UTF-8
		case int64:
			if c.isTime() && value > 0 && value < endOfTime {
				out = append(time.UnixMilli(value).UTC().AppendFormat(append(out, '"'), time.RFC3339Nano), '"')
			} else {
				out = strconv.AppendInt(out, value, 10)
			}
		case float64:
			out = strconv.AppendFloat(out, value, 'g', -1, 64)
		default:
			out = append(out, "null"...)
		}
	}
	return append(out, '}')
}

// parse reads what [table.appendRecord] wrote. Its error is [crow.Invalid].
func (t *table) parse(line []byte) (r crow.Record, err error) {
	if err := r.UnmarshalJSON(line); err != nil || r == nil {
		return nil, crow.Errorf(crow.Invalid, "it is not a JSON object of texts and numbers")
	}
	for _, c := range t.columns {
		if text, isText := r[c.Name].(string); isText && c.isTime() {
			moment, err := time.Parse(time.RFC3339Nano, text)
			if err != nil {
				return nil, crow.Errorf(crow.Invalid, "%s is not a time such as 2027-03-01T14:05:00Z", c.Name)
			}
			r[c.Name] = moment.UnixMilli()
		}
	}
	return r, nil
}

// eachLine calls f with each line of an entry, and its number from 1. The line
// is f's only until it returns. An entry that is missing has no lines.
func eachLine(folder fs.FS, name string, f func(n int, line []byte) error) error {
	file, err := folder.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	for n := 1; lines.Scan(); n++ {
		if err := f(n, lines.Bytes()); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return refused("cannot read %s: %w", name, err)
	}
	return nil
}

// openEntry opens an entry. Reading one of rows ends with [bufio.ErrTooLong] at a line that [eachLine] would not take.
func openEntry(folder fs.FS, name string) (io.ReadCloser, error) {
	file, err := folder.Open(name)
	if err != nil || name != historyName && !strings.HasPrefix(name, "tables/") {
		return file, err
	}
	return &gauged{ReadCloser: file}, nil
}

// A gauged reader knows the length so far of the line that it is in.
type gauged struct {
	io.ReadCloser
	length int
}

func (g *gauged) Read(p []byte) (int, error) {
	n, err := g.ReadCloser.Read(p)
	first, _, ended := bytes.Cut(p[:n], []byte("\n"))
	if g.length += len(first); g.length >= maxLine {
		return n, bufio.ErrTooLong
	} else if ended {
		g.length = n - 1 - bytes.LastIndexByte(p[:n], '\n')
	}
	return n, err
}
