package node

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/memory"
)

func (m *move) memory(r row) (crow.Record, error) {
	record := r.dated(r.texts("content", "category", "context", "source", "tags", "instance_id"), "created_at", "updated_at", "accessed_at")
	record["id"], record["uuid"], record["project_id"] = r.id("id"), r.uuid("memories", "content"), r.id("project_id")
	record["importance"], record["access_count"] = r.whole("importance", 1, 10), r.whole("access_count", 0, crow.MaxID)
	if record.Text("instance_id") == m.instance {
		record["instance_id"] = nil
	}
	return record, nil
}

// shippedSections are the keys of the sections that both programs seed.
var shippedSections = []string{
	"identity", "memory_protocol", "research_protocol", "session_protocol", "transparency_rules", "skills_reference", "writing_style", "key_principles",
}

// ownSections starts the draft with Crow's own sections, untouched. They have
// the first ids in every Crow, so those of Node's later sections stay free.
func (m *move) ownSections() error {
	for i, key := range shippedSections {
		record := crow.Record{"id": int64(i + 1), "section_key": key, "device_id": "", "updated_at": nil}
		if err := m.to.addExactly(sectionsTable, record, place{table: key}); err != nil {
			return err
		}
	}
	return nil
}

// section keeps a seeded section as a disabled copy. Node does not record
// whether its owner edited one, and its own text describes another program.
func (m *move) section(r row) (crow.Record, error) {
	record := r.dated(r.texts("section_key", "section_title", "content"), "updated_at")
	record["uuid"] = r.uuid("crow_context", "section_key", "device_id", "project_id", "content")
	record["device_id"], record["project_id"] = r.text("device_id"), r.id("project_id")
	record["sort_order"], record["enabled"] = r.whole("sort_order", -999, 999999), r.flag("enabled", true)
	if key := record.Text("section_key"); record["device_id"] == "" && record["project_id"] == nil && slices.Contains(shippedSections, key) {
		record["section_key"], record["enabled"] = "node_"+key, int64(0)
		record["section_title"] = strings.TrimSpace(record.Text("section_title") + " (from Crow for Node)")
		m.note("Crow for Node does not record which of its built-in crow.md sections you edited. Each is kept, switched off, as node_KEY, " +
			"and Crow's own text applies. If you edited one, such as node_writing_style, switch it on in the Nest.")
	}
	return record, nil
}

// schedule pauses one whose expression Crow cannot follow, so that its task is not lost.
func (m *move) schedule(r row) (crow.Record, error) {
	record := r.dated(r.texts("task", "cron_expression", "description"), "last_run", "created_at", "updated_at")
	record["id"], record["uuid"], record["enabled"] = r.id("id"), r.uuid("schedules", "task"), r.flag("enabled", true)
	if _, err := memory.NextRun("", record.Text("cron_expression"), m.Now()); err != nil {
		was := fmt.Sprintf("In Crow for Node: expression %.60q, next run %.30q. ", r.text("cron_expression"), r.text("next_run"))
		record["description"] = crow.Clip(strings.TrimSpace(was+record.Text("description")), 499)
		record["cron_expression"], record["enabled"] = "@yearly", int64(0)
		r.mended("an empty or unusable expression became a paused @yearly: give it a new one")
	}
	return record, nil
}

func (*move) notification(r row) (crow.Record, error) {
	record := r.dated(r.texts("type", "source", "action_url", "metadata"), "snoozed_until", "expires_at", "created_at")
	record["id"], record["uuid"], record["schedule_id"] = r.id("id"), r.uuid("notifications", "title"), r.id("schedule_id")
	record["title"], record["body"], record["priority"] = r.clipped("title", 1000), r.clipped("body", 5000), r.choice("priority", "normal,low,high")
	record["is_read"], record["is_dismissed"] = r.flag("is_read", false), r.flag("is_dismissed", false)
	var object map[string]any
	if text := record.Text("metadata"); text != "" && (json.Unmarshal([]byte(text), &object) != nil || len(text) > 10000) {
		record["metadata"] = compact(map[string]string{"text": crow.Clip(text, 1500)})
		r.mended("metadata that was not a JSON object of a usual size is kept as text")
	}
	return record, nil
}

// compact returns the JSON of a value that always has one.
func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
