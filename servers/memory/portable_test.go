package memory_test

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
)

func arrive(c *crowtest.Crow, table string, r crow.Record) error {
	return c.Env.DB.Write(c.Context(), func(tx crow.Tx) (err error) {
		for _, p := range memory.Portables(c.Env) {
			if p.Table == table {
				_, err = p.Insert(c.Context(), tx, r)
			}
		}
		return err
	})
}

func TestEssentialColumnsAreEnough(t *testing.T) {
	c := start(t)
	for table, r := range map[string]crow.Record{
		"memories":              {"content": "The boiler is serviced in May.", "tags": "Häuser,häuser, heat"},
		"context_sections":      {"section_key": "tone", "content": "Be brief.", "protected": int64(1)},
		"schedules":             {"task": "reminder: bins", "cron_expression": "0 9 * * *"},
		"notifications":         {"title": "Parcel at the door"},
		"notification_settings": {"types_enabled": `["reminder"]`},
	} {
		if err := arrive(c, table, r); err != nil {
			t.Fatal(table, err)
		}
	}
	c.Want(c.Call("list_memories", args{"tag": "HÄUSER"}), "boiler", "Häuser, heat")
	c.Want(c.Call("store_memory", args{"content": "The boiler is serviced in May."}), "Already stored")
	c.Want(c.Call("get_context", nil), "Be brief.")
	c.Confirm("delete_context_section", args{"section_key": "tone"})
	c.Want(c.Call("list_schedules", nil), "next run", "2027-03-11")
	c.Want(c.Call("check_notifications", nil), "Parcel")
	c.Want(c.Call("notification_settings", args{"action": "get"}), `["reminder"]`)
}

func TestRecordsMeetTheLimitsOfTools(t *testing.T) {
	c := start(t)
	for _, bad := range []struct {
		table, cause string
		record       crow.Record
	}{
		{"memories", "content", crow.Record{"content": " "}},
		{"memories", "content", crow.Record{"content": strings.Repeat("x", 50001)}},
		{"memories", "importance", crow.Record{"content": "x", "importance": int64(11)}},
		{"memories", "uuid", crow.Record{"content": "x", "uuid": int64(1)}},
		{"context_sections", "content", crow.Record{"section_key": "tone"}},
		{"context_sections", "enabled", crow.Record{"section_key": "tone", "content": "x", "enabled": "yes"}},
		{"schedules", "cron_expression", crow.Record{"task": "x", "cron_expression": "often"}},
		{"notifications", "priority", crow.Record{"title": "x", "priority": "urgent"}},
		{"notifications", "metadata", crow.Record{"title": "x", "metadata": "[1]"}},
		{"notification_settings", "types_enabled", crow.Record{"types_enabled": "all"}},
	} {
		if err := arrive(c, bad.table, bad.record); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), bad.cause) {
			t.Errorf("%s with a bad %s: %v", bad.table, bad.cause, err)
		}
	}
}
