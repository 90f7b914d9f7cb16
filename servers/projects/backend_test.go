package projects_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
	"github.com/crow-mcp/crow/servers/data/dataset"
	"github.com/crow-mcp/crow/servers/projects"
)

func TestMain(m *testing.M) {
	outsidetest.Main()
	m.Run()
}

const fishCSV = "tag,fish,count\n007,wrasse,4\n012,goby,9\n"

func tryImport(c *crowtest.Crow, req crow.ImportRequest, content string) (string, error) {
	req.File = strings.NewReader(content)
	reply, err := c.Env.Mover.Import(c.Context(), req)
	return reply.Text, err
}

// importTable imports a file into project 1, and returns its backend.
func importTable(t *testing.T, c *crowtest.Crow, name, content string) crow.ID {
	t.Helper()
	_, err := tryImport(c, crow.ImportRequest{Name: name, Project: 1}, content)
	must(t, err)
	return crowtest.IDs(c.Call("list_backends", nil))[0]
}

// approvedMock returns a Crow whose backend 1, in project 1, is an approved MCP server.
func approvedMock(t *testing.T) (*crowtest.Crow, *outsidetest.Mock) {
	c, mock := start(t), outsidetest.New(t)
	c.Create("register_backend", args{"name": "Tide Tables", "project_id": 1, "connection_ref": mock.Connection()})
	c.Approve("backend-1")
	return c, mock
}

// writable makes a database in project 1 as the Data Dashboard does, and returns a way to change it.
func writable(t *testing.T, c *crowtest.Crow) (write func(sql string)) {
	t.Helper()
	ctx, databases := c.Context(), projects.DatabasesOf(c.Env)
	folder, err := databases.Folder(ctx, 1)
	must(t, err)
	path := filepath.Join(folder, "log.db")
	file, err := databases.File(ctx, path)
	must(t, err)
	must(t, dataset.Create(ctx, file))
	db, err := databases.Register(ctx, 1, "log", path)
	must(t, err)
	db, err = databases.OpenToWrite(ctx, db.ID)
	must(t, err)
	return func(sql string) {
		t.Helper()
		_, err := dataset.Write(ctx, db.Source, sql)
		must(t, err)
	}
}

func lookup() args { return args{"backend_id": 1, "tool": "lookup", "params": args{"key": "neap"}} }

func TestRegisteringRunsNothing(t *testing.T) {
	c, mock := start(t), outsidetest.New(t)
	c.Want(c.Call("register_backend", args{"name": "Tide Tables", "connection_ref": mock.Connection("TIDE_KEY")}),
		"(id: 1)", "new project #2", "pending_approval", "/dashboard/projects/2/backends", "Still to set there: TIDE_KEY")
	saveSecret(t, c, "TIDE_KEY", "hunter2-hunter2")
	c.Want(c.Call("project_get", args{"project_id": 2}), "data_connector", "[backend #1] mcp_server | pending_approval", "backend.register")
	c.Fail(crow.Denied, "query_backend", lookup())
	c.Fail(crow.Denied, "backend_schema", args{"id": 1})
	c.Want(c.Call("project_stats", nil), "Backends: 1 (0 connected)")
	if mock.Starts() != 0 {
		t.Fatal("it was started without approval")
	}

	c.Approve("backend-1")
	c.Want(c.Call("backend_schema", args{"id": 1}), "lookup", `params: {`)
	c.Want(c.Call("query_backend", with(lookup(), args{"backend_id": "tide-tables"})), "--- stored content ---\nfound neap\n")
	c.Want(c.Fail(crow.Invalid, "query_backend", args{"backend_id": 1, "tool": "fail"}), "failed, and said")
	c.Want(c.Call("query_backend", args{"backend_id": 1, "tool": "media"}), "backend-1/media gives its images")
	list := c.Call("list_backends", args{"status": "connected"})
	c.Want(list, "Tide Tables", "variables: TIDE_KEY", "last connected")
	c.WantNo(list, "hunter2")
	wantIDs(t, c.Call("list_backends", args{"status": "error"}))
	c.Want(c.Call("project_stats", nil), "Backends: 1 (1 connected)")
}

