package projects

import "github.com/crow-mcp/crow"

// Every conversation pays for the summaries, so they are a few words each.
// Help is free until asked for, and discovery searches it, so it uses the
// words that people use.

const fetchHelp = "fetch=doi fills empty fields from Crossref or DataCite; fetch=page downloads the url and keeps its text; both does both."

func (s server) projectTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_create_project", "Create a project.", crow.Adds, s.createProject).
			WithHelp("Start, set up or begin a new research project, study, investigation, thesis or piece of work, to gather sources, notes and files.\n" +
				"Usual types: research, data_connector."),
		crow.NewTool("crow_list_projects", "Browse projects.", crow.Reads, s.listProjects).
			WithHelp("What am I working on? Shows all my research projects and studies, active, ongoing or finished, last updated first, with " +
				"their numbers of sources and notes.\n" +
				"Archived ones need status=archived."),
		crow.NewTool("crow_project_get", "Show a project.", crow.Reads, s.getProject).
			WithHelp("The details or overview of one project: description, counts, folder, members, backends and latest changes."),
		crow.NewTool("crow_update_project", "Edit or archive a project.", crow.Changes, s.updateProject).
			WithHelp("Rename, describe, retag, pause, finish, close, shelve or reopen a research project, or mark it as done.\n" +
				"status=archived hides it and makes it read-only; any other status reverses that."),
		crow.NewTool("crow_workspace_dir", "Get a project's folder.", crow.Reads, s.workspaceDir).
			WithHelp("Where a project's files are kept: the path of its working directory on disk, and its storage prefix."),
		crow.NewTool("crow_project_stats", "Count projects, sources and notes.", crow.Reads, s.stats).
			WithHelp("How many projects, sources, notes and backends there are, and how many are verified: research totals by type, without archived projects."),
		crow.NewGatedTool("crow_delete_research", "Delete a project, source or note.", crow.Changes, s.previewDelete, s.delete).
			WithHelp("Remove, discard or get rid of a research project, a reference, citation or paper, or a note.\n" +
				"It goes to the trash for 30 days, a project with its sources and notes; undo brings it back. permanent=true erases it for " +
				"good. The first call gives a confirm_token; the second deletes."),
	}
}

func (s server) sourceTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_add_source", "Add a source to a project, and cite it.", crow.Adds|crow.Reaches, s.addSource).
			WithHelp("Keep, record or log a paper, preprint, journal article, book, report, web page, link or video as a reference in my research " +
				"library or literature, by its details, DOI or URL, and get its citation.\n" +
				"title is required unless it is fetched. " + fetchHelp + " Write authors in any usual way, an organisation in {braces}. container_title is the journal, site, or book of a chapter. " +
				"citation_apa is a hand-written reference, which replaces the generated APA one. A DOI that the project has returns the existing id."),
		crow.NewTool("crow_search_sources", "Find sources.", crow.Reads, s.searchSources).AsCommon().
			WithHelp("Look up saved papers, studies, articles, books and references in my research library by topic, author, title, journal, DOI " +
				"or words in their text.\n" +
				"Best match first."),
		crow.NewTool("crow_list_sources", "Browse sources.", crow.Reads, s.listSources).
			WithHelp("Show the reading list or all references of a project: newest first, most relevant first, or by title."),
		crow.NewTool("crow_get_source", "Read a source whole.", crow.Reads, s.getSource).
			WithHelp("Open one paper, book or reference: how to cite it in APA, MLA and Chicago, its details, notes, abstract and full or fetched " +
				"text."),
		crow.NewTool("crow_update_source", "Correct or fetch a source.", crow.Changes|crow.Reaches, s.updateSource).
			WithHelp("Edit or fix a reference's author, year, title or other details, move it to another project, or fetch it again.\n" +
				`Only the given fields change; "" clears one. ` + fetchHelp),
		crow.NewTool("crow_verify_source", "Mark a source as checked.", crow.Changes, s.verifySource).
			WithHelp("Record that a paper, article or other reference was fact-checked and is confirmed, reliable, credible and accurate, or that " +
				"it is not.\n" +
				"notes replaces the earlier reasons."),
		crow.NewTool("crow_import_sources", "Import BibTeX, RIS or CSL-JSON.", crow.Adds, s.importText).
			WithHelp("Bring in many references at once: the text of a .bib or .ris file, or a library exported from Zotero, Mendeley, EndNote or " +
				"Google Scholar.\n" +
				"Entries that the project has are skipped, and bad ones are named by line. For a large file, the user runs `crow import FILE`."),
		crow.NewTool("crow_generate_bibliography", "Write or export references.", crow.Reads, s.bibliography).AsCommon().
			WithHelp("Make or format the reference list, works cited or citations for a paper, thesis or manuscript, in APA 7, MLA 9 or Chicago " +
				"style, with italics as Markdown; or export sources as BibTeX, RIS or CSL-JSON for LaTeX or Zotero.\n" +
				"in_text=true adds the in-text citations."),
		crow.NewTool("crow_save_bibliography", "Write references to a file.", crow.Adds, s.saveBibliography).
			WithHelp("Put a project's whole bibliography on disk, as a new .md, .bib, .ris or .json file in its workspace."),
	}
}

