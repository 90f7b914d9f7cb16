package memory

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/crow-mcp/crow"
)

// scheduleArrives plans the next run from now, so that none that was missed elsewhere fires here.
func (s server) scheduleArrives(r crow.Record) error {
	r.Default(crow.Record{"enabled": int64(1), "created_at": int64(s.Stamp())})
	r.Default(crow.Record{"updated_at": r["created_at"]})
	if err := cmp.Or(
		named(r), r.Within(map[string]int{"task": 1000, "cron_expression": 50, "description": 500}),
		required(r, "task", "cron_expression"), between(r, "enabled", 0, 1),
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
	r.Default(crow.Record{
		"type": "reminder", "priority": "normal", "is_read": int64(0), "is_dismissed": int64(0), "firings": int64(1),
		"created_at": int64(s.Stamp()),
	})
	emptyToNull(r, "body", "action_url", "metadata")
	if !slices.Contains([]string{"low", "normal", "high"}, r.Text("priority")) {
		return crow.Errorf(crow.Invalid, "priority must be low, normal or high")
	}
	var object map[string]json.RawMessage
	if r["metadata"] != nil && json.Unmarshal([]byte(r.Text("metadata")), &object) != nil {
		return crow.Errorf(crow.Invalid, "metadata must be the text of a JSON object")
	}
	// The title of a schedule's notification is its task, so it has that limit.
	return cmp.Or(
		named(r), r.Within(map[string]int{"type": 50, "title": 1000, "body": 5000, "source": 500, "action_url": 1000, "metadata": 10000}),
		required(r, "type", "title"), between(r, "is_read", 0, 1), between(r, "is_dismissed", 0, 1),
	)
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