func TestBadRegistrationsLeaveNothing(t *testing.T) {
	c := start(t)
	for _, bad := range []struct{ kind, ref, want string }{
		{"mcp_server", `npx a-server`, ""},
		{"mcp_server", `{"command":"npx","env":{"KEY":"hunter2"}}`, "env"},
		{"mcp_server", `{"command":"npx","args":["postgres://ann:hunter2@db/x"]}`, "password"},
		{"postgres", `postgres://ann:hunter2@db/x`, "envVar"},
		{"mysql", `{"envVar":"mysql://ann:hunter2@db/x"}`, "envVar"},
		{"sqlite", `{"file":"a.db"}`, "datasets"},
		{"sqlite", `{"path":"` + filepath.ToSlash(filepath.Join(c.Env.DataDir, "crow.db")) + `"}`, ""},
	} {
		_, err := c.Try("register_backend", args{"name": "x", "backend_type": bad.kind, "connection_ref": bad.ref})
		if err == nil || crow.KindOf(err) == crow.Internal || !strings.Contains(err.Error(), bad.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", bad.ref, err)
		}
	}
	wantIDs(t, c.Call("list_backends", nil))
	wantIDs(t, c.Call("list_projects", nil), 1)
}

func TestDatabaseServerNeedsApproval(t *testing.T) {
	c := start(t)
	saveSecret(t, c, "DB_URL", "postgres://ann:hunter2@/x?host="+t.TempDir()) // a folder with no socket in it
	c.Want(c.Call("register_backend", args{"name": "pg", "backend_type": "postgres", "connection_ref": args{"envVar": "DB_URL"}}), "pending_approval", "DB_URL")
	in := args{"backend_id": 1, "sql": "SELECT 1"}
	c.Fail(crow.Denied, "query_backend", in)
	c.Approve("backend-1")
	c.WantNo(c.Fail(crow.Unavailable, "query_backend", in), "hunter2")
	c.Settle()
	list := c.Call("list_backends", nil)
	c.Want(list, "postgres | error", "last error")
	c.WantNo(list, "hunter2")
	if _, err := projects.DatabasesOf(c.Env).Open(c.As(crow.Caller{ReadOnly: true}).Context(), 1); crow.KindOf(err) != crow.Denied {
		t.Errorf("a read-only token was given a server: %v", err)
	}
}

