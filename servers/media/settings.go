package media

import (
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
)

// A setting is a variable that holds a whole number.
type setting struct {
	name               string
	usual, least, most int
}

var (
	tasks      = setting{"CROW_MEDIA_TASKS", 1, 0, 1}
	lite       = setting{"CROW_MEDIA_LITE", 0, 0, 1}
	maxFetches = setting{"CROW_MEDIA_MAX_FETCHES", 8, 1, 100}
	keepDays   = setting{"CROW_MEDIA_KEEP_DAYS", 30, 0, 36500}
)

// number returns a setting's value. One that is set wrongly is an error, not
// the usual value, which might delete what the owner meant to keep.
func (s server) number(of setting) (int, error) {
	text := strings.TrimSpace(s.Getenv(of.name))
	if text == "" {
		return of.usual, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < of.least || n > of.most {
		return 0, crow.Errorf(crow.Unavailable, "%s must be a whole number from %d to %d, not %.60q", of.name, of.least, of.most, text)
	}
	return n, nil
}
