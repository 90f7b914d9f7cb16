package memory_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
)

func schedule(c *crowtest.Crow, task, expression string) crow.ID {
	return c.Create("create_schedule", args{"task": task, "cron_expression": expression})
}

func after(c *crowtest.Crow, d time.Duration) string {
	c.Advance(d)
	c.RunJobs()
	return c.Call("check_notifications", nil)
}

func TestCronExpressions(t *testing.T) {
	c := crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "Europe/Berlin"}, memory.New) // Wednesday, 13:00
	for expression, next := range map[string]string{
		"0 9 * * *": "2027-03-11 09:00 CET", " 0 9 * * mon ": "2027-03-15 09:00", "0 9 * * 7": "2027-03-14 09:00",
		"30 5 13 * * *": "2027-03-10 13:05", "@daily": "2027-03-11 00:00", "@every 90m": "2027-03-10 14:30",
		"0 9 1 * FRI": "2027-03-12 09:00", "0 18 L * *": "2027-03-31 18:00 CEST", "0 9 * * MON#1": "2027-04-05 09:00",
		"0 0 29 2 *": "2028-02-29 00:00",
	} {
		c.Want(c.Call("create_schedule", args{"task": "x", "cron_expression": expression}), next)
	}
	for _, bad := range []string{"", " ", "every day", "* * * *", "61 * * * *", "0 0 30 2 *", "@manual", "@every 0s", "TZ=UTC"} {
		c.Want(c.Fail(crow.Invalid, "create_schedule", args{"task": "x", "cron_expression": bad}), "cron_expression")
	}
}

// An expression is refused by name, or runs later than now.
func FuzzNextRun(f *testing.F) {
	for _, seed := range []string{"30 2 * * SUN", "0 0 18 L-2 * *", "0 9 15W * MON#1", "*/7 1-5,22-2 * FEB *", "@every 90m", "TZ=Asia/Tokyo @weekly"} {
		f.Add(seed)
	}
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		f.Fatal(err)
	}
	now := time.Date(2027, time.October, 31, 0, 45, 0, 0, time.UTC).In(zone) // as the clocks are about to go back
	f.Fuzz(func(t *testing.T, expression string) {
		next, err := memory.NextRun("cron", expression, now)
		if err == nil && next <= crow.TimeOf(now) || err != nil && crow.KindOf(err) != crow.Invalid {
			t.Errorf("%q gives %v, %v", expression, next, err)
		}
	})
}

func TestAReminderIsTitledWithoutItsPrefixInAnyCase(t *testing.T) {
	c := start(t)
	schedule(c, "Reminder: feed the hens", "@hourly")
	c.Want(after(c, time.Hour), "  feed the hens")
}

func TestEveryFiredScheduleIsVisible(t *testing.T) {
	c := start(t)
	c.Call("notification_settings", args{"action": "set", "types_enabled": []string{}})
	c.Create("create_schedule", args{"task": "reminder: feed the cat", "cron_expression": "0 13 * * *", "description": "half a tin"})
	schedule(c, "review the budget", "0 13 * * *")
	schedule(c, "pipeline:digest", "0 13 * * *")
	wantIDs(t, after(c, time.Hour-time.Second))

	text := after(c, time.Second)
	wantIDs(t, text, 2, 1)
	c.Want(text, "\n  feed the cat", "half a tin", "Scheduled task: review the budget")
	c.Want(c.Call("list_schedules", nil), "next run: 2027-03-11 13:00 UTC | last run: 2027-03-10 13:00 UTC", "outside runner\n")
}

func TestMissedRunsFireOnceAmongRacingProcesses(t *testing.T) {
	c := start(t)
	schedule(c, "reminder: stretch", "@hourly")
	c.Advance(72 * time.Hour)
	var wg sync.WaitGroup
	for _, process := range []*crowtest.Crow{c, c.Another(), c.Another(), c.Another()} {
		job := process.Server("memory").Jobs[0]
		wg.Go(func() {
			if err := job.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	text := after(c, time.Second)
	wantIDs(t, text, 1)
	c.WantNo(text, "times")
}

func TestAFrequentScheduleDoesNotPileUp(t *testing.T) {
	c := start(t)
	schedule(c, "reminder: blink", "* * * * * *")
	for range 29 {
		after(c, time.Second)
	}
	text := after(c, time.Second)
	wantIDs(t, text, 1)
	c.Want(text, "fired 30 times")
	c.Call("dismiss_notification", args{"id": 1})
	wantIDs(t, after(c, time.Second), 2)
}

func TestDaylightSaving(t *testing.T) {
	for _, tc := range []struct {
		from, expression string
		want             []string
	}{
		{"2027-03-28T00:10:00Z", "30 2 * * *", []string{"03:30 CEST"}},
		{"2027-10-30T23:40:00Z", "30 2 * * *", []string{"02:30 CEST"}},
		{"2027-10-30T23:40:00Z", "30 * * * *", []string{"02:30 CEST", "02:30 CET", "03:30 CET"}},
	} {
		c := crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "Europe/Berlin"}, memory.New)
		c.SetTime(must[time.Time](t)(time.Parse(time.RFC3339, tc.from)))
		schedule(c, "x", tc.expression)
		var fired []string
		for range 18 {
			if len(crowtest.IDs(after(c, 10*time.Minute))) > 0 {
				fired = append(fired, c.Env.Now().Format("15:04 MST"))
				c.Call("dismiss_all_notifications", nil)
			}
		}
		if !slices.Equal(fired, tc.want) {
			t.Errorf("%q from %s fired at %v, want %v", tc.expression, tc.from, fired, tc.want)
		}
	}
}

func TestUpdateSchedule(t *testing.T) {
	c := start(t)
	id := schedule(c, "reminder: bins", "0 13 * * *")
	c.Want(c.Call("update_schedule", args{"id": id, "enabled": false}), "paused")
	wantIDs(t, c.Call("list_schedules", args{"enabled_only": true}))
	wantIDs(t, after(c, 48*time.Hour))
	c.Want(c.Call("update_schedule", args{"id": id, "enabled": true}), "2027-03-12 13:00")
	c.Want(c.Call("update_schedule", args{"id": id, "cron_expression": "0 14 * * *"}), "2027-03-12 14:00")
	c.Fail(crow.Invalid, "update_schedule", args{"id": id, "cron_expression": "soon"})

	c.Advance(3 * time.Hour)
	c.Call("update_schedule", args{"id": id, "task": "reminder: glass"})
	c.Want(after(c, 0), "glass")

	remove := args{"id": id, "delete": true, "enabled": false}
	c.Want(c.Call("update_schedule", remove), "glass", "confirm_token")
	wantIDs(t, c.Call("list_schedules", args{"enabled_only": true}), id)
	c.Confirm("update_schedule", remove)
	wantIDs(t, c.Call("list_schedules", nil))
}