func TestWhatComesBackWaitsForApproval(t *testing.T) {
	type step struct {
		action string
		in     args
	}
	archive, reopen := step{"update_project", args{"id": 1, "status": "archived"}}, step{"update_project", args{"id": 1, "status": "active"}}
	for name, steps := range map[string][2]step{
		"removed":            {{"remove_backend", args{"id": 1}}, {"undo", args{"kind": "backend", "id": 1}}},
		"reopened":           {archive, reopen},
		"archiving undone":   {archive, {"undo", args{"change": 2}}},
		"project deleted":    {{"delete_research", args{"kind": "project", "id": 1}}, {"undo", args{"kind": "project", "id": 1}}},
		"registering undone": {{"undo", args{"change": 1}}, {"undo", args{"change": 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			c, mock := approvedMock(t)
			call := func() error { // as crow_tools does, past this server's tools
				_, err := c.Env.Outside.Call(c.Context(), crow.OutsideCall{Server: "backend-1", Tool: "pid"})
				return err
			}
			must(t, call())
			starts := mock.Starts()
			for _, s := range steps {
				if c.Call(s.action, s.in); call() == nil {
					t.Fatalf("it answers after %s", s.action)
				}
			}
			c.Want(c.Call("list_backends", nil), "pending_approval")
			c.Fail(crow.Denied, "query_backend", lookup())
			c.Approve("backend-1")
			if must(t, call()); mock.Starts() == starts {
				t.Error("the old process lived on")
			}
		})
	}
}

func TestUndoingARenameKeepsApproval(t *testing.T) {
	c, _ := approvedMock(t)
	c.Call("update_project", args{"id": 1, "name": "Lagoon"})
	c.Call("undo", args{"change": 2})
	c.Settle()
	c.Want(c.Call("query_backend", lookup()), "found neap")
}

func TestCapabilitiesHoldOnEveryRoute(t *testing.T) {
	owner, _ := approvedMock(t)
	importTable(t, owner, "fish.csv", fishCSV)
	c, databases := owner.As(crow.Caller{Name: "bot", Contact: 7}), projects.DatabasesOf(owner.Env)
	for _, row := range []struct {
		role, overrides string
		server, file    bool
	}{
		{"editor", "", true, true},
		{"viewer", "", false, false},
		{"viewer", `{"query_backend:2": true}`, false, true},
		{"editor", `{"query_backend:2": false}`, true, false},
		{"viewer", `{"query_backend:1": true}`, true, false},
		{"editor", `{"query_backend:1": false}`, false, true},
	} {
		owner.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": row.role, "capabilities": row.overrides})
		want := func(allowed bool) func(any, error) {
			return func(_ any, err error) {
				t.Helper()
				if allowed && err != nil || !allowed && crow.KindOf(err) != crow.Denied {
					t.Errorf("%+v: %v", row, err)
				}
			}
		}
		want(row.server)(c.Try("query_backend", lookup()))
		want(row.server)(c.Try("backend_schema", args{"id": 1}))
		want(row.server)(c.Env.Outside.Call(c.Context(), crow.OutsideCall{Server: "backend-1", Tool: "pid"}))
		want(row.file)(c.Try("query_backend", args{"backend_id": 2, "sql": "SELECT 1"}))
		want(row.file)(databases.Open(c.Context(), 2))
		want(false)(databases.OpenToWrite(c.Context(), 2))
		want(false)(c.Try("remove_backend", args{"id": 2}))
		listed, err := databases.List(c.Context(), 0)
		if must(t, err); (len(listed) == 1) != row.file || strings.Contains(c.Call("list_backends", nil), "datasets") != row.file {
			t.Errorf("%+v: the lists have %v", row, listed)
		}
	}
	owner.Settle()
	owner.Want(owner.Call("audit_log", args{"project_id": 1}), "backend.query | backend:1", "backend.query | backend:2", "access.deny | query_backend:2")
}

func TestUseFromOutsideIsAudited(t *testing.T) {
	c, _ := approvedMock(t)
	in := args{"project_id": 1, "action": "backend.query"}
	c.Call("list_backends", nil)
	reg := crow.Registration{Name: "backend-1", Project: 1}
	must(t, apptest.Of(c).Outside.Allowed(c.Context(), reg))
	if apptest.Of(c).Outside.Allowed(c.As(crow.Caller{Contact: 9}).Context(), reg) == nil {
		t.Error("a stranger is shown the backend")
	}
	c.Page("/dashboard/projects/1")
	c.Settle()
	c.WantNo(c.Call("audit_log", args{"project_id": 1}), "access.deny", ".read")
	c.Settle()
	c.Want(c.Call("audit_log", in), "0 entries")
	_, err := c.Env.Outside.Call(c.Context(), crow.OutsideCall{Server: "backend-1", Tool: "pid"})
	must(t, err)
	c.Settle()
	c.Want(c.Call("audit_log", in), "1 entry", "backend:1")
}

func TestAProjectsTokenCannotBorrowAnothersFile(t *testing.T) {
	owner := start(t)
	importTable(t, owner, "fish.csv", fishCSV)
	files, err := filepath.Glob(filepath.Join(owner.Env.DataDir, "datasets", "*"))
	must(t, err)
	c := owner.As(crow.Caller{Projects: []crow.ID{owner.Create("create_project", args{"name": "Other"})}})
	in := args{"name": "mine", "backend_type": "sqlite", "project_id": 2, "connection_ref": args{"path": files[0]}}
	c.Fail(crow.Denied, "register_backend", in)
	c.Fail(crow.Denied, "query_backend", args{"backend_id": 1, "sql": "SELECT 1"})
	c.Fail(crow.Denied, "add_source", args{"project_id": 2, "title": "x", "backend_id": 1})
	c.Want(c.Fail(crow.NotFound, "query_backend", args{"backend_id": "fish", "sql": "SELECT 1"}), "are: none")
	wantIDs(t, c.Call("list_backends", nil))
	owner.Want(owner.Call("register_backend", in), "connected")
}

func TestImportingTables(t *testing.T) {
	c := start(t)
	bring := func(name, content string, dry bool) string {
		text, err := tryImport(c, crow.ImportRequest{Name: name, DryRun: dry}, content)
		must(t, err)
		return text
	}
	wantFiles := func(n int) []string {
		t.Helper()
		files, _ := filepath.Glob(filepath.Join(c.Env.DataDir, "datasets", "*"))
		if len(files) != n {
			t.Fatalf("want %d files, got %v", n, files)
		}
		return files
	}
	c.Want(bring("Fish.CSV", fishCSV, true), "Would import")
	if _, err := tryImport(c, crow.ImportRequest{Name: "bad.xlsx"}, "PK\x03\x04 broken"); crow.KindOf(err) != crow.Invalid {
		t.Errorf("a bad file gave %v", err)
	}
	wantFiles(0)
	c.Want(bring("Fish.CSV", fishCSV, false), `"Fish" (id: 1) in project #2`)
	c.Want(bring("copy.csv", fishCSV, false), "already backend #1")
	must(t, os.Remove(wantFiles(1)[0]))
	c.Want(c.Call("list_backends", nil), "sqlite | error")
	bring("Fish.CSV", fishCSV, false)
	c.Want(bring("Fish.CSV", fishCSV+"020,blenny,1\n", false), `"Fish (2)" (id: 2) in project #2`, "backend #1, which stays")
	wantFiles(2)
	c.Want(c.Call("backend_schema", args{"id": 1}), "1 table", "tag TEXT")
	c.Want(c.Call("query_backend", args{"backend_id": "fish", "sql": "SELECT * FROM fish"}), "2 rows", "007 | wrasse | 4")
	if _, err := c.Try("query_backend", args{"backend_id": 1, "sql": "DELETE FROM fish RETURNING *"}); err == nil {
		t.Error("a dataset was written")
	}
}

func TestBackendsTab(t *testing.T) {
	c, mock := start(t), outsidetest.New(t)
	page := c.Page("/dashboard/projects/1/sources").Click("Data Backends")
	c.Want(page.Text, "No data backends")
	page = page.Submit("Upload table", args{"file": crowtest.File{Name: "fish.csv", Content: fishCSV}})
	c.Want(page.Text, "Imported 1 table", "2 rows", "Read-only")

	_, hash, _ := strings.Cut(mock.Connection(), `"command_sha256":"`)
	page = page.Submit("Register server", args{
		"name": "<b>Tides</b>", "command": mock.Command()[0], "args": strings.Join(mock.Command()[1:], "\r\n") + "\r\n", "command_sha256": hash[:64],
	})
	c.Want(page.Text, "waits for your approval", "<b>Tides</b>", "outsidetest")
	page = page.Submit("Approve and run exactly this", nil)
	c.Want(page.Text, "Stop running it")
	c.Call("query_backend", with(lookup(), args{"backend_id": 2, "save_as": "Neap"}))
	c.Want(c.Page("/dashboard/projects/sources/2").Submit("Run again", nil).Text, "unchanged", "lookup")

	page = page.Submit("Register database", args{"name": "pg", "backend_type": "mysql", "envVar": "DB_URL"})
	c.Want(page.Text, "MySQL", "DB_URL")
	c.Want(page.Submit("Register file", args{"name": "x", "path": "x.db"}).Text, "absolute")
	c.Want(page.Within("<b>Tides</b>").Submit("Remove", nil).Text, "Backend removed.")
	wantIDs(t, c.Call("list_backends", nil), 3, 1)
	c.Call("update_project", args{"id": 1, "status": "archived"})
	c.Want(c.Page("/dashboard/projects/backends/3").Text, "Stopped")
}

// saveSecret makes a variable the whole of Crow's .env.
func saveSecret(t *testing.T, c *crowtest.Crow, name, value string) {
	t.Helper()
	must(t, os.WriteFile(apptest.Of(c).Config.EnvFile(), []byte(name+"='"+value+"'\n"), 0o600))
}

func TestTheNestsOwnPagesShowCitationsAsText(t *testing.T) {
	c := start(t)
	c.Call("add_source", args{"title": "Kelp & 5* urchins", "source_type": "book", "authors": "Ames, Ida"})
	c.Settle()
	for _, path := range []string{"/dashboard/nest", "/dashboard/nest/search?q=kelp"} {
		c.Want(c.Page(path).Text, " Kelp & 5* urchins.")
	}
}
