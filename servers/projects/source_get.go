package projects

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

const (
	// shownNotes is the most notes that come with a source, each cut to noteGlimpse characters.
	shownNotes  = 20
	noteGlimpse = 150
)

type getSourceInput struct {
	ID crow.ID `json:"id"`
	crow.Paging
}

// A dossier is a whole source, whatever the offset.
type dossier struct {
	source
	// Authors, Editors and Date are as update_source takes them.
	Authors   string          `json:"authors,omitempty"`
	Editors   string          `json:"editors,omitempty"`
	Date      string          `json:"publication_date,omitempty"`
	Citations []citation      `json:"citations"`
	Notes     crow.Page[note] `json:"notes"`
	Next      int             `json:"next_offset,omitempty"`
}

func (s server) getSource(ctx context.Context, in getSourceInput) (crow.Result, error) {
	src, err := s.wholeSource(ctx, s.DB, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	if _, err := s.open(ctx, s.DB, src.ProjectID, readSources); err != nil {
		return crow.Result{}, err
	}
	s.auditLater(ctx, "source.read", target(sourceKind, src.ID), src.ProjectID)
	d := dossier{
		source: src, Authors: work.FormatNames(src.Work.Authors), Editors: work.FormatNames(src.Work.Editors), Date: src.Work.Issued.String(),
		Citations: crow.Map(styles(), func(st style) citation { return s.cite(st, src) }),
	}
	d.Work = src.cited()
	if d.Notes, err = s.notesOn(inspecting(ctx, src.ProjectID), src.ID, crow.Filter{}, shownNotes, 0); err != nil {
		return crow.Result{}, err
	}
	part, err := excerptOf(s.describe(d), in.Offset)
	d.Next = part.Next
	return part.result(fmt.Sprintf("Source #%d%s", src.ID, crow.FactIf(in.Offset > 0, ", continued")), d), err
}

// describe writes out a dossier, with what is long at the end.
func (s server) describe(d dossier) string {
	w := d.Work
	facts := []string{
		crow.Fact("title", w.Title), crow.Fact("source_type", d.SourceType), crow.Fact("project", d.ProjectID), crow.Fact("backend", d.BackendID),
		crow.Fact("authors", d.Authors), crow.Fact("editors", d.Editors), crow.Fact("publication_date", d.Date),
		crow.Fact("container_title", w.Container), crow.Fact("volume", w.Volume), crow.Fact("issue", w.Issue), crow.Fact("pages", w.Pages),
		crow.Fact("edition", w.Edition), crow.Fact("publisher", w.Publisher), crow.Fact("place", w.Place), crow.Fact("genre", w.Genre),
		crow.Fact("number", w.Number), crow.Fact("doi", w.DOI), crow.Fact("isbn", w.ISBN), crow.Fact("url", w.URL), crow.Fact("key", w.Key),
		crow.Fact("tags", d.Tags), crow.Fact("relevance_score", d.Relevance), fmt.Sprint("verified: ", d.Verified),
		s.TimeFact("added", d.CreatedAt), crow.Fact("accessed", w.Accessed.String()), crow.Fact("retrieval_method", d.RetrievalMethod),
		s.TimeFact("fetched", d.FetchedAt), crow.Fact("fetched from", d.PageURL),
	}
	facts = append(facts, s.captureFacts(d.source)...)
	notes := crow.Map(d.Notes.Items, func(n note) string {
		return fmt.Sprintf("[note #%d] %s%s: %s", n.ID, n.NoteType, crow.FactIf(n.Quote != nil, ", "+n.Quote.String()), crow.Clip(crow.OneLine(n.Content), noteGlimpse))
	})
	if d.Notes.Total > len(notes) {
		notes = append(notes, fmt.Sprintf("These are the newest of %d; search_notes with source_id lists all.", d.Notes.Total))
	}
	section := func(name, text string) string { // indented, so that no text can pose as another section
		return crow.FactIf(text != "", name+":\n  "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	return joinFilled("\n\n",
		joinFilled("\n", crow.Map(facts, crow.OneLine)...), joinFilled("\n", crow.Map(d.Citations, citation.String)...), joinFilled("\n", notes...),
		section("verification notes", d.Verification), section("content_summary", d.Summary), section("abstract", w.Abstract),
		section("remark", w.Note), section("full_text", d.FullText), section("fetched text", d.PageText))
}
