// Package projects is Crow's research server. It keeps projects with their
// members, sources, notes and data backends, and writes their bibliographies.
//
// This file declares everything. access.go decides who may do what, and the
// packages below know works, citation styles, bibliography files and the web.
package projects

import (
	"context"
	"embed"
	"slices"

	"github.com/crow-mcp/crow"
)

//go:embed migrations pages skill.md
var files embed.FS

//go:embed guide.md
var guide string

// A server gives the tools their services.
type server struct {
	*crow.Env
	verdicts *verdicts
}

// New declares the projects server.
func New(env *crow.Env) crow.Server {
	s := server{env, &verdicts{}}
	env.Outside.Guard(addressPrefix, s.guard)
	return crow.Server{
		Name:     "projects",
		Aliases:  []string{"research"},
		Summary:  "Research projects, sources, notes, bibliographies and data backends.",
		Category: true,
		Files:    files,
		Tools:    crow.InProjects(slices.Concat(s.projectTools(), s.sourceTools(), s.noteTools(), s.memberTools(), s.backendTools())...),
		Panels:   []crow.Panel{s.panel()},
		Collections: []crow.Collection{
			collection(sourceKind, s.showSources, []string{"title", "authors", "content_summary", "abstract", "full_text", "page_text"},
				"tags", "imprint", "citation_apa"),
			collection(noteKind, s.showNotes, []string{"content", "title"}, "tags", "note_type"),
			collection(projectKind, s.showProjects, []string{"name", "description"}, "tags"),
		},
		Undoable: []crow.Undoable{
			s.undoable(projectKind),
			s.undoable(sourceKind, "authors", "imprint", "title_key", "doi_key", "fingerprint"),
			s.undoable(noteKind),
			s.undoable(backendKind),
		},
		Portable: s.portables(),
		Prompts: []crow.Prompt{{
			Name: "project-guide", Summary: "How to do research with Crow.",
			Get: func(context.Context, map[string]string) (string, error) { return guide, nil },
		}},
		Resources: []crow.Resource{{
			URI: "projects://list", Name: "projects", MIME: "application/json", Summary: "Your projects.", Read: s.projectsResource,
		}},
		Importers: []crow.Importer{
			{Name: "CSV, TSV and xlsx", As: "table", Last: true, Accepts: isTable, Import: s.importTable},
			{Name: "BibTeX, RIS and CSL-JSON", As: "bibliography", Last: true, Accepts: isBibliography, Import: s.importFile},
		},
		Resolvers: map[string]func(context.Context, string) (crow.ID, error){"project_id": s.projectNamed, "backend_id": s.backendNamed},
		Briefing:  s.briefing,
	}
}

func collection(kind string, show func(context.Context, []crow.ID) ([]crow.Item, error), text []string, labels ...string) crow.Collection {
	sh := shelfOf(kind)
	return crow.Collection{
		Table: sh.table, Kind: kind, Text: text, Labels: labels, Time: "created_at", Project: sh.project, Show: show,
		Visible: func(ctx context.Context) (crow.Filter, error) { return visible(ctx, sh.project, sh.read), nil },
	}
}

func (s server) undoable(kind string, derived ...string) crow.Undoable {
	sh := shelfOf(kind)
	return crow.Undoable{
		Table: sh.table, Kind: kind, Text: sh.text, Stamp: "updated_at", Derived: derived, Project: sh.project,
		Allow: func(ctx context.Context, project crow.ID, write bool) error {
			return s.allowPast(ctx, kind, project, write)
		},
	}
}
