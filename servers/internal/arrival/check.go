// Package arrival checks and marks what comes from another Crow.
package arrival

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// Stamp gives a record the uuid and times that it lacks, and checks its uuid.
func Stamp(r crow.Record, created string, now crow.Time) error {
	r.Default(crow.Record{created: int64(now)})
	r.Default(crow.Record{"updated_at": r[created]})
	return Named(r)
}

// Named gives a record a uuid if it has none, and checks the one that it has.
func Named(r crow.Record) error {
	if r["uuid"] == nil {
		r["uuid"] = crow.NewUUID()
	}
	return cmp.Or(crow.Record{"uuid": r["uuid"]}.Within(map[string]int{"uuid": 100}), Required(r, "uuid"))
}

// Texts is [crow.Record.Within], and makes each of those columns "" if it is absent.
func Texts(r crow.Record, limits map[string]int) error {
	for column := range limits {
		if r[column] == nil {
			r[column] = ""
		}
	}
	return r.Within(limits)
}

// Required returns a [crow.Invalid] error unless each column holds text that is not blank.
func Required(r crow.Record, columns ...string) error {
	blank := slices.IndexFunc(columns, func(column string) bool { return strings.TrimSpace(r.Text(column)) == "" })
	if blank >= 0 {
		return crow.Errorf(crow.Invalid, "%s is missing or blank", columns[blank])
	}
	return nil
}

// OneOf returns a [crow.Invalid] error unless a column holds one of the
// choices, which commas separate. An absent one is given the first.
func OneOf(r crow.Record, column, choices string) error {
	allowed := strings.Split(choices, ",")
	if r[column] == nil {
		r[column] = allowed[0]
	}
	if !slices.Contains(allowed, r.Text(column)) {
		return crow.Errorf(crow.Invalid, "%s must be one of %s", column, strings.Join(allowed, ", "))
	}
	return nil
}

// Between returns a [crow.Invalid] error unless a column holds a whole number
// from least to most. An absent one is given the usual value.
func Between(r crow.Record, column string, least, most, usual int64) error {
	r.Default(crow.Record{column: usual})
	if n, whole := r[column].(int64); !whole || n < least || n > most {
		return crow.Errorf(crow.Invalid, "%s must be a whole number from %d to %d", column, least, most)
	}
	return nil
}
