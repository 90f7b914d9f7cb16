package intake

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/tabular"
)

// Name returns a heading or a property's name in lower case, with only its
// letters and digits, so that "Created At" is "createdat".
func Name(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Moment reads a date, with or without a time, a spreadsheet's count of days, or a Unix time in seconds,
// milliseconds or microseconds. One that states no offset is in zone. A date
// that could be either of two days is [crow.Invalid].
func Moment(text string, zone *time.Location) (crow.Time, error) {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseFloat(text, 64); err == nil && n >= 10_000 && n <= 80_000 {
		text = tabular.SerialDate(n)
	} else if err == nil && n >= 1e8 && n < 4e15 {
		for n *= 1000; n >= 1e14; {
			n /= 1000
		}
		if n < 5e12 { // 20240301093000 is no Unix time
			return crow.Time(math.Round(n)), nil
		}
	}
	dayFirst, monthFirst := tabular.ReadDate(text)
	if dayFirst != "" && monthFirst != "" && dayFirst != monthFirst {
		return 0, crow.Errorf(crow.Invalid, "the date is ambiguous, as day or month may come first: write it as YYYY-MM-DD")
	}
	spelled := max(dayFirst, monthFirst)
	if spelled == "" {
		spelled, _, _ = strings.Cut(text, " (") // JavaScript names the zone
	}
	if utc, ok := strings.CutSuffix(spelled, " UTC"); ok {
		spelled, zone = utc, time.UTC
	} else if strings.HasSuffix(spelled, " GMT") {
		zone = time.UTC
	}
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, spelled, zone); err == nil {
			return crow.TimeOf(t), nil
		}
	}
	return 0, crow.Errorf(crow.Invalid, "the date cannot be read: write it as YYYY-MM-DD, with or without HH:MM")
}

var layouts = [...]string{
	"2006-01-02 15:04:05Z07:00", time.DateTime, time.DateOnly, "2006-01-02 15:04", "2006-01-02 15:04Z07:00",
	"2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 Z07:00",
	"2006-01-02 3:04 PM", "2006-01-02 3:04:05 PM", "20060102", "200601021504", "20060102150405", "20060102T150405Z0700",
	time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT", "Mon Jan 02 2006 15:04:05 GMT-0700", "Monday, January 2, 2006", "Monday, 2 January 2006",
}

// Importance reads a number from 1 to 10, a fraction of 1, or a word such as "high".
func Importance(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if n, ok := map[string]int64{"low": 3, "medium": 5, "normal": 5, "high": 8, "critical": 10}[text]; ok {
		return n, nil
	}
	n, err := strconv.ParseFloat(strings.Replace(strings.TrimSuffix(text, "/10"), ",", ".", 1), 64)
	if n > 0 && n < 1 {
		n = max(1, n*10)
	}
	if err != nil || !(n >= 1 && n <= 10) {
		return 0, crow.Errorf(crow.Invalid, "importance must be a number from 1 to 10, or low, medium, high or critical")
	}
	return int64(math.Round(n)), nil
}

// Tags reads a list that commas, semicolons or bars separate, one in brackets
// as programs print it, or a run of hashtags.
func Tags(text string) []string {
	text = strings.TrimSpace(text)
	hashed, listed := strings.HasPrefix(text, "#"), strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	return crow.Map(strings.FieldsFunc(text, func(r rune) bool {
		return strings.ContainsRune(",;|\n", r) || hashed && unicode.IsSpace(r)
	}), func(tag string) string {
		if listed {
			tag = strings.Trim(tag, `[]"' `)
		}
		return strings.TrimPrefix(strings.TrimSpace(tag), "#")
	})
}
