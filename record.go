package crow

import (
	"bytes"
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A Record is one row of a [Portable] table, by column. Each value is nil, a
// string, an int64 or a float64. A [Time] or an [ID] is an int64.
type Record map[string]any

// Text returns a column's string, or else "".
func (r Record) Text(column string) string {
	text, _ := r[column].(string)
	return text
}

// Int returns a column's integer, or else zero.
func (r Record) Int(column string) int64 {
	n, _ := r[column].(int64)
	return n
}

// Default sets each column that is absent or nil to its value in defaults.
func (r Record) Default(defaults Record) {
	for column, value := range defaults {
		if r[column] == nil {
			r[column] = value
		}
	}
}

// Within returns an [Invalid] error if a text has more characters than limits
// gives for its column, or is not text that a tool would take.
func (r Record) Within(limits map[string]int) error {
	for column, value := range r {
		text, isText := value.(string)
		limit, limited := limits[column]
		switch {
		case limited && !isText && value != nil:
			return Errorf(Invalid, "%s must be text", column)
		case strings.ContainsRune(text, 0) || !utf8.ValidString(text):
			return Errorf(Invalid, "%.60s holds a NUL or bytes that are not UTF-8", column)
		case limited && len(text) > limit && utf8.RuneCountInString(text) > limit:
			return Errorf(Invalid, "%s is longer than %d characters", column, limit)
		}
	}
	return nil
}

// UnmarshalJSON implements [encoding/json.Unmarshaler]. Integers stay exact, true and
// false become 1 and 0, and a list or an object is [Invalid].
func (r *Record) UnmarshalJSON(data []byte) error {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	switch start, err := decoder.ReadToken(); {
	case err != nil || start.Kind() == 'n':
		return err
	case start.Kind() != '{':
		return Errorf(Invalid, "a record is a JSON object")
	}
	fields := make(Record, 16)
	for {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		} else if name.Kind() == '}' {
			*r = fields
			return nil
		}
		column := name.String()
		if fields[column], err = readField(decoder, column); err != nil {
			return err
		}
	}
}

func readField(decoder *jsontext.Decoder, column string) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case 'n':
		return nil, nil
	case '"':
		return token.String(), nil
	case 'f':
		return int64(0), nil
	case 't':
		return int64(1), nil
	case '0':
		if n, err := strconv.ParseInt(token.String(), 10, 64); err == nil {
			return n, nil
		} else if n, err := strconv.ParseFloat(token.String(), 64); err == nil {
			return n, nil
		}
		return nil, Errorf(Invalid, "%.60s is too large a number", column)
	default:
		return nil, Errorf(Invalid, "%.60s must be text, a number or null", column)
	}
}

// An ErasureListener is given each row that [Journal.Erase] takes, as it last
// was, in the transaction that does so. An error undoes the erasure.
type ErasureListener func(ctx context.Context, tx Tx, table string, row Record) error
