package projects

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/work"
)

const (
	sourceTypes = "other,web_article,academic_paper,book,interview,web_search,web_scrape,api_data,document,video,podcast,social_media,government_doc,dataset"
	// maxPageText is above the text of the largest page that Crow fetches.
	maxPageText = 16 << 20
)

func (s server) portableSources() crow.Portable {
	return crow.Portable{
		Table: sourcesTable, Links: map[string]string{"project_id": projectsTable, "backend_id": backendsTable},
		Omit: []string{"authors", "imprint", "title_key", "doi_key", "fingerprint"}, Arrive: s.sourceArrives,
	}
}

// sourceArrives needs only a title. Each limit is that of the tool that takes
// the most: an import, a capture or a fetch.
func (s server) sourceArrives(r crow.Record) error {
	const entry = bibfile.MaxEntrySize
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.Stamp()),
		arrival.Texts(r, map[string]int{
			"title": entry, "work": entry, "abstract": entry, "tags": entry, "first_fingerprint": entry,
			"citation_apa": 1000, "retrieval_method": 500, "page_url": maxText, "content_summary": maxText, "verification_notes": maxText,
			"capture": maxCaptureBytes, "full_text": maxCaptureBytes, "page_text": maxPageText,
		}),
		arrival.Required(r, "title"), arrival.OneOf(r, "source_type", sourceTypes), arrival.OneOf(r, "citation_format", "apa,mla,chicago,web"),
		arrival.Between(r, "verified", 0, 1, 0), arrival.Between(r, "relevance_score", 1, 10, 5),
	); err != nil {
		return err
	}
	w, err := arrivingWork(r.Text("work"))
	if err != nil {
		return err
	}
	w.Title = crow.OneLine(r.Text("title"))
	maps.Copy(r, workColumns(w))
	r["tags"], r["first_fingerprint"] = string(crow.JoinTags(r.Text("tags"))), cmp.Or(r.Text("first_fingerprint"), identity(w))
	return relinkCapture(r)
}

func arrivingWork(text string) (w work.Work, err error) {
	if json.Unmarshal([]byte(cmp.Or(text, "{}")), &w) != nil || strings.Contains(strings.ReplaceAll(text, `\\`, ""), `\u0000`) {
		return w, crow.Errorf(crow.Invalid, "work must be a JSON object of bibliographic fields, with no NUL")
	}
	for _, d := range []work.Date{w.Issued, w.Accessed} {
		if d.Month < 0 || d.Month > 12 || d.Day < 0 || d.Day > 31 {
			return w, crow.Errorf(crow.Invalid, "work has a date that no calendar has")
		}
	}
	if _, err := work.CleanDOI(w.DOI); err != nil {
		return w, crow.Errorf(crow.Invalid, "doi: %w", err)
	}
	return w, nil
}

// relinkCapture points a capture's query at the source's backend in this Crow.
// Without that backend the query is dropped, since its id would name another.
func relinkCapture(r crow.Record) error {
	var c capture
	if json.Unmarshal([]byte(cmp.Or(r.Text("capture"), "{}")), &c) != nil {
		return crow.Errorf(crow.Invalid, "capture must be a JSON object that describes a query")
	} else if c.Backend == 0 {
		return nil
	}
	if c.Backend = crow.ID(r.Int("backend_id")); c.Backend == 0 {
		r["capture"] = ""
		return nil
	}
	c.Server = addressOf(c.Backend)
	text, err := json.Marshal(c)
	r["capture"] = string(text)
	return err
}
