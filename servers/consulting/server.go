// Package consulting is Crow's consulting server. It follows organisations
// from prospect to client, and keeps the prospectuses written for them.
package consulting

import (
	"embed"

	"github.com/crow-mcp/crow"
)

//go:embed migrations pages skill.md
var files embed.FS

// A server gives the tools their services.
type server struct{ *crow.Env }

// New declares the consulting server.
func New(env *crow.Env) crow.Server {
	s := server{env}
	return crow.Server{
		Name:     "consulting",
		Summary:  "Sales pipeline: prospects and prospectuses.",
		Category: true,
		Files:    files,
		Tools:    s.tools(),
		Panels:   []crow.Panel{s.panel()},
		Collections: []crow.Collection{{
			Table:  prospectsTable,
			Kind:   prospectKind,
			Text:   []string{"name", "notes"},
			Labels: []string{"tea_id", "org_type", "county", "stage"},
			Time:   "created_at",
			Show:   s.show,
		}},
		Portable: []crow.Portable{portable(env)},
		Undoable: []crow.Undoable{{Table: prospectsTable, Kind: prospectKind, Text: "name", Stamp: "updated_at"}},
	}
}

func (s server) tools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_consulting_promote", "Add or update a prospect.", crow.Changes, s.promote).AsCommon().
			WithHelp("Track a new lead, client, customer or school district, move a deal to another stage of the sales pipeline, as when it is " +
				"won, signed or lost, or correct its details.\n" +
				"tea_id is any id of yours for it, as text. A new one needs name, and starts as a prospect. For a known one, only the given " +
				`fields change; notes replaces the notes, and "" clears a text.`),
		crow.NewTool("crow_consulting_list_pending", "List prospects awaiting a prospectus.", crow.Reads, s.listPending).
			WithHelp("Which sales leads still need a pitch or proposal; who is next?\n" +
				"Those with a capstone analysis come first, then the oldest."),
		crow.NewTool("crow_consulting_write_prospectus", "Save a prospectus.", crow.Changes, s.writeProspectus).
			WithHelp("File a business pitch, proposal or offer for a sales lead or client, as Markdown.\n" +
				"The lead is then no longer pending, and its stage stays. Earlier texts are kept. Crow makes no PDF."),
		crow.NewTool("crow_consulting_list_by_stage", "List prospects at a stage.", crow.Reads, s.listByStage).
			WithHelp("Show the leads, deals or clients that were contacted, were sent a proposal, signed, went quiet or said no. Last updated first."),
		crow.NewTool("crow_consulting_get", "Read one prospect.", crow.Reads, s.get).
			WithHelp("Look up the details and status of a sales lead, client or school district by its id, as JSON.\n" +
				"prospectus=true reads its latest prospectus instead. To find one by name, use deep_recall."),
		crow.NewTool("crow_consulting_stats", "Count prospects by stage.", crow.Reads, s.stats).
			WithHelp("How is business going: an overview of the sales funnel, with how many leads, deals and clients there are, and how many await a pitch."),
	}
}
