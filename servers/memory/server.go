// Package memory is Crow's memory server. It keeps the owner's memories, the
// standing instructions known as crow.md, schedules and notifications.
//
// It uses package crow alone, so it is also the model for a server of your
// own: this file declares everything, and each other file does one job.
package memory

import (
	"embed"
	"slices"
	"time"

	"github.com/crow-mcp/crow"
)

//go:embed migrations sections pages skill.md
var files embed.FS

// A server gives the tools their services.
type server struct {
	*crow.Env
	accesses *accesses
}

// New declares the memory server.
func New(env *crow.Env) crow.Server {
	s := server{env, &accesses{env: env}}
	return crow.Server{
		Name:     "memory",
		Summary:  "Memories, crow.md rules, schedules and notifications.",
		Category: true,
		Files:    files,
		Tools:    slices.Concat(s.memoryTools(), s.contextTools(), s.scheduleTools(), s.notificationTools()),
		Panels:   []crow.Panel{s.panel()},
		Portable: Portables(env),
		Collections: []crow.Collection{{
			Table:      memoriesTable,
			Kind:       memoryKind,
			Text:       []string{"content", "context"},
			Labels:     []string{"tags", "category", "source"},
			Time:       "created_at",
			Importance: "importance",
			Project:    "project_id",
			Sitting:    "context",
			Show:       s.show,
		}},
		Undoable: []crow.Undoable{{
			Table: memoriesTable, Kind: memoryKind, Text: "content", Project: "project_id", Stamp: "updated_at",
			Quiet: []string{"accessed_at", "access_count"}, Derived: []string{"digest", "tag_keys"}, EraseCopies: true,
		}, {
			Table: sectionsTable, Kind: sectionKind, Text: "content", Project: "project_id", Stamp: "updated_at",
		}},
		Prompts: []crow.Prompt{
			{Name: "session-start", Summary: "Start a conversation with what Crow remembers.", Get: s.sessionStart},
			{Name: "crow-guide", Summary: "Load your standing instructions, crow.md.", Get: s.guide,
				Args: []crow.PromptArg{{Name: "platform", Doc: "The client, such as claude, chatgpt or cursor"}}},
		},
		Resources: []crow.Resource{
			{URI: "crow://context", Name: "crow-context", MIME: "text/markdown", Read: s.contextResource,
				Summary: "crow.md: standing instructions and key memories."},
			{URI: "memory://categories", Name: "memory-categories", MIME: "application/json", Read: s.categoriesResource,
				Summary: "Memory categories and their sizes."},
		},
		Routes:       []crow.Route{{Pattern: "GET /crow.md", Serve: s.serveDocument}},
		Jobs:         []crow.Job{{Name: "schedules", Every: time.Second, Run: s.fireDue}},
		Instructions: s.instructions,
	}
}
