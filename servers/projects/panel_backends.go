package projects

import (
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/tabular"
)

// maxTableUpload is the largest table file that the Nest takes. `crow import` takes larger ones.
const maxTableUpload = 256 << 20

func (s server) backendViews() []crow.View {
	return []crow.View{
		{Pattern: "POST /{project}/backends/register", Serve: s.registerForm},
		{Pattern: "POST /{project}/backends", Serve: s.tableUpload, MaxBody: maxTableUpload},
		{Pattern: "GET /backends/{id}", Serve: func(v crow.Visit) error {
			b, err := s.backendByID(v.Context(), s.DB, v.ID("id"))
			if err != nil {
				return err
			}
			return v.Redirect(backendsPath(b.ProjectID), crow.Result{})
		}},
	}
}

// A backendsView is the Data of the tab. Imported is the account of an upload.
type backendsView struct {
	Backends crow.Page[listedBackend]
	Datasets string
	Imported *tableImport
}

func (s server) backendsTab(v crow.Visit, p project) (backendsView, error) {
	page, err := crow.Fetch[crow.Page[listedBackend]](v, "list_backends", crow.Args{"project_id": p.ID, "offset": v.Offset()})
	return backendsView{Backends: page, Datasets: s.datasetsDir()}, err
}

// registerForm puts connection_ref together from a form's fields.
func (s server) registerForm(v crow.Visit) error {
	h, err := s.visitedHome(v)
	if err != nil {
		return err
	}
	field := func(name string) string { return strings.TrimSpace(v.Get(name)) }
	connection := map[string]any{}
	for _, name := range []string{"command", "command_sha256", "path", "envVar"} {
		if field(name) != "" {
			connection[name] = field(name)
		}
	}
	if args := those(crow.Map(strings.Split(field("args"), "\n"), strings.TrimSpace), func(arg string) bool { return arg != "" }); args != nil {
		connection["args"] = args
	}
	if names := strings.Fields(strings.ReplaceAll(field("envVars"), ",", " ")); len(names) > 0 {
		connection["envVars"] = names
	}
	text, _ := json.Marshal(connection) // strings always encode
	result, err := v.Call("register_backend", v.Args("register_backend"), crow.Args{"project_id": h.ID, "connection_ref": string(text)})
	if err != nil {
		return err
	}
	result.Text = "Backend registered." + crow.FactIf(v.Get("backend_type") != fileBackend, " It waits for your approval.")
	return v.Redirect(backendsPath(h.ID), result)
}

// tableUpload imports a file, and shows its account above the backends.
func (s server) tableUpload(v crow.Visit) error {
	h, err := s.visitedHome(v)
	if err != nil {
		return err
	}
	name, file, err := v.Upload("file")
	if err != nil {
		return err
	} else if !tabular.Accepts(strings.ToLower(name)) {
		return crow.Errorf(crow.Invalid, "file: %.60q is not a .csv, .tsv or .xlsx file", name)
	}
	result, err := s.importTable(v.Context(), crow.ImportRequest{Name: name, File: file, Project: h.ID})
	if err != nil {
		return err
	}
	data, _ := result.Data.(tableImport) // it always is
	if data.Known {
		return v.Redirect(backendsPath(h.ID), crow.Textf("That file is here already, so nothing was added."))
	}
	view, err := s.backendsTab(v, h.project)
	if err != nil {
		return err
	}
	view.Imported = &data
	return s.renderTab(v, h, "backends", view)
}

func databaseServers() []option {
	return []option{{"postgres", "PostgreSQL"}, {"mysql", "MySQL"}}
}

func typeLabel(backendType string) string {
	for _, t := range append(databaseServers(), option{fileBackend, "SQLite"}) {
		if t.Value == backendType {
			return t.Label
		}
	}
	return "MCP server"
}
