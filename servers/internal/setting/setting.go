// Package setting reads the variables that hold whole numbers.
//
//	var keepDays = setting.Number{Name: "CROW_MEDIA_KEEP_DAYS", Unit: "days", Usual: 30, Most: 36500}
//	days, err := keepDays.Read(env)
package setting

import (
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

// A Number is a variable that holds a whole number from Least to Most.
type Number struct {
	Name string
	// Unit, if set, says what it counts.
	Unit               string
	Usual, Least, Most int64
}

// Read returns the value, or Usual if there is none. A wrong one is a [crow.Unavailable]
// error and not the usual value, which might delete what the owner meant to keep.
func (n Number) Read(env *crow.Env) (int64, error) {
	text := strings.TrimSpace(env.Getenv(n.Name))
	if text == "" {
		return n.Usual, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < n.Least || value > n.Most {
		return 0, crow.Errorf(crow.Unavailable, "%s must be a whole number%s from %d to %d, not %.60q",
			n.Name, crow.FactIf(n.Unit != "", " of "+n.Unit), n.Least, n.Most, text)
	}
	return value, nil
}
