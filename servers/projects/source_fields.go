package projects

import (
	"cmp"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// sourceSort is the parameter source_type.
type sourceSort struct {
	SourceType string `json:"source_type,omitempty" enum:"web_article,academic_paper,book,interview,web_search,web_scrape,api_data,document,video,podcast,social_media,government_doc,dataset,other"`
}

// sourceFields are what can be said of a source, on adding it or later. Those
// that can be cleared are pointers.
type sourceFields struct {
	Title string `json:"title,omitempty" max:"500"`
	sourceSort
	ProjectID       *crow.ID   `json:"project_id,omitempty"`
	Authors         *string    `json:"authors,omitempty" max:"1000" join:"; "`
	Date            *string    `json:"publication_date,omitempty" max:"20"`
	Container       *string    `json:"container_title,omitempty" max:"500"`
	Volume          *string    `json:"volume,omitempty" max:"100"`
	Issue           *string    `json:"issue,omitempty" max:"100"`
	Pages           *string    `json:"pages,omitempty" max:"100"`
	Edition         *string    `json:"edition,omitempty" max:"100"`
	Editors         *string    `json:"editors,omitempty" max:"1000" join:"; "`
	Publisher       *string    `json:"publisher,omitempty" max:"1000"`
	URL             *string    `json:"url,omitempty" max:"2000"`
	DOI             *string    `json:"doi,omitempty" max:"500"`
	ISBN            *string    `json:"isbn,omitempty" max:"500"`
	Abstract        *string    `json:"abstract,omitempty" max:"50000"`
	Summary         *string    `json:"content_summary,omitempty" max:"50000"`
	FullText        *string    `json:"full_text,omitempty" max:"50000"`
	Hand            *string    `json:"citation_apa,omitempty" max:"1000"`
	CitationFormat  string     `json:"citation_format,omitempty" enum:"apa,mla,chicago,web"`
	RetrievalMethod *string    `json:"retrieval_method,omitempty" max:"500"`
	Tags            *crow.Tags `json:"tags,omitempty" max:"500"`
	Relevance       int        `json:"relevance_score,omitempty" min:"1" max:"10"`
	Fetch           string     `json:"fetch,omitempty" enum:"doi,page,both"`
}

// blankSource returns a source with the default values.
func blankSource(project crow.ID) source {
	return source{ProjectID: project, CitationFormat: "apa", Relevance: 5}
}

// appliedTo returns a source with the given fields changed.
func (f sourceFields) appliedTo(src source, today work.Date) (_ source, err error) {
	if err := crow.NotBlank("title", f.Title); err != nil {
		return src, err
	}
	w, oldURL := &src.Work, src.Work.URL
	for field, given := range map[*string]*string{
		&w.Container: f.Container, &w.Volume: f.Volume, &w.Issue: f.Issue, &w.Pages: f.Pages, &w.Edition: f.Edition,
		&w.Publisher: f.Publisher, &w.URL: f.URL, &w.ISBN: f.ISBN, &src.Hand: f.Hand, &src.RetrievalMethod: f.RetrievalMethod,
	} {
		*field = crow.OneLine(*cmp.Or(given, field))
	}
	w.Title, w.Abstract = cmp.Or(crow.OneLine(f.Title), w.Title), *cmp.Or(f.Abstract, &w.Abstract)
	src.Summary, src.FullText = *cmp.Or(f.Summary, &src.Summary), *cmp.Or(f.FullText, &src.FullText)
	src.ProjectID = *cmp.Or(f.ProjectID, &src.ProjectID)
	src.CitationFormat, src.Relevance = cmp.Or(f.CitationFormat, src.CitationFormat), cmp.Or(f.Relevance, src.Relevance)
	if f.SourceType != "" && f.SourceType != src.SourceType {
		if src.SourceType = f.SourceType; !agrees(w.Type, f.SourceType) {
			w.Type = ""
		}
	}
	if f.Tags != nil && *f.Tags != src.Tags {
		src.Tags, w.Keywords = *f.Tags, f.Tags.List()
	}
	if w.URL != oldURL { // the kept page is no longer this source's
		w.Accessed, src.PageText, src.PageURL, src.FetchedAt = work.Date{}, "", "", 0
		if w.URL != "" {
			w.Accessed = today
		}
	}
	if f.Authors != nil {
		w.Authors = work.ParseNames(*f.Authors)
	}
	if f.Editors != nil {
		w.Editors = work.ParseNames(*f.Editors)
	}
	if f.Date != nil {
		if w.Issued, err = work.ParseDate(*f.Date); err != nil {
			return src, crow.Errorf(crow.Invalid, "publication_date: %w", err)
		}
	}
	if f.DOI != nil {
		if w.DOI, err = work.CleanDOI(*f.DOI); err != nil {
			return src, crow.Errorf(crow.Invalid, "doi: %w", err)
		}
	} else if w.DOI == "" && w.URL != oldURL && strings.Contains(w.URL, "doi.org/") {
		w.DOI, _ = work.CleanDOI(w.URL) // any other address is only a URL
	}
	return src, nil
}

// dateOf returns the day of t in the owner's time zone.
func (s server) dateOf(t crow.Time) work.Date {
	year, month, day := t.In(s.Now().Location()).Date()
	return work.Date{Year: year, Month: int(month), Day: day}
}
