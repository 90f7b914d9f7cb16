package projects_test

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
)

func TestProjects(t *testing.T) {
	c := start(t)
	c.Want(c.Call("project_get", args{"project_id": 1}), "slug: reef-survey-1", "Lagoon transects", "1 source | 1 note", "the local user | owner", "note.add")
	c.Fail(crow.Invalid, "create_project", args{"name": "  "})
	c.Fail(crow.Invalid, "update_project", args{"id": 1, "name": ""})
	c.Fail(crow.Invalid, "update_project", args{"id": 1})
	c.Fail(crow.NotFound, "update_project", args{"id": 9, "name": "x"})
	c.Want(c.Call("create_project", args{"name": "海边"}), "project-2")
	c.Want(c.Call("create_project", args{"name": "../Señales " + strings.Repeat("a", 90), "type": "learner_profile"}), ": senales-"+strings.Repeat("a", 52)+"-3")
	wantIDs(t, c.Call("list_projects", nil), 2, 1)
	wantIDs(t, c.Call("list_projects", args{"type": "learner_profile"}), 3)
	c.Advance(time.Minute)
	c.Call("update_project", args{"id": 1, "name": "Atoll", "description": ""})
	wantIDs(t, c.Call("list_projects", nil), 1, 2)
	c.Want(c.Call("project_get", args{"project_id": "atoll"}), "slug: reef-survey-1")
	c.Want(c.Call("project_stats", nil), "Projects: 3", "Sources: 1 (0 verified)", `"academic_paper" 1`)

	server := c.Server("research")
	list, err := server.Resources[0].Read(c.Context())
	must(t, err)
	c.Want(list, `[{"id":1,"name":"Atoll","type":"research","status":"active","description":""},{"id":2`)
	c.Want(c.Call("get_context", nil), "Active projects", "Atoll", "1 source")
}

func TestTheGuideNamesRealTools(t *testing.T) {
	c := start(t)
	guide, err := c.Server("projects").Prompts[0].Get(c.Context(), nil)
	must(t, err)
	c.Want(guide, "crow_add_source")
	for word := range strings.SplitSeq(guide, "`") {
		if strings.HasPrefix(word, "crow_") {
			_, err := apptest.Of(c).Catalog.Resolve("", word)
			must(t, err)
		}
	}
}

func TestTheWorkspaceExists(t *testing.T) {
	c := start(t)
	var w struct {
		Dir string `json:"workspace_dir"`
	}
	c.Data("project_get", args{"project_id": 1}, &w)
	must(t, os.Remove(w.Dir))
	c.Want(c.Call("workspace_dir", args{"project_id": 1}), w.Dir, "storage_prefix: projects/reef-survey-1/")
	info, err := os.Stat(w.Dir)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the workspace has the mode %v", info.Mode())
	}
}

func TestProjectsByName(t *testing.T) {
	c := start(t)
	for _, name := range []string{"reef-survey", "REEF SURVEY", "reef-survey-1"} {
		wantIDs(t, c.Call("list_sources", args{"project_id": name}), 1)
	}
	c.Want(c.Fail(crow.NotFound, "search_memories", args{"query": "x", "project_id": "reef"}), `"Reef Survey" (#1)`)
	c.WantNo(c.As(crow.Caller{Contact: 7}).Fail(crow.NotFound, "list_sources", args{"project_id": "reef"}), "Survey")
	c.Create("create_project", args{"name": "Reef Survey"})
	c.Want(c.Fail(crow.Invalid, "list_sources", args{"project_id": "reef survey"}), "#1", "#2")
}

func TestArchivingHidesAndFreezes(t *testing.T) {
	c := start(t)
	c.Call("update_note", args{"id": 1, "title": "Grazing"})
	c.Call("update_project", args{"id": 1, "status": "archived"})
	for action, in := range overviews() {
		c.WantNo(c.Call(action, in), "Parrotfish", "Reef Survey", "Sources: 1")
	}
	for _, call := range calls() {
		if call.writes && call.name != "delete project" {
			c.Want(c.Fail(crow.Conflict, call.action, call.in), "archived")
		}
	}
	c.Fail(crow.Denied, "undo", args{"kind": "note", "id": 1})
	wantIDs(t, c.Call("list_projects", args{"status": "archived"}), 1)
	wantIDs(t, c.Call("search_sources", args{"project_id": 1, "query": "parrotfish"}), 1)
	c.Want(c.Call("get_source", args{"id": 1}), "graze at dawn")
	c.Call("update_project", args{"id": 1, "status": "active"})
	wantIDs(t, c.Call("search_sources", args{"query": "parrotfish"}), 1)
	c.Create("add_note", args{"project_id": 1, "content": "Back at work"})
}

func TestANewDataConnectorSaysHowToUseABackend(t *testing.T) {
	c := start(t)
	c.Want(c.Call("create_project", args{"name": "Trends", "type": "data_connector"}), "query_backend with save_as")
	c.WantNo(c.Call("create_project", args{"name": "Essay"}), "backend")
}
