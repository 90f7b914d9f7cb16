package memory

import (
	"cmp"
	"strings"

	"github.com/crow-mcp/crow"
)

// Portables returns all of memory's tables that travel, each after those that it links to.
func Portables(env *crow.Env) []crow.Portable {
	s := server{Env: env}
	return []crow.Portable{
		Memories(env),
		Sections(env),
		{Table: "schedules", Omit: []string{"next_run"}, Arrive: s.scheduleArrives},
		{Table: "notifications", Links: map[string]string{"schedule_id": "schedules"}, Arrive: s.notificationArrives},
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
	r.Default(crow.Record{
		"category": defaultCategory, "importance": int64(defaultImportance), "access_count": int64(0), "created_at": int64(s.Stamp()),
	})
	r.Default(crow.Record{"updated_at": r["created_at"], "accessed_at": r["created_at"]})
	if err := cmp.Or(
		named(r),
		r.Within(map[string]int{"content": 50000, "context": 50000, "category": 500, "source": 500, "instance_id": 100, "tags": maxJoinedTags}),
		required(r, "content", "category"), between(r, "importance", 1, 10),
	); err != nil {
		return err
	}
	tags := crow.JoinTags(r.Text("tags"))
	r["tags"], r["tag_keys"], r["digest"] = string(tags), tagKeys(tags), digest(r.Text("content"))
	emptyToNull(r, "tags", "context", "source", "instance_id")
	return nil
}

// maxJoinedTags is above the limit of one store, since each repeat of a memory adds its tags.
const maxJoinedTags = 50000

func (s server) sectionArrives(r crow.Record) error {
	r.Default(crow.Record{"device_id": "", "section_title": r["section_key"], "sort_order": int64(100), "enabled": int64(1)})
	if err := cmp.Or(
		named(r), r.Within(map[string]int{"section_key": 500, "device_id": 200, "section_title": 500, "content": 50000}),
		required(r, "section_key", "section_title"), between(r, "sort_order", -999, 999999), between(r, "enabled", 0, 1),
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
	return required(r, "content")
}

// named gives a record a uuid if it has none, and checks the one that it has.
func named(r crow.Record) error {
	if r["uuid"] == nil {
		r["uuid"] = crow.NewUUID()
	}
	return cmp.Or(crow.Record{"uuid": r["uuid"]}.Within(map[string]int{"uuid": 100}), required(r, "uuid"))
}

func required(r crow.Record, columns ...string) error {
	for _, column := range columns {
		if strings.TrimSpace(r.Text(column)) == "" {
			return crow.Errorf(crow.Invalid, "%s is missing or blank", column)
		}
	}
	return nil
}

func between(r crow.Record, column string, least, most int64) error {
	if n, whole := r[column].(int64); !whole || n < least || n > most {
		return crow.Errorf(crow.Invalid, "%s must be a whole number from %d to %d", column, least, most)
	}
	return nil
}

func emptyToNull(r crow.Record, columns ...string) {
	for _, column := range columns {
		if r[column] == "" {
			r[column] = nil
		}
	}
}
