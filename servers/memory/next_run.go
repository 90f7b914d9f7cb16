package memory

import (
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// NextRun returns when a cron expression first fires after now, in now's zone
// and by the rules of memory's own schedules. If it is malformed or never
// fires, the [crow.Invalid] error names the caller's parameter.
func NextRun(parameter, expression string, now time.Time) (crow.Time, error) {
	next, err := nextRun(expression, now)
	if err != nil {
		return 0, crow.Errorf(crow.Invalid, "%s", strings.Replace(err.Error(), "cron_expression", parameter, 1))
	}
	return next, nil
}
