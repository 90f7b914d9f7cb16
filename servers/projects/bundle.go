package projects

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// maxBundled is the most sources, notes or backends in a [Bundle].
const maxBundled = 20_000

// A Bundle is a project, a source or a note as another person is given it. Its
// fields are all that leaves: no ids, members, audit log, paths, connections,
// capture queries or verification.
type Bundle struct {
	Project  *bundledProject         `json:"project,omitempty"`
	Sources  bounded[bundledSource]  `json:"sources,omitempty"`
	Notes    bounded[bundledNote]    `json:"notes,omitempty"`
	Backends bounded[bundledBackend] `json:"backends,omitempty"`
}

type bundledProject struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Tags        crow.Tags `json:"tags,omitempty"`
}

type bundledSource struct {
	Title           string    `json:"title"`
	SourceType      string    `json:"source_type"`
	Work            string    `json:"work"`
	Relevance       int64     `json:"relevance_score"`
	Hand            string    `json:"citation_apa,omitempty"`
	CitationFormat  string    `json:"citation_format"`
	RetrievalMethod string    `json:"retrieval_method,omitempty"`
	Tags            crow.Tags `json:"tags,omitempty"`
	Summary         string    `json:"content_summary,omitempty"`
	Abstract        string    `json:"abstract,omitempty"`
	FullText        string    `json:"full_text,omitempty"`
	PageURL         string    `json:"page_url,omitempty"`
	PageText        string    `json:"page_text,omitempty"`
	FetchedAt       crow.Time `json:"fetched_at,omitzero"`
}

const bundledSourceColumns = `title, source_type, work, relevance_score, citation_apa, citation_format, retrieval_method, tags,
	content_summary, abstract, full_text, page_url, page_text, fetched_at`

func (b bundledSource) record(tags crow.Tags) crow.Record {
	return crow.Record{
		"title": b.Title, "source_type": b.SourceType, "work": b.Work, "relevance_score": b.Relevance, "citation_apa": b.Hand,
		"citation_format": b.CitationFormat, "retrieval_method": b.RetrievalMethod, "tags": string(tags), "content_summary": b.Summary,
		"abstract": b.Abstract, "full_text": b.FullText, "page_url": b.PageURL, "page_text": b.PageText, "fetched_at": orNil(b.FetchedAt),
	}
}

type bundledNote struct {
	// Source is the place of its source in the bundle, from 1, or else zero.
	Source   int       `json:"source,omitempty"`
	NoteType string    `json:"note_type"`
	Title    string    `json:"title,omitempty"`
	Tags     crow.Tags `json:"tags,omitempty"`
	Content  string    `json:"content"`
}

func (b bundledNote) record(tags crow.Tags) crow.Record {
	return crow.Record{"note_type": b.NoteType, "title": b.Title, "tags": string(tags), "content": b.Content}
}

type bundledBackend struct {
	Name string `json:"name"`
	Type string `json:"backend_type"`
}

// orNil returns a number as a [crow.Record] holds it, where zero is none.
func orNil[T ~int64](n T) any {
	if n == 0 {
		return nil
	}
	return int64(n)
}

// A bounded list refuses to be decoded past [maxBundled] elements, before they take up memory.
type bounded[T any] []T

// UnmarshalJSON implements [json.Unmarshaler].
func (b *bounded[T]) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return crow.Errorf(crow.Invalid, "sources, notes and backends must be lists")
	}
	for decoder.More() {
		var element T
		if len(*b) == maxBundled {
			return errOverfull()
		} else if err := decoder.Decode(&element); err != nil {
			return err
		}
		*b = append(*b, element)
	}
	return nil
}

func errOverfull() error {
	return crow.Errorf(crow.Invalid, "a share holds up to %d sources, and as many notes", maxBundled)
}

// Extent says how much a project holds. It is empty for a source or a note.
func (b Bundle) Extent() string {
	if b.Project == nil {
		return ""
	}
	return joinFilled(", ", crow.Count(len(b.Sources), "source", "sources"), crow.Count(len(b.Notes), "note", "notes"),
		crow.FactIf(len(b.Backends) > 0, "the names of "+crow.Count(len(b.Backends), "backend", "backends")))
}

// Parts shows what a bundle holds, its project first. The ids count from 1 in each kind.
func (b Bundle) Parts() (parts []crow.Item) {
	if p := b.Project; p != nil {
		parts = append(parts, crow.Item{Kind: projectKind, ID: 1, Body: joinFilled("\n", p.Name, p.Description), Facts: []string{crow.Fact("tags", p.Tags)}})
	}
	for i, src := range b.Sources {
		w, _ := arrivingWork(src.Work) // a faulty one is for [Sharing.Check] to report
		parts = append(parts, crow.Item{
			Kind: sourceKind, ID: crow.ID(i + 1), Facts: []string{src.SourceType, crow.Fact("tags", src.Tags)},
			Body: joinFilled("\n", src.Title, joinFilled(", ", work.FormatNames(w.Authors), w.Issued.String(), w.DOI, w.URL),
				src.Hand, src.Summary, src.Abstract, cmp.Or(src.FullText, src.PageText)),
		})
	}
	for i, n := range b.Notes {
		parts = append(parts, crow.Item{
			Kind: noteKind, ID: crow.ID(i + 1), Body: joinFilled("\n", n.Title, n.Content),
			Facts: []string{n.NoteType, crow.Fact("source", n.Source), crow.Fact("tags", n.Tags)},
		})
	}
	for i, backend := range b.Backends {
		parts = append(parts, crow.Item{Kind: backendKind, ID: crow.ID(i + 1), Facts: []string{backend.Type}, Body: backend.Name})
	}
	return parts
}

// allNotes returns the bundle's notes, and one more that describes its backends.
func (b Bundle) allNotes() []bundledNote {
	if len(b.Backends) == 0 {
		return b.Notes
	}
	lines := crow.Map(b.Backends, func(backend bundledBackend) string {
		return fmt.Sprintf("- %s (%s)", crow.OneLine(backend.Name), backend.Type)
	})
	text := "The original project gets live data from these backends. They were not shared, and nothing is registered here.\n" + strings.Join(lines, "\n")
	return append(b.Notes[:len(b.Notes):len(b.Notes)], bundledNote{NoteType: "note", Title: "Data backends", Content: crow.Clip(text, maxText)})
}
