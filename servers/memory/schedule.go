package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const scheduleColumns = "id, task, cron_expression, description, enabled, last_run, next_run, created_at"

// A schedule is a task that recurs.
type schedule struct {
	ID          crow.ID   `json:"id"`
	Task        string    `json:"task"`
	Cron        string    `json:"cron_expression"`
	Description string    `json:"description,omitempty"`
	Enabled     bool      `json:"enabled"`
	LastRun     crow.Time `json:"last_run"`
	NextRun     crow.Time `json:"next_run"`
	CreatedAt   crow.Time `json:"created_at"`
}

// external reports whether the task belongs to an outside runner.
func (sch *schedule) external() bool { return strings.HasPrefix(sch.Task, "pipeline:") }

// plan checks the expression and sets NextRun: to zero if Crow is not to fire it.
func (sch *schedule) plan(now time.Time) (err error) {
	sch.NextRun, err = NextRun("cron_expression", sch.Cron, now)
	if !sch.Enabled || sch.external() {
		sch.NextRun = 0
	}
	return err
}

// outlook says what will become of a schedule.
func (s server) outlook(sch schedule) string {
	switch {
	case !sch.Enabled:
		return "paused"
	case sch.external():
		return "left to an outside runner"
	}
	return cmp.Or(s.TimeFact("next run", sch.NextRun), "no further run")
}

type createScheduleInput struct {
	Task        string `json:"task" max:"1000" doc:"reminder: TEXT"`
	Cron        string `json:"cron_expression" max:"50" also:"cron" doc:"In local time: 0 9 * * MON"`
	Description string `json:"description,omitempty" max:"500"`
}

func (s server) createSchedule(ctx context.Context, in createScheduleInput) (crow.Result, error) {
	sch := schedule{Task: in.Task, Cron: in.Cron, Description: in.Description, Enabled: true, CreatedAt: s.Stamp()}
	err := sch.plan(s.Now())
	if err != nil {
		return crow.Result{}, err
	}
	sch.ID, err = crow.Insert(ctx, s.DB, `
		INSERT INTO schedules (task, cron_expression, description, next_run, created_at, updated_at, uuid)
		VALUES (?, ?, nullif(?, ''), ?, ?5, ?5, ?)`, sch.Task, sch.Cron, sch.Description, sch.NextRun, sch.CreatedAt, crow.NewUUID())
	return crow.Textf("Schedule created (id: %d); %s.", sch.ID, s.outlook(sch)).WithData(sch), err
}

type listSchedulesInput struct {
	EnabledOnly bool `json:"enabled_only,omitempty"`
	crow.Paging
}

func (s server) listSchedules(ctx context.Context, in listSchedulesInput) (crow.Result, error) {
	p, err := crow.ReadPage[schedule](ctx, s.DB, crow.Listing{
		Table: "schedules", Columns: scheduleColumns, Order: "created_at DESC, id DESC",
		Filter: crow.Filter{}.AndIf("enabled = ?", in.EnabledOnly), Limit: crow.PageSize, Offset: in.Offset,
	})
	return p.Result(crow.Count(p.Total, "schedule", "schedules")+".", func(sch schedule) crow.Item {
		return crow.Item{
			ID: sch.ID, Time: sch.CreatedAt, Body: sch.Task, Notes: []string{sch.Description},
			Facts: []string{crow.Fact("cron", sch.Cron), s.outlook(sch), s.TimeFact("last run", sch.LastRun)},
		}
	}), err
}

type updateScheduleInput struct {
	ID crow.ID `json:"id"`
	scheduleChanges
	Delete bool `json:"delete,omitempty"`
}

type scheduleChanges struct {
	Enabled *bool  `json:"enabled,omitempty"`
	Task    string `json:"task,omitempty" max:"1000"`
	Cron    string `json:"cron_expression,omitempty" max:"50" also:"cron"`
}

func (s server) previewUpdateSchedule(ctx context.Context, in updateScheduleInput) (string, error) {
	if !in.Delete {
		return "", nil
	}
	sch, err := scheduleByID(ctx, s.DB, in.ID)
	return fmt.Sprintf("This deletes schedule #%d for good (%q): %s", sch.ID, sch.Cron, quote(sch.Task)), err
}

func (s server) updateSchedule(ctx context.Context, in updateScheduleInput) (crow.Result, error) {
	if in.Delete {
		err := crow.ExecOr(ctx, s.DB, noSchedule(in.ID), "DELETE FROM schedules WHERE id = ?", in.ID)
		return crow.Done(in.ID, "Schedule #%d deleted.", in.ID), err
	}
	if in.scheduleChanges == (scheduleChanges{}) {
		return crow.Result{}, crow.NothingToChange("enabled, task, cron_expression, delete")
	}
	if err := crow.NotBlank("task", in.Task); err != nil {
		return crow.Result{}, err
	}
	var sch schedule
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if sch, err = scheduleByID(ctx, tx, in.ID); err != nil {
			return err
		}
		if err = sch.apply(in.scheduleChanges, s.Now()); err != nil {
			return err
		}
		_, err = tx.Exec(ctx,
			"UPDATE schedules SET task = ?, cron_expression = ?, enabled = ?, next_run = ?, updated_at = ? WHERE id = ?",
			sch.Task, sch.Cron, sch.Enabled, sch.NextRun, s.Stamp(), sch.ID)
		return err
	})
	return crow.Textf("Schedule #%d updated; %s.", sch.ID, s.outlook(sch)).WithData(sch), err
}

// apply makes changes. Those that do not bear on the timing leave NextRun
// alone, so a run that is due is not lost.
func (sch *schedule) apply(c scheduleChanges, now time.Time) error {
	old := *sch
	sch.Task, sch.Cron, sch.Enabled = cmp.Or(c.Task, old.Task), cmp.Or(c.Cron, old.Cron), *cmp.Or(c.Enabled, &old.Enabled)
	if sch.Cron == old.Cron && sch.Enabled == old.Enabled && sch.external() == old.external() {
		return nil
	}
	return sch.plan(now)
}

func scheduleByID(ctx context.Context, q crow.Querier, id crow.ID) (schedule, error) {
	return crow.OneOr[schedule](ctx, q, noSchedule(id), "SELECT "+scheduleColumns+" FROM schedules WHERE id = ?", id)
}

func noSchedule(id crow.ID) error {
	return crow.Errorf(crow.NotFound, "id: there is no schedule #%d", id)
}
