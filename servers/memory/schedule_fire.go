package memory

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// fireDue is the job that fires schedules. While none is due it costs one read.
func (s server) fireDue(ctx context.Context) error {
	if due, err := dueSchedules(ctx, s.DB, s.Stamp()); err != nil || len(due) == 0 {
		return err
	}
	return s.DB.Write(ctx, func(tx crow.Tx) error {
		now := s.Now()
		due, err := dueSchedules(ctx, tx, crow.TimeOf(now)) // another process may have got there first
		if err != nil {
			return err
		}
		for _, sch := range due {
			if err := s.fire(ctx, tx, sch, now); err != nil {
				return err
			}
		}
		return nil
	})
}

func dueSchedules(ctx context.Context, q crow.Querier, now crow.Time) ([]schedule, error) {
	return crow.All[schedule](ctx, q, "SELECT "+scheduleColumns+" FROM schedules WHERE next_run <= ? ORDER BY next_run", now)
}

// fire notifies the owner and plans the next run from now, so that any number
// of missed runs fire once.
func (s server) fire(ctx context.Context, tx crow.Tx, sch schedule, now time.Time) error {
	if err := sch.plan(now); err != nil {
		s.Log.WarnContext(ctx, "a schedule has no further run", "id", sch.ID, "error", err)
	}
	stamp := crow.TimeOf(now)
	if _, err := tx.Exec(ctx, "UPDATE schedules SET last_run = ?, next_run = ? WHERE id = ?", stamp, sch.NextRun, sch.ID); err != nil {
		return err
	}

	// A notification that is still waiting counts the run, so they never pile up.
	counted, err := tx.Exec(ctx, `
		UPDATE notifications SET firings = firings + 1, created_at = ?
		WHERE schedule_id = ? AND title = ? AND NOT is_dismissed AND NOT is_read`, stamp, sch.ID, sch.title())
	if err != nil || counted > 0 {
		return err
	}
	_, err = notify(ctx, tx, notification{
		Type: "reminder", Title: sch.title(), Body: sch.Description, Priority: "normal",
		Source: "scheduler", ScheduleID: sch.ID, CreatedAt: stamp,
	})
	return err
}

// title is what the schedule's notifications are called.
func (sch *schedule) title() string {
	if kind, rest, ok := strings.Cut(sch.Task, ":"); ok && strings.EqualFold(kind, "reminder") {
		return cmp.Or(strings.TrimSpace(rest), "Reminder")
	}
	return "Scheduled task: " + sch.Task
}