func (s server) noteTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_add_note", "Save a note or quote.", crow.Adds, s.addNote).AsCommon().
			WithHelp("Jot, write down or record a research finding, observation, idea, question, summary, excerpt or quotation, on a project, a " +
				"source or both.\n" +
				"It does not inherit the source's project. A quote holds only the quoted words, and is checked against the source's text."),
		crow.NewTool("crow_search_notes", "Find or list notes.", crow.Reads, s.searchNotes).
			WithHelp("Look through research notes, quotes and findings: what did I write down, jot or note about a subject?\n" +
				"Without a query, lists the newest first."),
		crow.NewTool("crow_get_note", "Read a note whole.", crow.Reads, s.getNote).
			WithHelp("Open the full text of one research note, and see whether a quote was found in its source."),
		crow.NewTool("crow_update_note", "Correct a note.", crow.Changes, s.updateNote).
			WithHelp("Edit, fix, rewrite, retag or move a research note or quote.\n" +
				"Only the given fields change; 0 detaches it from its project or source."),
	}
}

func (s server) memberTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_add_member", "Add a member or change a role.", crow.Changes, s.addMember).
			WithHelp("Let a collaborator, co-author, student or colleague join a project and work on it with me: give them access, or promote or " +
				"demote them.\n" +
				`contact_id takes a name too; none means the local user. capabilities overrides the role, as in {"write_notes": true}.`),
		crow.NewTool("crow_remove_member", "Revoke a member.", crow.Changes, s.removeMember).
			WithHelp("Take a person off a project's team, and end their access."),
		crow.NewTool("crow_list_members", "List members.", crow.Reads, s.listMembers).
			WithHelp("Who is on a project's team: the collaborators and people with access, and their roles."),
		crow.NewTool("crow_project_capabilities", "Show a member's rights.", crow.Reads, s.capabilities).
			WithHelp("What someone is allowed to do in a project: their role and permissions. No contact_id means the local user."),
		crow.NewTool("crow_audit_log", "Show who did what.", crow.Reads, s.auditLog).
			WithHelp("A project's activity trail, newest first: who added, edited, changed, read or was refused what, and when.\n" +
				"action filters exactly, as in source.add, note.read or member.revoke."),
	}
}

func (s server) backendTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_register_backend", "Connect a database or MCP server.", crow.Adds, s.registerBackend).
			WithHelp("Add, link or hook up a data backend: an external data source, Postgres, MySQL or MariaDB database, SQLite file or MCP " +
				"server.\n" +
				`connection_ref is {"command":"npx","args":["-y","a-server"],"envVars":["TOKEN"]} for mcp_server, {"path":"/full/path.db"} ` +
				`for sqlite, in the data folder's datasets/, and {"envVar":"DB_URL"} for postgres and mysql. Give names of variables in ` +
				"Crow's .env, never a password or key. Nothing runs until the owner approves it in the Nest. Without project_id it makes a " +
				"data_connector project. For a CSV or Excel spreadsheet, the user runs `crow import FILE`."),
		crow.NewTool("crow_list_backends", "List data backends.", crow.Reads, s.listBackends).
			WithHelp("Which databases, datasets and data sources are connected, and whether each works.\n" +
				"status is pending_approval, disconnected (approved; starts on use), connected or error."),
		crow.NewTool("crow_backend_schema", "Show a backend's tables or tools.", crow.Reads|crow.Reaches, s.backendSchema).
			WithHelp("What a data backend provides, to know before a query: a database's tables and columns, or an MCP server's tools and their parameters.\n" +
				"In place of id, backend_id takes its name."),
		crow.NewTool("crow_query_backend", "Query a backend; save the result.", crow.Changes|crow.Reaches, s.queryBackend).AsCommon().
			WithHelp("Get live data, figures or results from a connected database or dataset with one read-only sql statement, or call an MCP " +
				"backend's tool with params.\n" +
				"backend_id takes a name too. A long result comes with a handle. save_as captures the whole result as a source without " +
				"showing it, in project_id or else the backend's project; with handle, it saves that kept result. source_id alone reruns or " +
				"refreshes a captured source, and says what changed."),
		crow.NewGatedTool("crow_remove_backend", "Remove a backend.", crow.Changes, s.previewRemoval, s.removeBackend).
			WithHelp("Disconnect, unregister or delete a data backend, and stop its process.\n" +
				"Its data and the sources captured from it stay. The first call gives a confirm_token; the second removes."),
	}
}
