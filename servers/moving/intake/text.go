package intake

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crow-mcp/crow"
)

const maxLine = 16 << 20

// Text reads a file as UTF-8, or as its byte order mark says.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Lenient has JSON read as JavaScript does, whose programs write half an emoji at times.
func Lenient() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Decode is [Text] for bytes at hand.
func Decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // half a character is replaced, and is no error
	return string(text)
}

// Head returns the start of a file as text.
func Head(head []byte) []byte { return []byte(strings.TrimSpace(Decode(head))) }

// Lines calls each for the lines of a JSON Lines file, and skips in the account
// those that are no T. If none is, the error is [crow.Invalid].
func Lines[T any](run *Run, file io.Reader, each func(where string, value T) error) error {
	lines := bufio.NewScanner(Text(file))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	searched := 0 // of the line so far, lest a long one be searched anew after every read
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	n, read, options := 0, 0, Lenient()
	for lines.Scan() {
		n++
		var value T
		line, where := bytes.Trim(lines.Bytes(), " \t\r,\ufeff"), "line "+strconv.Itoa(n)
		if len(line) == 0 {
			continue
		} else if !utf8.Valid(line) {
			run.Skip(where, "it is not UTF-8 text: save the file as UTF-8")
		} else if err := json.Unmarshal(line, &value, options); err != nil {
			run.Skip(where, fault(err))
		} else if err := each(where, value); err != nil {
			return err
		} else {
			read++
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return crow.Errorf(crow.Invalid, "line %d is longer than %d MB", n+1, maxLine>>20)
	case err != nil:
		return crow.Errorf(crow.Invalid, "cannot read line %d: %w", n+1, err)
	case read == 0 && len(run.Skipped) > 0:
		return crow.Errorf(crow.Invalid, "no line could be read. At %s, %s", run.Skipped[0].Where[0], run.Skipped[0].Why)
	case read == 0:
		return crow.Errorf(crow.Invalid, "the file is empty")
	}
	return nil
}

func fault(err error) string {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		return string(wrong.JSONPointer[1:]) + " has the wrong type"
	} else if ok && wrong.JSONKind == '[' {
		return "it is a JSON list: put each object on a line of its own, as `jq -c '.[]'` does"
	}
	return "it is not one whole JSON object that a line feed ends, as each line must be"
}
