package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

const (
	sourceKind   = "source"
	sourcesTable = "research_sources"

	// The columns of a source that a citation needs, that a list needs, and all.
	citedColumns = `id, uuid, project_id, (SELECT b.id FROM data_backends b WHERE b.id = backend_id) AS backend_id,
		source_type, verified, relevance_score, created_at, updated_at, fetched_at,
		title, work AS work_json, citation_apa, citation_format, retrieval_method, tags, page_url`
	listedColumns = citedColumns + ", content_summary, abstract"
	sourceColumns = listedColumns + ", capture AS capture_json, verification_notes, full_text, page_text"
)

// A source is something that was consulted, and can be cited.
type source struct {
	ID         crow.ID `json:"id"`
	UUID       string  `json:"uuid"`
	ProjectID  crow.ID `json:"project_id,omitempty"`
	BackendID  crow.ID `json:"backend_id,omitempty"`
	SourceType string  `json:"source_type"`
	// Work has a Type only if a file or a registry gave one. See [source.cited].
	Work            work.Work `json:"work"`
	Hand            string    `json:"citation_apa,omitempty"`
	CitationFormat  string    `json:"citation_format"`
	RetrievalMethod string    `json:"retrieval_method,omitempty"`
	Tags            crow.Tags `json:"tags,omitempty"`
	Relevance       int       `json:"relevance_score"`
	Summary         string    `json:"content_summary,omitempty"`
	Verified        bool      `json:"verified"`
	Verification    string    `json:"verification_notes,omitempty"`
	// FullText is what the user gave, and PageText what was fetched from PageURL.
	FullText  string    `json:"full_text,omitempty"`
	PageText  string    `json:"page_text,omitempty"`
	PageURL   string    `json:"page_url,omitempty"`
	FetchedAt crow.Time `json:"fetched_at,omitzero"`
	// Capture is set if a query gave FullText.
	Capture   *capture  `json:"capture,omitempty"`
	CreatedAt crow.Time `json:"created_at"`
	UpdatedAt crow.Time `json:"updated_at"`
}

// selectSources returns the sources that the rest of a query, after its FROM
// research_sources, picks out.
func selectSources(ctx context.Context, q crow.Querier, columns, rest string, args ...any) ([]source, error) {
	type row struct {
		source
		Title       string `json:"title"`
		Abstract    string `json:"abstract"`
		WorkJSON    string `json:"work_json"`
		CaptureJSON string `json:"capture_json"`
	}
	rows, err := crow.All[row](ctx, q, "SELECT "+columns+" FROM research_sources "+rest, args...)
	return crow.Map(rows, func(r row) source {
		err = cmp.Or(err, json.Unmarshal([]byte(r.WorkJSON), &r.Work))
		if r.CaptureJSON != "" {
			err = cmp.Or(err, json.Unmarshal([]byte(r.CaptureJSON), &r.Capture))
		}
		r.Work.Title, r.Work.Abstract = r.Title, r.Abstract
		return r.source
	}), err
}

// wholeSource returns a source with its texts. It checks no permission.
func (s server) wholeSource(ctx context.Context, q crow.Querier, id crow.ID) (source, error) {
	found, err := selectSources(ctx, q, sourceColumns, "WHERE id = ?", id)
	if err != nil {
		return source{}, err
	} else if len(found) == 0 {
		return source{}, s.missing(ctx, sourceKind, id)
	}
	return found[0], nil
}

// writableSource returns a source that the caller may change.
func (s server) writableSource(ctx context.Context, q crow.Querier, id crow.ID) (source, error) {
	src, err := s.wholeSource(ctx, q, id)
	if err != nil {
		return src, err
	}
	return src, s.mayWrite(ctx, q, src.ProjectID, writeSources)
}

// editedColumns are those that [source.values] fills.
const editedColumns = `project_id, source_type, verified, relevance_score, fetched_at, title, work, authors, imprint,
	title_key, doi_key, fingerprint, citation_apa, citation_format, retrieval_method, tags, page_url, content_summary, abstract,
	capture, verification_notes, full_text, page_text`

func (src source) values() []any {
	w := workColumns(src.Work)
	var captured []byte
	if src.Capture != nil {
		captured, _ = json.Marshal(src.Capture) // strings and numbers always encode
	}
	return []any{
		src.ProjectID, src.SourceType, src.Verified, src.Relevance, src.FetchedAt,
		w["title"], w["work"], w["authors"], w["imprint"], w["title_key"], w["doi_key"], w["fingerprint"],
		src.Hand, src.CitationFormat, src.RetrievalMethod, string(src.Tags), src.PageURL, src.Summary, src.Work.Abstract,
		string(captured), src.Verification, src.FullText, src.PageText,
	}
}

// workColumns returns the columns that a work fills, but for its abstract.
func workColumns(w work.Work) crow.Record {
	return crow.Record{
		"title": w.Title, "work": encodeWork(w), "authors": work.FormatNames(w.Authors),
		"imprint":   strings.Join([]string{w.Issued.String(), w.Container, work.FormatNames(w.Editors), w.Publisher, w.DOI, w.ISBN, w.URL, w.Key}, " "),
		"title_key": titleKey(w.Title), "doi_key": doiKey(w), "fingerprint": w.Fingerprint(),
	}
}

// titleKey returns what a title is sorted by.
func titleKey(title string) string { return crow.Clip(strings.Join(plainWords(title), " "), 60) }

// encodeWork returns the column work, which leaves out what has a column of its own.
func encodeWork(w work.Work) string {
	w.Title, w.Abstract = "", ""
	encoded, _ := json.Marshal(w) // strings and numbers always encode
	return string(encoded)
}

// doiKey returns a work's DOI as DOIs are compared, or nil.
func doiKey(w work.Work) any {
	if w.DOI == "" {
		return nil
	}
	return strings.ToLower(w.DOI)
}

// identity is the value of the column first_fingerprint.
func identity(w work.Work) string { return w.Fingerprint() + " " + strings.ToLower(w.DOI) }

func marks(values []any) string { return strings.Repeat(", ?", len(values))[2:] }

func (s server) insertSource(ctx context.Context, tx crow.Tx, src source) (crow.ID, error) {
	now := s.Stamp()
	values := append(src.values(), src.BackendID, crow.NewUUID(), identity(src.Work), now, now)
	return tx.Insert(ctx,
		"INSERT INTO research_sources ("+editedColumns+", backend_id, uuid, first_fingerprint, created_at, updated_at) VALUES ("+marks(values)+")", values...)
}

func (s server) saveSource(ctx context.Context, tx crow.Tx, src source) error {
	values := src.values()
	_, err := tx.Exec(ctx,
		fmt.Sprintf("UPDATE research_sources SET (%s) = (%s), updated_at = max(?, updated_at + 1) WHERE id = ?", editedColumns, marks(values)),
		append(values, s.Stamp(), src.ID)...)
	return err
}

// sameDOI returns the other source of the same project that has src's DOI, or zero.
func sameDOI(ctx context.Context, q crow.Querier, src source) (crow.ID, error) {
	return crow.OneOr[crow.ID](ctx, q, nil, "SELECT id FROM research_sources WHERE doi_key = ? AND +project_id IS ? AND id IS NOT ?",
		doiKey(src.Work), src.ProjectID, src.ID)
}
