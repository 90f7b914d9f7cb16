package projects

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// maxText is the most characters that a tool takes in a long text.
const maxText = 50_000

// portables returns the tables that travel, each after those that it links to.
// A contact_id or granted_by of 0 is the owner of this Crow, and links to nothing.
// A project is open only to its members, so it must arrive with them.
func (s server) portables() []crow.Portable {
	return []crow.Portable{
		{Table: projectsTable, Arrive: s.projectArrives, Relink: relinkProject, Folders: []crow.Folder{{Path: "projects", Place: movedPath}}},
		{
			Table: "project_members", Omit: []string{"allowed"}, Arrive: s.memberArrives, Relink: relinkMentions("overrides"),
			Links: map[string]string{"project_id": projectsTable, "contact_id": contactsTable, "granted_by": contactsTable},
		},
		{
			Table: "project_audit_log", Key: []string{"project_id", "created_at", "contact_id", "caller", "action", "target", "detail"},
			Links: map[string]string{"project_id": projectsTable, "contact_id": contactsTable}, Arrive: s.auditArrives,
			Relink: relinkMentions("target", "detail"),
		},
		{
			Table: backendsTable, Links: map[string]string{"project_id": projectsTable}, Arrive: s.backendArrives,
			Leave: s.backendLeaves, Relink: s.relinkBackend, Folders: []crow.Folder{{Path: "datasets"}},
		},
		s.portableSources(),
		s.portableNotes(),
	}
}

func (s server) portableNotes() crow.Portable {
	return crow.Portable{
		Table: notesTable, Links: map[string]string{"project_id": projectsTable, "source_id": sourcesTable}, Arrive: s.noteArrives,
	}
}

func (s server) projectArrives(r crow.Record) error {
	r.Default(crow.Record{"type": "research"})
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()),
		arrival.Texts(r, map[string]int{"name": 500, "slug": 200, "type": 100, "tags": arrival.MaxTags, "description": maxText}),
		arrival.Required(r, "name", "type"), arrival.OneOf(r, "status", "active,paused,completed,archived"),
	); err != nil {
		return err
	}
	r["name"], r["tags"] = strings.TrimSpace(r.Text("name")), string(crow.JoinTags(r.Text("tags")))
	// A slug names a folder, so it must be safe and no other project's.
	id := crow.ID(r.Int("id"))
	stem, own := strings.CutSuffix(r.Text("slug"), fmt.Sprint("-", id))
	mark := fmt.Sprintf("-u%.12s", hashOf(r.Text("uuid"))) // of one that arrived without an id
	if !own {
		stem, own = strings.CutSuffix(r.Text("slug"), mark)
	}
	switch {
	case id == 0:
		r["slug"] = cmp.Or(fileStem(r.Text("name")), projectKind) + mark
	case !own || stem == "" || stem != fileStem(stem):
		r["slug"] = slug(r.Text("name"), id)
	}
	return nil
}

func (s server) memberArrives(r crow.Record) error {
	if err := cmp.Or(
		arrival.Stamp(r, "granted_at", s.Stamp()), arrival.Texts(r, map[string]int{"overrides": 2000}),
		arrival.OneOf(r, "role", "viewer,guest,editor,owner"), arrival.OneOf(r, "mode", ",clone,subscription"),
		arrival.Between(r, "contact_id", 0, crow.MaxID, -1), // a lost contact must not become the owner
		arrival.Between(r, "granted_by", 0, crow.MaxID, 0),
	); err != nil {
		return err
	}
	overrides, err := parseOverrides(r.Text("overrides"))
	r["overrides"], r["allowed"] = overrides.json(), resolve(r.Text("role"), overrides).json()
	return err
}

func (s server) auditArrives(r crow.Record) error {
	r.Default(crow.Record{"created_at": int64(s.Stamp())})
	return cmp.Or(
		arrival.Texts(r, map[string]int{"caller": 1000, "action": 100, "target": 200, "detail": 2100}), arrival.Required(r, "action"),
		arrival.Between(r, "contact_id", 0, crow.MaxID, 0), arrival.Between(r, "is_write", 0, 1, 1),
	)
}

// backendArrives leaves approval to the table's triggers, which have a new or
// changed backend wait for it. A SQLite file needs none: its path is checked at each use.
func (s server) backendArrives(r crow.Record) error {
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()),
		arrival.Texts(r, map[string]int{"name": 500, "connection": 5000, "tags": arrival.MaxTags, "import_name": 500, "import_sha256": 64}),
		arrival.Required(r, "name", "connection"), arrival.OneOf(r, "backend_type", "mcp_server,sqlite,postgres,mysql"),
		arrival.Between(r, "writable", 0, 1, 0),
	); err != nil {
		return err
	}
	kind, connection := r.Text("backend_type"), r.Text("connection")
	r["name"], r["tags"] = crow.OneLine(r.Text("name")), string(crow.JoinTags(r.Text("tags")))
	if kind != fileBackend || filepath.Dir(connection) != s.databasesDir(crow.ID(r.Int("project_id"))) {
		r["writable"] = int64(0)
	}
	switch {
	case kind == mcpBackend && holdsPassword(connection):
		return crow.Errorf(crow.Invalid, "connection: an argument holds a password, and Crow stores none")
	case kind != mcpBackend && kind != fileBackend && !variableName().MatchString(connection):
		return crow.Errorf(crow.Invalid, "connection must name the variable that holds the %s:// URL", kind)
	}
	return nil
}

func (s server) noteArrives(r crow.Record) error {
	err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()), arrival.Texts(r, map[string]int{"title": 500, "tags": arrival.MaxTags, "content": maxText}),
		arrival.Required(r, "content"), arrival.OneOf(r, "note_type", "note,quote,summary,analysis,question,insight"),
	)
	r["tags"] = string(crow.JoinTags(r.Text("tags")))
	return err
}
