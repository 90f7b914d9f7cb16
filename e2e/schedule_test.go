package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestScheduleFiresOnceWithOnlyStdioServers(t *testing.T) {
	t.Parallel()
	for _, count := range []int{1, 2} {
		t.Run(fmt.Sprint(count, " running"), func(t *testing.T) {
			t.Parallel()
			home := harness.NewHome(t)
			var c *harness.Client
			for range count {
				c = home.Stdio("memory")
			}
			scheduleSoon(t, home, "Turn the compost", 1)
			requireFiredOnce(t, home, c, "Turn the compost")
		})
	}
}

func TestAnotherProcessTakesOverSchedules(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	first := home.Stdio("memory")
	awaitScheduler(t, home, first)
	second := home.Stdio("memory")
	first.Kill()
	scheduleSoon(t, home, "Wind the clock", 1)
	requireFiredOnce(t, home, second, "Wind the clock")
}

func TestMissedScheduleFiresOnce(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	last := scheduleSoon(t, home, "Feed the starter", 3)
	time.Sleep(time.Until(last) + time.Second)
	requireFiredOnce(t, home, home.Stdio("memory"), "Feed the starter")
}

// scheduleSoon makes a reminder that is due in each of a few seconds running,
// and then not for a year. It returns the last of them.
func scheduleSoon(t *testing.T, home *harness.Home, title string, runs int) time.Time {
	t.Helper()
	for lead := 2 * time.Second; ; lead *= 2 {
		first := time.Now().UTC().Add(lead).Truncate(time.Second)
		for first.Second()+runs > 60 {
			first = first.Add(time.Second)
		}
		last := first.Add(time.Duration(runs-1) * time.Second)
		cron := fmt.Sprintf("%d-%d %s *", first.Second(), last.Second(), first.Format("4 15 2 1"))
		id := idIn(t, home.Run("call", "create_schedule", "task=reminder: "+title, "cron_expression="+cron))
		if time.Now().Before(first) {
			return last
		}
		// The machine was so slow that the moment may have passed.
		home.Run("call", "update_schedule", fmt.Sprint("id=", id), "enabled=false")
		home.Run("call", "dismiss_all_notifications")
	}
}

// awaitScheduler returns when a new schedule has fired, and so has all that was due before it.
func awaitScheduler(t *testing.T, home *harness.Home, c *harness.Client) {
	t.Helper()
	title := fmt.Sprint("Tick ", time.Now().UnixNano())
	home.Run("call", "create_schedule", "task=reminder: "+title, "cron_expression=* * * * * *")
	awaitNotification(t, c, title)
}

func awaitNotification(t *testing.T, c *harness.Client, title string) {
	t.Helper()
	harness.Await(t, "the reminder "+title, func() bool { return strings.Contains(notifications(c), title) })
}

func notifications(c *harness.Client) string {
	return c.Call("crow_check_notifications", args{"limit": 100})
}

func requireFiredOnce(t *testing.T, home *harness.Home, c *harness.Client, title string) {
	t.Helper()
	awaitNotification(t, c, title)
	awaitScheduler(t, home, c)
	listed, fired := notifications(c), 0
	for _, item := range regexp.MustCompile(`(?m)^\[#\d+\]`).Split(listed, -1) {
		if strings.Contains(item, title) {
			fired++
		}
	}
	if fired != 1 {
		t.Errorf("fired %d times, want once:\n%s", fired, listed)
	}
}
