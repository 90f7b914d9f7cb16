package node

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// A row is one row of Node's database, by column. SQLite lets any column there
// hold any type, so each method converts. A missing column reads as null.
type row struct {
	values map[string]any
	// mended counts one of the row's values that could not be kept as it was.
	mended func(how string)
}

// text returns a column as text that a tool would take, and "" for null.
func (r row) text(column string) string {
	var text string
	switch value := r.values[column].(type) {
	case nil:
	case string:
		text = value
	case []byte:
		text = string(value)
	default:
		text = fmt.Sprint(value)
	}
	clean := strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if clean != text {
		r.mended("bytes that are not text became \uFFFD")
	}
	return clean
}

// word returns a column as it is compared with a fixed list of choices.
func (r row) word(column string) string { return strings.ToLower(strings.TrimSpace(r.text(column))) }

// optional is [row.text], but nil for a blank one.
func (r row) optional(column string) any {
	if text := r.text(column); strings.TrimSpace(text) != "" {
		return text
	}
	return nil
}

// texts returns a record of those columns, as [row.optional] gives them.
func (r row) texts(columns ...string) crow.Record {
	record := crow.Record{}
	for _, column := range columns {
		record[column] = r.optional(column)
	}
	return record
}

// clipped is [row.optional] for a column that takes fewer characters here.
func (r row) clipped(column string, length int) any {
	text, _ := r.optional(column).(string)
	if text == "" {
		return nil
	} else if len([]rune(text)) <= length {
		return text
	}
	r.mended(fmt.Sprintf("%s was cut to %d characters", column, length))
	return string([]rune(text)[:length])
}

// choice returns a column if it is one of the choices, which commas separate, and otherwise the first.
func (r row) choice(column, choices string) string {
	word := r.word(column)
	for choice := range strings.SplitSeq(choices, ",") {
		if choice == word {
			return word
		}
	}
	first, _, _ := strings.Cut(choices, ",")
	if word != "" {
		r.mended(fmt.Sprintf("an unknown %s became %q", column, first))
	}
	return first
}

// whole returns a column as an int64 from least to most, or nil.
func (r row) whole(column string, least, most int64) any {
	if r.values[column] == nil {
		return nil
	}
	n, err := strconv.ParseFloat(r.word(column), 64)
	if err != nil || math.IsNaN(n) {
		r.mended(column + " was not a number, and was left out")
		return nil
	}
	kept := min(max(math.Round(n), float64(least)), float64(most))
	if kept != n {
		r.mended(column + " became the nearest whole number that is allowed")
	}
	return int64(kept)
}

// id returns the id in a column, or nil. One that no row can have is -1, which dangles.
func (r row) id(column string) any {
	if r.word(column) == "" {
		return nil
	} else if n, err := strconv.ParseInt(r.word(column), 10, 64); err == nil && n > 0 {
		return n
	} else if n, ok := r.values[column].(float64); ok && n > 0 && n == math.Trunc(n) {
		return int64(n)
	}
	return int64(-1)
}

// flag returns a column as 1 or 0, and for null the usual value.
func (r row) flag(column string, usual bool) int64 {
	if word := r.word(column); word == "" && !usual || word == "0" || word == "false" {
		return 0
	}
	return 1
}

// time returns a column as the int64 of a [crow.Time], or nil. A time without a zone is in UTC.
func (r row) time(column string) any {
	text := strings.Replace(strings.TrimSpace(r.text(column)), " ", "T", 1)
	if text == "" {
		return nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return int64(crow.TimeOf(t))
		}
	}
	r.mended(column + " was not a time, and was left out")
	return nil
}

// dated adds the times in those columns to a record, and returns it.
func (r row) dated(record crow.Record, columns ...string) crow.Record {
	for _, column := range columns {
		record[column] = r.time(column)
	}
	return record
}

// uuid returns the row's uuid in Crow's spelling. A row that has none gets the
// same one at every import, made of its table, its id and the columns given.
// Two databases of Node's number their rows alike, so the id alone would not do.
func (r row) uuid(table string, columns ...string) string {
	hex := r.word("uuid")
	if len(hex) != 32 {
		sum := sha256.New()
		fmt.Fprintf(sum, "%q", table)
		for _, column := range append([]string{"uuid", "id", "created_at"}, columns...) {
			fmt.Fprintf(sum, "%q", fmt.Sprint(r.values[column]))
		}
		hex = fmt.Sprintf("%x", sum.Sum(nil)[:16])
	}
	return hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
}

func (r row) columns() []string { return slices.Sorted(maps.Keys(r.values)) }

// labelled returns a line such as "email: ada@example.org" for each of the columns that is not blank.
func (r row) labelled(columns ...string) string {
	var found []string
	for _, column := range columns {
		if text := strings.TrimSpace(r.text(column)); text != "" {
			found = append(found, column+": "+text)
		}
	}
	return strings.Join(found, "\n")
}

// lines returns a text, followed after a blank line by what is added to it.
func lines(text, added string) string {
	return text + crow.FactIf(text != "" && added != "", "\n\n") + added
}
