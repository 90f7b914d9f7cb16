package memory

import (
	"cmp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// Portables returns all of memory's tables that travel, each after those that it links to.
func Portables(env *crow.Env) []crow.Portable {
	s := server{Env: env}
	return []crow.Portable{
		Memories(env),
		Sections(env),
		{Table: "schedules", Omit: []string{"next_run"}, Arrive: s.scheduleArrives},
		{Table: "notifications", Links: map[string]string{"schedule_id": "schedules"}, Arrive: s.notificationArrives, Relink: relinkNotification},
		{Table: "notification_settings", Key: []string{"id"}, Arrive: settingsArrive},
	}
}

// Memories lets memories travel. A record needs only its content.
func Memories(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: memoriesTable, Links: map[string]string{"project_id": projectsTable},
		Omit: []string{"digest", "tag_keys"}, Arrive: server{Env: env}.memoryArrives,
	}
}

// Sections lets the sections of crow.md travel. A record needs only its
// section_key and content. Those that Crow ships exist everywhere, and have no
// content until the owner edits them.
func Sections(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: sectionsTable, Key: []string{"section_key", "device_id", "project_id"},
		Links: map[string]string{"project_id": projectsTable}, Arrive: server{Env: env}.sectionArrives,
	}
}

// projectsTable is the projects server's table, which a project_id refers to.
const projectsTable = "projects"

func (s server) memoryArrives(r crow.Record) error {
	// With the same columns in each, many memories share a statement.
	r.Default(crow.Record{"category": defaultCategory, "access_count": int64(0), "context": nil, "source": nil, "instance_id": nil, "project_id": nil})
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()),
		r.Within(map[string]int{"content": 50000, "context": 50000, "category": 500, "source": 500, "instance_id": 100, "tags": maxJoinedTags}),
		arrival.Required(r, "content", "category"), arrival.Between(r, "importance", 1, 10, defaultImportance),
	); err != nil {
		return err
	}
	r.Default(crow.Record{"accessed_at": r["created_at"]})
	tags := crow.JoinTags(r.Text("tags"))
	r["tags"], r["tag_keys"], r["digest"] = string(tags), tagKeys(tags), digest(r.Text("content"))
	emptyToNull(r, "tags", "context", "source", "instance_id")
	return nil
}

// maxJoinedTags is above the limit of one store, since each repeat of a memory adds its tags.
const maxJoinedTags = 50000

func (s server) sectionArrives(r crow.Record) error {
	r.Default(crow.Record{"device_id": "", "section_title": r["section_key"]})
	if err := cmp.Or(
		arrival.Named(r), r.Within(map[string]int{"section_key": 500, "device_id": 200, "section_title": 500, "content": 50000}),
		arrival.Required(r, "section_key", "section_title"), arrival.Between(r, "sort_order", -999, 999999, 100), arrival.Between(r, "enabled", 0, 1, 1),
	); err != nil {
		return err
	}
	emptyToNull(r, "content")
	shipped := r["device_id"] == "" && r["project_id"] == nil && defaultText(r.Text("section_key")) != ""
	r["protected"] = int64(0)
	if shipped {
		r["protected"] = int64(1)
	}
	if shipped && r["content"] == nil {
		return nil
	}
	r.Default(crow.Record{"updated_at": int64(s.Stamp())}) // without one, it would pass for Crow's own text
	return arrival.Required(r, "content")
}

func emptyToNull(r crow.Record, columns ...string) {
	for _, column := range columns {
		if r[column] == "" {
			r[column] = nil
		}
	}
}
