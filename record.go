package crow

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"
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

// UnmarshalJSON implements [json.Unmarshaler]. Integers stay exact, true and
// false become 1 and 0, and a list or an object is [Invalid].
func (r *Record) UnmarshalJSON(data []byte) (err error) {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return err
	}
	for column, value := range fields {
		switch value := value.(type) {
		case nil, string:
		case bool:
			if fields[column] = int64(0); value {
				fields[column] = int64(1)
			}
		case json.Number:
			if fields[column], err = value.Int64(); err != nil {
				if fields[column], err = value.Float64(); err != nil {
					return Errorf(Invalid, "%.60s is too large a number", column)
				}
			}
		default:
			return Errorf(Invalid, "%.60s must be text, a number or null", column)
		}
	}
	*r = fields
	return nil
}

// An ErasureListener is given each row that [Journal.Erase] takes, as it last
// was, in the transaction that does so. An error undoes the erasure.
type ErasureListener func(ctx context.Context, tx Tx, table string, row Record) error
