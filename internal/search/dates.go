package search

import (
	"math"
	"time"

	"github.com/crow-mcp/crow/internal/when"
)

// A day counts calendar days since 1970. Zero is none.
type day = uint16

// days is a period, with both ends included.
type days struct{ first, last day }

const secondsADay = 24 * 60 * 60

func dayOf(t time.Time) day {
	_, offset := t.Zone()
	return day(min(max((t.Unix()+int64(offset))/secondsADay, 0), math.MaxUint16))
}

func daysOf(span when.Span) days {
	return days{dayOf(span.From), dayOf(span.To.Add(-time.Millisecond))}
}

// maxDated is how much of a text is read for dates.
const maxDated = 2000

// dates returns the day that the item's occasion names, and the first period
// that its gist mentions. "Yesterday" there counts from the occasion.
func (it item) dates(zone *time.Location) (said day, about days) {
	now := it.Time.In(zone)
	if it.Sitting != nil {
		for _, m := range when.Find((*it.Sitting)[:min(len(*it.Sitting), maxDated)], now) {
			if named := daysOf(m.Span); !m.Relative && named.first == named.last {
				said, now = named.first, m.From
				break
			}
		}
	}
	if mentions := when.Find(it.Text[:min(it.Gist, maxDated)], now); mentions != nil {
		about = daysOf(mentions[0].Span)
	}
	return said, about
}

// A period is one that a question names.
type period struct {
	days
	from, to int64 // in seconds
	// exact is set for words such as "yesterday", which ask when an item was
	// made. A calendar date asks when something happened.
	exact bool
}

// A date without a year is tried in the next year and in pastYears before it.
const pastYears = 10

func periodsOf(m when.Mention) (periods []period) {
	first, last := 0, 0
	if !m.YearKnown && !m.Relative {
		first, last = -pastYears, 1
	}
	for years := first; years <= last; years++ {
		span := when.Span{From: m.From.AddDate(years, 0, 0), To: m.To.AddDate(years, 0, 0)}
		periods = append(periods, period{daysOf(span), span.From.Unix(), span.To.Add(time.Second - 1).Unix(), m.Relative})
	}
	return periods
}

// People tell of a thing up to this many days after it.
const toldWithin = 10

// fit says from 0 to 1 how well an item belongs to the period. offset is the
// time zone's, in seconds.
func (p *period) fit(f *traits, offset int64) float32 {
	made := int64(f.seconds) >= p.from && int64(f.seconds) < p.to
	said := f.said
	if said == 0 {
		said = day((int64(f.seconds) + offset) / secondsADay)
	}
	// A passing "last year" says little about any one day in it.
	narrow := f.about.last-f.about.first <= p.last-p.first+toldWithin
	switch {
	case made && (f.said == 0 || p.exact), f.said >= p.first && f.said <= p.last && f.said != 0:
		return 1
	case f.about.first != 0 && f.about.first <= p.last && f.about.last >= p.first && narrow:
		return 1
	case !p.exact && said > p.last && said-p.last <= toldWithin:
		return 0.5
	}
	return 0
}
