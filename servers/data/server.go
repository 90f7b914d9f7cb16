// Package data is Crow's Data Dashboard. It queries the databases of projects,
// makes new ones, and keeps queries, charts and case studies about them.
//
// It needs the projects server, which decides who may use which database, and
// to publish a case study the blog and storage servers.
package data

import (
	"embed"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

//go:embed migrations pages skill.md
var files embed.FS

const (
	savedTable, savedKind = "data_saved", "saved_query"
	studyTable, studyKind = "data_case_studies", "case_study"
)

// A server gives the tools their services.
type server struct {
	*crow.Env
	databases projects.Databases
	drafts    blog.Drafts
	stored    storage.Files
}

// New declares the data server.
func New(env *crow.Env) crow.Server {
	s := server{env, projects.DatabasesOf(env), blog.DraftsOf(env), storage.FilesOf(env)}
	return crow.Server{
		Name:     "data",
		Aliases:  []string{"data-dashboard"},
		Summary:  "SQL databases, saved queries, charts and case studies.",
		Files:    files,
		Tools:    crow.InProjects(s.tools()...),
		Panels:   []crow.Panel{s.panel()},
		Portable: portables(env),
		Undoable: []crow.Undoable{
			{Table: savedTable, Kind: savedKind, Text: "name", Project: "project_id", Allow: s.databases.AllowPast},
			{Table: studyTable, Kind: studyKind, Text: "title", Project: "project_id", Allow: s.databases.AllowPast},
		},
	}
}

func (s server) tools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_data_list_databases", "List the databases that take SQL.", crow.Reads, s.listDatabases).
			WithHelp("Which datasets, SQLite files, PostgreSQL and MySQL databases can be explored? Gives each one's backend_id."),
		crow.NewTool("crow_data_schema", "Show a database's tables and columns.", crow.Reads, s.schema).
			WithHelp("The structure of a dataset: tables and views with their row counts, fields, column types, keys and indexes."),
		crow.NewTool("crow_data_query", "Run a read-only SQL query.", crow.Reads, s.runQuery).
			WithHelp("Analyse a dataset or imported spreadsheet with one SELECT: how many, the total, average, highest or trend; count, sum, " +
				"group, filter or join its rows.\n" +
				"It cannot change anything."),
		crow.NewTool("crow_data_preview", "Show a table's first rows.", crow.Reads, s.preview).
			WithHelp("Peek at a sample of what a table holds.\n" +
				"Long cells are cut to 50 characters."),
		crow.NewTool("crow_data_create_database", "Create an empty SQLite database.", crow.Adds, s.createDatabase).
			WithHelp("Start a new database in a project, to fill with data_write."),
		crow.NewTool("crow_data_write", "Change a database with one SQL statement.", crow.Changes, s.write).
			WithHelp("CREATE, ALTER or DROP a table; INSERT, UPDATE or DELETE rows.\n" +
				"Only in databases from data_create_database. It cannot be undone."),
		crow.NewTool("crow_data_save_query", "Save a query or chart.", crow.Adds, s.save).
			WithHelp("Plot, graph or visualise data as a bar, line or scatter chart in the Nest, or keep SQL to run again.\n" +
				"It is run once, as a check. " + configHelp),
		crow.NewTool("crow_data_list_saved", "List, read or run saved queries, charts and case studies.", crow.Reads, s.listSaved).
			WithHelp("Which charts, graphs, SQL queries and data reports have I kept?\n" +
				"Newest first. id reads one query or chart whole, and with run=true gives its rows. case_study_id reads a case study."),
		crow.NewTool("crow_data_delete_saved", "Delete a saved query, chart or case study.", crow.Changes, s.deleteSaved).
			WithHelp("Remove a graph, SQL query or data report.\n" +
				"Give id or case_study_id. It stays in the trash for 30 days."),
		crow.NewTool("crow_data_case_study_create", "Create a case study of text and charts.", crow.Adds, s.createStudy).
			WithHelp("Write a data story or report in sections.\n" +
				"A text section needs content. A chart section needs sql, and backend_id in its config. " + configHelp + " Map sections are not supported."),
		crow.NewGatedTool("crow_data_case_study_publish", "Make a blog draft of a case study.", crow.Changes, s.previewPublish, s.publishStudy).
			WithHelp("Turn a data story and its charts into a post, which publish_post then makes public.\n" +
				"overwrite=true writes its post anew, and asks first if that was edited or is published."),
		crow.NewGatedTool("crow_data_case_study_rerender_figures", "Redraw a case study's charts.", crow.Changes, s.previewRerender, s.rerender).
			WithHelp("Refresh the figures whose data has changed, or with force=true all of them.\n" +
				"Its blog post gets them too; if that is published, it asks first."),
	}
}

const configHelp = `config is JSON text such as {"type":"line","xCol":"year","yCol":"total","groupCol":"region"}; type is bar, line or scatter.`
