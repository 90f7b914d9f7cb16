package projects

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

func (s server) noteViews() []crow.View {
	return []crow.View{
		{Pattern: "GET /notes/{id}", Serve: func(v crow.Visit) error { return s.notePage(v, false) }},
		{Pattern: "GET /notes/{id}/edit", Serve: func(v crow.Visit) error { return s.notePage(v, true) }},
	}
}

// notesTab lists a project's notes or, if the query has source_id, all the notes on that source.
func (s server) notesTab(v crow.Visit, p project) (any, error) {
	args := crow.Args{"limit": crow.PageSize, "query": strings.TrimSpace(v.Get("query"))}
	if v.ID("source_id") == 0 || p.Status == archived {
		args["project_id"] = p.ID
	}
	if p.ID != 0 || v.ID("source_id") != 0 {
		return crow.Fetch[crow.Page[note]](v, "search_notes", v.Args("search_notes"), args)
	}
	hits, err := s.unfiledItems(v, notesTable)
	if err != nil {
		return nil, err
	}
	found, err := s.notesByID(v.Context(), hits.IDs)
	return crow.Page[note]{Items: found, Total: hits.Total, Offset: v.Offset()}, err
}

func (s server) notePage(v crow.Visit, editing bool) error {
	n, err := crow.Fetch[note](v, "get_note", crow.Args{"id": v.ID("id")})
	if err != nil {
		return err
	}
	return s.renderItem(v, editing, noteKind, cmp.Or(n.Title, fmt.Sprintf("Note #%d", n.ID)), n.ProjectID, n)
}
