package tabular

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An order says which of two small numbers in a date is the day.
type order uint8

const (
	dayFirst order = iota
	monthFirst
)

// A date is a cell read in one order.
type date struct {
	ok bool
	// iso is its spelling for SQLite, or "" if its year has only two digits.
	iso string
}

// readDate reads 2024-03-01, 2024/3/1, 1/3/2024, 1.3.2024, 1 Mar 2024 and
// March 1st, 2024, each with or without a time. ISO 8601 loses only its T.
func readDate(text string, o order) date {
	if len(text) < 6 || len(text) > 48 {
		return date{}
	}
	if len(text) >= 10 && text[4] == '-' && text[7] == '-' && (len(text) == 10 || len(text) >= 16 && text[13] == ':') {
		_, err := time.Parse(time.DateOnly, text[:10])
		if len(text) > 10 && text[10] == 'T' {
			text = text[:10] + " " + text[11:]
		}
		return date{err == nil, text}
	}
	var parts [3]string
	rest := text
	for i := range parts {
		if i > 0 {
			rest = strings.TrimLeft(rest, "/-., ")
		}
		end := strings.IndexAny(rest+" ", "/-., ")
		parts[i], rest = rest[:end], rest[end:]
	}
	clock, ok := readClock(strings.TrimLeft(rest, ", "))
	year, month, day := parts[2], parts[1], parts[0]
	named := monthNumber(parts[0])+monthNumber(parts[1]) > 0
	switch {
	case !ok, !named && strings.IndexAny(text, "/-.") != len(parts[0]):
		return date{}
	case monthNumber(parts[0]) > 0:
		month, day = day, month
	case len(parts[0]) == 4 && isDigit(parts[0][3]):
		year, day = day, year
	case !named && o == monthFirst && !strings.HasPrefix(text[len(parts[0]):], "."): // dots always put the day first
		month, day = day, month
	}
	if named {
		day = strings.TrimRight(day, "stndrh")
	}
	y, m, d := digitsOf(year, 4), max(digitsOf(month, 2), monthNumber(month)), digitsOf(day, 2)
	if y < 0 || m < 1 || m > 12 || time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC).Day() != d {
		return date{}
	} else if y < 1000 {
		return date{ok: len(year) == 2}
	}
	return date{true, fmt.Sprintf("%d-%02d-%02d%s", y, m, d, clock)}
}

// digitsOf returns the value of at most limit digits, or else -1.
func digitsOf(text string, limit int) int {
	if _, rest := cutDigits(text); text == "" || rest != "" || len(text) > limit {
		return -1
	}
	n, _ := strconv.Atoi(text)
	return n
}

// monthNumber returns 1 to 12 for an English month or its short form, or else 0.
func monthNumber(name string) int {
	if len(name) < 3 || isDigit(name[0]) {
		return 0
	}
	for month := time.January; month <= time.December; month++ {
		if full := month.String(); len(name) <= len(full) && strings.EqualFold(name, full[:len(name)]) {
			return int(month)
		}
	}
	return 0
}

// readClock returns a time of day as it follows an ISO date.
func readClock(text string) (string, bool) {
	if text == "" || !isDigit(text[0]) {
		return "", text == ""
	}
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, layout := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Format(" 15:04:05.999999999"), true
		}
	}
	return "", false
}

// fromSerial returns the moment that a spreadsheet means by a count of days.
func fromSerial(days float64, from1904 bool) time.Time {
	if from1904 {
		days += 1462
	} else if days < 60 {
		days++ // spreadsheets count a 29 February 1900
	}
	whole, part := math.Modf(days)
	return time.Date(1899, 12, 30+int(whole), 0, 0, 0, 0, time.UTC).Add(time.Duration(math.Round(part*86_400_000)) * time.Millisecond)
}

// spell writes a moment as SQLite's date functions read it.
func spell(t time.Time, withClock bool) string {
	if withClock || !t.Equal(t.Truncate(24*time.Hour)) {
		return t.Format("2006-01-02 15:04:05.999")
	}
	return t.Format(time.DateOnly)
}

// namesDates reports whether a heading says that its column holds dates.
func namesDates(heading string) bool {
	list := words(strings.ToLower(strings.ReplaceAll(heading, "Date", " date ")))
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(list, func(word string) bool { return slices.Contains(wanted, word) })
	}
	return has("date", "datum", "fecha", "dob", "birthdate", "birthday") && !has("id", "key", "count", "to")
}

// ReadDate reads a date as a cell is read, once with the day first and once with
// the month first. Each is spelled as YYYY-MM-DD and any time, or is "" if text
// is no date in that order.
func ReadDate(text string) (withDayFirst, withMonthFirst string) {
	spelled := func(o order) string {
		if d := readDate(text, o); d.ok {
			return d.iso
		}
		return ""
	}
	return spelled(dayFirst), spelled(monthFirst)
}

// SerialDate spells the moment that a spreadsheet means by a count of days, as [ReadDate] would.
func SerialDate(days float64) string { return spell(fromSerial(days, false), false) }
