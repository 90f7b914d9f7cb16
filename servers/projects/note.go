package projects

import (
	"context"

	"github.com/crow-mcp/crow"
)

const (
	noteKind    = "note"
	notesTable  = "research_notes"
	noteColumns = "id, uuid, project_id, source_id, note_type, title, tags, content, created_at, updated_at"
	noteOrder   = "created_at DESC, id DESC"
)

// A note belongs to a project, a source, both or neither. Its own project
// alone decides who may read it.
type note struct {
	ID        crow.ID   `json:"id"`
	UUID      string    `json:"uuid"`
	ProjectID crow.ID   `json:"project_id,omitempty"`
	SourceID  crow.ID   `json:"source_id,omitempty"`
	NoteType  string    `json:"note_type"`
	Title     string    `json:"title,omitempty"`
	Tags      crow.Tags `json:"tags,omitempty"`
	Content   string    `json:"content"`
	CreatedAt crow.Time `json:"created_at"`
	UpdatedAt crow.Time `json:"updated_at"`
	// Quote is set for a quote, by [server.checkQuotes].
	Quote *verdict `json:"quote,omitempty"`
}

func (n note) item() crow.Item {
	item := crow.Item{
		ID: n.ID, Time: n.CreatedAt, Body: joinFilled("\n", crow.Fact("title", n.Title), n.Content),
		Facts: []string{n.NoteType, n.Quote.String(), crow.Fact("project", n.ProjectID), crow.Fact("source", n.SourceID), crow.Fact("tags", n.Tags)},
	}
	if n.Quote != nil {
		item.Notes = []string{crow.Fact("nearest passage", n.Quote.Nearest)}
	}
	return item
}

// noteByID returns a note. It checks no permission.
func (s server) noteByID(ctx context.Context, q crow.Querier, id crow.ID) (note, error) {
	n, err := crow.OneOr[note](ctx, q, nil, "SELECT "+noteColumns+" FROM research_notes WHERE id = ?", id)
	if err == nil && n.ID == 0 {
		err = s.missing(ctx, noteKind, id)
	}
	return n, err
}

func (s server) getNote(ctx context.Context, in crow.ByID) (crow.Result, error) {
	n, err := s.noteByID(ctx, s.DB, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	if _, err := s.open(ctx, s.DB, n.ProjectID, readNotes); err != nil {
		return crow.Result{}, err
	}
	s.auditLater(ctx, "note.read", target(noteKind, n.ID), n.ProjectID)
	checked := []note{n}
	err = s.checkQuotes(ctx, checked)
	return crow.Result{Items: crow.Map(checked, note.item), Whole: true, Data: checked[0]}, err
}

// listedNotes prepares notes for a list, and audits the reading.
func (s server) listedNotes(ctx context.Context, found []note) error {
	s.auditLater(ctx, "note.read", "list", crow.Map(found, func(n note) crow.ID { return n.ProjectID })...)
	return s.checkQuotes(ctx, found)
}

func (s server) notesByID(ctx context.Context, ids []crow.ID) ([]note, error) {
	found, err := crow.All[note](ctx, s.DB, "SELECT "+noteColumns+" FROM research_notes"+inOrder, crow.JSONList(ids))
	if err != nil {
		return nil, err
	}
	return found, s.listedNotes(ctx, found)
}

// showNotes is the collection's [crow.Collection.Show].
func (s server) showNotes(ctx context.Context, ids []crow.ID) ([]crow.Item, error) {
	found, err := s.notesByID(ctx, ids)
	return crow.Map(found, note.item), err
}

// notesOn lists the visible notes on a source, newest first.
func (s server) notesOn(ctx context.Context, source crow.ID, filter crow.Filter, limit, offset int) (crow.Page[note], error) {
	p, err := crow.ReadPage[note](ctx, s.DB, crow.Listing{
		Table: notesTable + " INDEXED BY notes_of_source", Columns: noteColumns, Order: noteOrder, Limit: limit, Offset: offset,
		Filter: filter.And("source_id = ?", source).With(visible(ctx, "project_id", readNotes)),
	})
	if err != nil {
		return p, err
	}
	return p, s.listedNotes(ctx, p.Items)
}

type searchNotesInput struct {
	Query string `json:"query,omitempty" max:"500"`
	notePlace
	Limit int `json:"limit" min:"1" max:"100" default:"10"`
	crow.Paging
}

func (s server) searchNotes(ctx context.Context, in searchNotesInput) (crow.Result, error) {
	p, err := s.findNotes(ctx, in)
	result := p.Result("Found "+crow.Count(p.Total, "note", "notes")+".", note.item)
	result.Focus = in.Query
	return result, err
}

// findNotes ranks notes by the query, or without one lists the newest first.
func (s server) findNotes(ctx context.Context, in searchNotesInput) (p crow.Page[note], err error) {
	p.Offset = in.Offset
	project, source := valueOf(in.ProjectID), valueOf(in.SourceID)
	ofType := crow.Filter{}.AndIf("note_type = ?", in.NoteType)
	var hits crow.Hits
	if in.Query != "" {
		hits, err = s.find(ctx, project, readNotes,
			crow.Query{Table: notesTable, Text: in.Query, Filter: ofType.AndIf("source_id = ?", source), Limit: in.Limit, Offset: in.Offset})
	} else {
		var filter crow.Filter
		if filter, err = s.scope(ctx, project, readNotes); err != nil {
			return p, err
		}
		if filter = ofType.With(filter); source != 0 { // the cheaper condition comes first
			return s.notesOn(inspecting(ctx, project), source, filter, in.Limit, in.Offset)
		}
		hits, err = s.newestNotes(ctx, filter, in.Limit, in.Offset)
	}
	if err == nil {
		p.Total = hits.Total
		p.Items, err = s.notesByID(ctx, hits.IDs)
	}
	return p, err
}

func (s server) newestNotes(ctx context.Context, filter crow.Filter, limit, offset int) (hits crow.Hits, err error) {
	if hits.Total, err = total(ctx, s.DB, "note_counts", filter); err == nil && offset < hits.Total {
		hits.IDs, err = crow.All[crow.ID](ctx, s.DB,
			"SELECT id FROM research_notes WHERE "+filter.SQL()+" ORDER BY "+noteOrder+" LIMIT ? OFFSET ?", filter.Args(limit, offset)...)
	}
	return hits, err
}

func valueOf(id *crow.ID) crow.ID {
	if id == nil {
		return 0
	}
	return *id
}
