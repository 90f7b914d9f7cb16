package memory

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// scheduleArrives plans the next run from now, so that none that was missed elsewhere fires here.
func (s server) scheduleArrives(r crow.Record) error {
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()), r.Within(map[string]int{"task": 1000, "cron_expression": 50, "description": 500}),
		arrival.Required(r, "task", "cron_expression"), arrival.Between(r, "enabled", 0, 1, 1),
	); err != nil {
		return err
	}
	sch := schedule{Task: r.Text("task"), Cron: r.Text("cron_expression"), Enabled: r.Int("enabled") == 1}
	err := sch.plan(s.Now())
	r["next_run"] = sch.NextRun
	emptyToNull(r, "description")
	return err
}

func (s server) notificationArrives(r crow.Record) error {
	r.Default(crow.Record{"type": "reminder", "firings": int64(1), "created_at": int64(s.Stamp())})
	emptyToNull(r, "body", "action_url", "metadata")
	var object map[string]json.RawMessage
	if r["metadata"] != nil && json.Unmarshal([]byte(r.Text("metadata")), &object) != nil {
		return crow.Errorf(crow.Invalid, "metadata must be the text of a JSON object")
	}
	// The title of a schedule's notification is its task, so it has that limit.
	return cmp.Or(
		arrival.Named(r), r.Within(map[string]int{"type": 50, "title": 1000, "body": 5000, "source": 500, "action_url": 1000, "metadata": 10000}),
		arrival.OneOf(r, "priority", "normal,low,high"), arrival.Required(r, "type", "title"),
		arrival.Between(r, "is_read", 0, 1, 0), arrival.Between(r, "is_dismissed", 0, 1, 0),
	)
}

// relinkNotification has a link to an item of the Nest lead to its page's list, if ids have changed.
func relinkNotification(r crow.Record, to crow.Moves) {
	const nest = "/dashboard/"
	if rest, inNest := strings.CutPrefix(r.Text("action_url"), nest); inNest && to.Renumbered() && strings.ContainsAny(rest, "0123456789") {
		r["action_url"] = nest + rest[:strings.IndexAny(rest+"/", "/?#")]
	}
}

func settingsArrive(r crow.Record) error {
	r["id"] = int64(1)
	var types []string
	if json.Unmarshal([]byte(r.Text("types_enabled")), &types) != nil || types == nil || len(types) > 100 {
		return crow.Errorf(crow.Invalid, "types_enabled must be the text of a JSON list of at most 100 types")
	}
	for _, kind := range types {
		if err := (crow.Record{"types_enabled": kind}).Within(map[string]int{"types_enabled": 50}); err != nil {
			return err
		}
	}
	return nil
}
