package memory

import (
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"github.com/crow-mcp/crow"
)

// cronSyntax is classic cron, where a day of the month and a day of the week
// are alternatives, with optional seconds and the L, W and # forms.
const cronSyntax = cron.SecondOptional | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
	cron.Descriptor | cron.Extended | cron.DowOrDom | cron.StepWildcard

// NextRun returns when a cron expression first fires after now, in now's zone. One
// that is malformed or never fires is a [crow.Invalid] error, which names parameter.
//
// A time that daylight saving skips runs in the hour after it. A time that it
// repeats runs once, unless the expression fires in every hour.
func NextRun(parameter, expression string, now time.Time) (crow.Time, error) {
	parser := cron.MustNewParser(cronSyntax).WithMaxSearchYears(8) // the longest wait for a 29 February
	timetable, err := parser.Parse(strings.TrimSpace(expression))
	if err != nil {
		return 0, crow.Errorf(crow.Invalid,
			`%s: %w; give "minute hour day month weekday", such as "0 9 * * MON", or a form such as @daily`, parameter, err)
	}
	next := timetable.Next(now)
	const everyHour = 1<<24 - 1
	if spec, ok := timetable.(*cron.SpecSchedule); ok && spec.Hour&everyHour != everyHour {
		zone := now.Location()
		if spec.Location != time.Local { // the expression starts with TZ=
			zone = spec.Location
		}
		for isRepeat(next.In(zone)) {
			next = timetable.Next(next)
		}
	}
	if next.IsZero() {
		return 0, crow.Errorf(crow.Invalid, "%s: %q never fires", parameter, expression)
	}
	return crow.TimeOf(next), nil
}

// isRepeat reports whether the clocks showed t's time already, before they were put back.
func isRepeat(t time.Time) bool {
	change, _ := t.ZoneBounds()
	_, before := change.Add(-time.Second).Zone()
	_, after := t.Zone()
	return !change.IsZero() && t.Sub(change) < time.Duration(before-after)*time.Second
}
