package when_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/internal/when"
)

// wednesday is 17 March 2027 at 10:30, eight hours behind UTC.
var wednesday = time.Date(2027, 3, 17, 10, 30, 0, 0, time.FixedZone("", -8*3600))

func show(span when.Span) string {
	format := func(t time.Time) string {
		return strings.TrimSuffix(strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999"), ":00"), " 00:00")
	}
	return format(span.From) + " to " + format(span.To)
}

func TestParse(t *testing.T) {
	for want, texts := range map[string][]string{
		"2027-03-03 to 2027-03-04": {"2027-03-03", "2027/3/3", "3 March 2027", "March 3rd, 2027", "the 3rd of March",
			"Mar. 3", "03-Mar-2027", "03/03/2027", "Wed, 3 Mar 2027", " on  3 march. ", "14 days ago", "3. March 2027"},
		"2027-02-25 to 2027-02-26":                    {"25/02/2027", "02/25/2027", "25.2.2027"},
		"2027-02-01 to 2027-02-02":                    {"01.02.2027"},
		"2026-12-24 to 2026-12-25":                    {"24 December", "Dec 24 last year"},
		"2024-02-29 to 2024-03-01":                    {"29 Feb"},
		"2027-03-01 14:05 to 2027-03-01 14:06":        {"2027-03-01T14:05", "1 March 2027 at 2:05 p.m.", "2027-03-01 22:05 UTC"},
		"2027-03-01 14:05 to 2027-03-01 14:05:01":     {"2027-03-01 14:05:00", "2027-03-01T22:05:00Z", "2027-03-02T03:35:00+05:30", "Mon, 01 Mar 2027 17:05:00 -0500"},
		"2027-03-01 14:05 to 2027-03-01 14:05:00.001": {"2027-03-01T22:05:00.000Z"},
		"2027-03-01 to 2027-04-01":                    {"2027-03", "March", "mar 2027", "in March, 2027", "this month"},
		"2026-03-01 to 2026-04-01":                    {"last March", "March last year"},
		"2026-05-01 to 2026-06-01":                    {"may", "10 months ago"},
		"2027-05-01 to 2027-06-01":                    {"next May", "in two months"},
		"2027-01-01 to 2028-01-01":                    {"2027", "this year"},
		"2026-01-01 to 2027-01-01":                    {"last year", "a year ago"},
		"2026-10-01 to 2027-01-01":                    {"last quarter"},
		"2027-03-17 to 2027-03-18":                    {"today", "Wednesday"},
		"2027-03-16 to 2027-03-17":                    {"yesterday", `"yesterday"`, "last Tuesday", "tue"},
		"2027-03-18 to 2027-03-19":                    {"tomorrow", "next Thursday", "this Thursday"},
		"2027-03-15 to 2027-03-16":                    {"the day before yesterday", "a couple of days ago"},
		"2027-03-10 to 2027-03-11":                    {"last Wednesday", "Wednesday last week"},
		"2027-03-08 to 2027-03-15":                    {"last week", "one week ago"},
		"2027-03-13 to 2027-03-15":                    {"last weekend"},
		"2027-03-17 to 2027-03-17 12:00":              {"this morning"},
		"2027-03-16 18:00 to 2027-03-17 06:00":        {"last night", "yesterday night"},
		"2027-03-16 17:00 to 2027-03-16 18:00":        {"yesterday at 5pm", "5 pm yesterday"},
		"2027-03-17 to 2027-03-17 01:00":              {"12am"},
		"2027-03-17 08:30 to 2027-03-17 09:30":        {"2 hours ago", "2h ago"},
		"2027-03-17 10:30 to 2027-03-17 10:30:00.001": {"now"},
		"2027-03-10 10:30 to 2027-03-17 10:30:00.001": {"7d", "-7d", "1w", "past week", "in the last week", "last 7 days", "168h"},
		"2027-03-17 10:30 to 2027-03-20 10:30":        {"next 3 days"},
	} {
		for _, text := range texts {
			for _, typed := range []string{text, strings.ToUpper(text), strings.ToLower(text)} {
				if span, err := when.Parse(typed, wednesday); err != nil || show(span) != want {
					t.Errorf("Parse(%q) = %s, %v; want %s", typed, show(span), err, want)
				}
			}
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/2027":                "ambiguous: write 2027-02-01 for 1 February or 2027-01-02 for 2 January",
		"2027-02-29":                "February 2027 has no day 29",
		"31 April":                  "April has no day 31",
		"0 May":                     "May has no day 0",
		"2027-13":                   "no month 13",
		"2027-25-03":                "no month 25",
		"2027-03-01 25:00":          "no such time",
		"13pm":                      "no such time",
		" ":                         "empty",
		"soon":                      `"3 days ago"`,
		"yesterday or so":           "cannot read",
		"1/2/27":                    "2027-03-01",
		"42":                        "cannot read",
		strings.Repeat("May ", 999): "too long",
	} {
		if _, err := when.Parse(text, wednesday); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 250 {
			t.Errorf("Parse(%.30q): error %v, want a short one with %q", text, err, want)
		}
	}
}

func zone(t testing.TB, name string) *time.Location {
	t.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestClockChanges(t *testing.T) {
	for _, c := range []struct {
		zone, text, from string
		hours            float64
	}{
		{"Europe/Berlin", "2027-03-28", "2027-03-28T00:00:00+01:00", 23},
		{"Europe/Berlin", "2027-10-31", "2027-10-31T00:00:00+02:00", 25},
		{"Europe/Berlin", "2027-10-31 2am", "2027-10-31T02:00:00+02:00", 1},
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04T01:00:00-02:00", 23},
		{"America/Havana", "2023-11-05", "2023-11-05T00:00:00-04:00", 25},
		{"Asia/Beirut", "2024-03-31", "2024-03-31T01:00:00+03:00", 23},
	} {
		span, err := when.Parse(c.text, wednesday.In(zone(t, c.zone)))
		if err != nil || span.From.Format(time.RFC3339) != c.from || span.To.Sub(span.From).Hours() != c.hours {
			t.Errorf("%s in %s = %v, %v; want %v hours from %s", c.text, c.zone, span, err, c.hours, c.from)
		}
	}
}

func TestMonthEnd(t *testing.T) {
	now := time.Date(2027, 3, 31, 9, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{"last month": "2027-02-01", "past month": "2027-02-28"} {
		if span, err := when.Parse(text, now); err != nil || span.From.Format(time.DateOnly) != want {
			t.Errorf("Parse(%q) = %v, %v; want it to start on %s", text, span, err, want)
		}
	}
}

func TestPeriodsHoldNowAndMeet(t *testing.T) {
	zones := []*time.Location{time.UTC, zone(t, "America/Santiago"), zone(t, "Australia/Lord_Howe"), zone(t, "Africa/Cairo")}
	property.Check(t, func(t *rapid.T) {
		now := time.Unix(rapid.Int64Range(1e9, 3e9).Draw(t, "now"), 0).In(rapid.SampledFrom(zones).Draw(t, "zone"))
		parse := func(text string) when.Span {
			span, err := when.Parse(text, now)
			if err != nil {
				t.Fatal(err)
			}
			return span
		}
		for _, texts := range [][3]string{
			{"yesterday", "today", "tomorrow"},
			{"1 day ago", now.Format("Monday, January 2, 2006"), "in 1 day"},
			{"last week", "this week", "next week"},
			{"last month", now.Format("January"), "next month"},
			{"last year", now.Format("2006"), "next year"},
		} {
			before, this, after := parse(texts[0]), parse(texts[1]), parse(texts[2])
			if now.Before(this.From) || !now.Before(this.To) || !before.To.Equal(this.From) || !this.To.Equal(after.From) {
				t.Fatalf("%q at %v: %v, %v, %v", texts, now, before, this, after)
			}
		}
		if span := parse(now.Format(time.RFC3339)); !span.From.Equal(now) {
			t.Fatalf("%v read back as %v", now, span.From)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := when.Parse("March 3rd, 2027", wednesday); err != nil {
			b.Fatal(err)
		}
	}
}
