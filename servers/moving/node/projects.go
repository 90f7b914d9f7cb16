package node

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// project takes one with archived_at, which Node hides, as archived.
func (*move) project(r row) (crow.Record, error) {
	record := r.dated(r.texts("name", "slug", "description", "tags", "type"), "created_at", "updated_at")
	record["id"], record["uuid"] = r.id("id"), r.uuid("projects", "name")
	if record["status"] = r.choice("status", "active,paused,completed,archived"); r.optional("archived_at") != nil {
		record["status"] = "archived"
	}
	return record, nil
}

// earlyProject takes those of the table that Node had first which are not in its later one.
func (m *move) earlyProject(r row) (crow.Record, error) {
	id, _ := r.id("id").(int64)
	if _, moved := m.kept[projectsTable][id]; moved {
		return nil, nil
	}
	return m.project(r)
}

// ownProjects makes the owner a member of each project from before Node had members.
func (m *move) ownProjects() error {
	for _, id := range slices.Sorted(maps.Keys(m.kept[projectsTable])) {
		if m.owned[id] {
			continue
		}
		uuid := row{values: map[string]any{"project": m.kept[projectsTable][id]}}.uuid(membersTable, "project")
		record := crow.Record{"id": m.to.lastIDs[membersTable] + 1, "uuid": uuid, "project_id": id, "contact_id": int64(0), "role": "owner"}
		if err := m.to.add(membersTable, record, place{"the owner of project", id}); err != nil {
			return err
		}
	}
	return nil
}

// person returns a column's contact, where Crow has 0 for Node's null: the owner.
func person(r row, column string) any {
	if id := r.id(column); id != nil {
		return id
	}
	return int64(0)
}

func (m *move) member(r row) (crow.Record, error) {
	record := r.dated(crow.Record{"id": r.id("id"), "uuid": r.uuid("project_members", "project_id", "contact_id", "granted_at")}, "granted_at", "revoked_at")
	record["project_id"], record["contact_id"], record["granted_by"] = r.id("project_id"), person(r, "contact_id"), person(r, "granted_by_contact_id")
	record["role"], record["mode"] = r.choice("role", "guest,viewer,editor,owner"), r.choice("mode", ",clone,subscription")
	if r.optional("revoked_at") != nil { // a time that cannot be read must not restore a member
		record.Default(crow.Record{"revoked_at": int64(1)})
	}
	if record.Int("contact_id") == 0 {
		m.owned[record.Int("project_id")] = true
	}
	var overrides map[string]bool
	if text := r.text("capabilities"); strings.TrimSpace(text) != "" && json.Unmarshal([]byte(text), &overrides) != nil {
		r.mended("capabilities that were not a JSON object of booleans were left out, so the role alone applies")
		overrides = nil
	}
	for name := range overrides {
		if capability, _, _ := strings.Cut(name, ":"); !slices.Contains(strings.Fields(capabilities), capability) {
			delete(overrides, name)
			r.mended("an unknown capability was left out")
		}
	}
	if len(overrides) > 0 {
		record["overrides"] = compact(overrides)
	}
	return record, nil
}

const capabilities = `read_sources read_notes read_files read_tasks write_sources write_notes write_files write_tasks
	invoke_bot query_backend manage_members delete_project`

// auditEntry leaves the payload behind: Crow's log holds no stored text, so that it can outlive an erasure.
func (*move) auditEntry(r row) (crow.Record, error) {
	record := r.dated(crow.Record{"project_id": r.id("project_id"), "contact_id": int64(0), "detail": "in Crow for Node, entry " + r.text("id")}, "created_at")
	record["action"], record["target"] = r.clipped("action", 100), crow.Clip(r.text("target"), 199)
	record["caller"] = strings.TrimSpace(r.word("actor_type") + " " + crow.Clip(r.text("actor_id"), 200))
	if id, ok := r.id("actor_id").(int64); ok && id > 0 && r.word("actor_type") == "contact" {
		record["contact_id"] = id
	}
	return record, nil
}

func (m *move) backend(r row) (crow.Record, error) {
	record := r.dated(r.texts("name", "tags"), "created_at", "updated_at")
	record["id"], record["uuid"], record["project_id"] = r.id("id"), r.uuid("data_backends", "name"), r.id("project_id")
	var ref struct {
		command
		Path string
		Env  map[string]any
	}
	if json.Unmarshal([]byte(r.text("connection_ref")), &ref) != nil || ref.Command == "" && ref.Path == "" {
		return nil, crow.Errorf(crow.Invalid, "connection_ref is not JSON that names a command or a path")
	}
	if ref.Path != "" && (ref.Command == "" || r.word("backend_type") == "sqlite") {
		record["backend_type"], record["connection"] = "sqlite", m.datasetAt(ref.Path, r)
		record["writable"] = int64(1) // which holds only in the project's own folder
		return record, nil
	}
	for _, name := range slices.Sorted(maps.Keys(ref.Env)) {
		if r.mended("a variable's value was left out: put it in Crow's .env"); !slices.Contains(ref.EnvVars, name) {
			ref.EnvVars = append(ref.EnvVars, name)
		}
	}
	record["backend_type"], record["connection"] = "mcp_server", compact(ref.command)
	m.note("No command runs until you approve it, in the Nest under its project's Backends.")
	return record, nil
}

// A command is all that Crow keeps of how an MCP server starts, in the canonical order.
type command struct {
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	EnvVars []string `json:"envVars,omitempty"`
	SHA256  string   `json:"command_sha256,omitempty"`
}

const stages = "unqualified,prospect,contacted,proposal_sent,engaged,dormant,declined"

func (*move) prospect(r row) (crow.Record, error) {
	record := r.texts("tea_id", "name", "org_type", "county", "charter_status", "notes", "last_pipeline_action")
	r.dated(record, "last_action_at", "created_at", "updated_at")
	record["uuid"], record["stage"] = r.uuid("consulting_pipeline", "tea_id"), r.choice("stage", stages)
	record["esc_region"], record["total_students"] = r.whole("esc_region", 1, 20), r.whole("total_students", 0, crow.MaxID)
	record["has_capstone_analysis"] = r.flag("has_capstone_analysis", false)
	if r.optional("prospectus_path") != nil {
		record["notes"] = lines(r.text("notes"), r.labelled("prospectus_path"))
	}
	return record, nil
}
