package node

import (
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

const sourceTypes = "other,web_article,academic_paper,book,interview,web_search,web_scrape,api_data,document,video,podcast,social_media,government_doc,dataset"

// source keeps Node's citation as a hand-written one, since Node does not record
// which are. What Crow has no field for goes into the verification notes.
func (m *move) source(r row) (crow.Record, error) {
	var project int64 // that it will be in
	record := r.texts("title", "abstract", "content_summary", "full_text", "tags")
	r.dated(record, "created_at", "fetched_at")
	record["id"], record["uuid"] = r.id("id"), r.uuid("research_sources", "title")
	record["project_id"], record["backend_id"] = r.id("project_id"), r.id("backend_id")
	if _, kept := m.kept[projectsTable][record.Int("project_id")]; kept {
		project = record.Int("project_id")
	}
	record["source_type"], record["verified"] = r.choice("source_type", sourceTypes), r.flag("verified", false)
	record["relevance_score"], record["retrieval_method"] = r.whole("relevance_score", 1, 10), r.clipped("retrieval_method", 500)
	record["page_text"], record["page_url"] = r.text("fetched_text"), r.text("final_url")
	if record["page_text"] == "" {
		record["fetched_at"] = nil
	}
	if record["citation_apa"] = r.clipped("citation_apa", 1000); record["citation_apa"] != nil {
		m.note("Each source keeps its citation from Crow for Node as a hand-written one. Clear its citation_apa to have Crow write it.")
	}
	w, unread := workOf(r)
	if key := fmt.Sprint(project, " ", strings.ToLower(w.DOI)); w.DOI != "" && m.dois[key] {
		w.DOI, unread = "", append(unread, "doi")
		r.mended("a doi that repeats within its project was moved to the verification notes")
	} else {
		m.dois[key] = true
	}
	record["work"] = compact(w)
	record["verification_notes"] = lines(r.text("verification_notes"), r.labelled(append(unread, "verification_method", "verified_by", "file_path", "s3_key")...))
	return record, nil
}

// workOf returns what a source cites, and the columns that could not be read.
func workOf(r row) (w work.Work, unread []string) {
	field := func(column string) string { return crow.OneLine(r.text(column)) }
	w = work.Work{
		Authors: work.ParseNames(r.text("authors")), Publisher: field("publisher"), ISBN: field("isbn"), URL: field("url"),
		Abstract: r.text("abstract"), Keywords: crow.Tags(r.text("tags")).List(),
	}
	var err error
	if w.Issued, err = work.ParseDate(field("publication_date")); err != nil {
		w.Issued = work.Date{Literal: field("publication_date")}
	}
	if w.Accessed, err = work.ParseDate(field("retrieval_date")); err != nil {
		w.Accessed, unread = work.Date{}, append(unread, "retrieval_date")
	}
	if w.DOI, err = work.CleanDOI(field("doi")); err != nil {
		w.DOI, unread = "", append(unread, "doi")
		r.mended("a doi that is not one was moved to the verification notes")
	}
	return w, unread
}

// researchNote keeps a locator at the end of the text, and the other later marks as tags.
func (*move) researchNote(r row) (crow.Record, error) {
	record := r.dated(r.texts("title"), "created_at", "updated_at")
	record["id"], record["uuid"] = r.id("id"), r.uuid("research_notes", "content")
	record["project_id"], record["source_id"] = r.id("project_id"), r.id("source_id")
	record["note_type"] = r.choice("note_type", "note,quote,summary,analysis,question,insight")
	tags, trailer := []string{r.text("tags")}, []string{"locator"}
	if provenance := r.word("provenance"); provenance != "" {
		tags = append(tags, "provenance:"+provenance)
	}
	if r.flag("quote_found", true) == 0 {
		tags = append(tags, "quote not found")
	}
	for _, column := range r.columns() {
		if strings.HasPrefix(column, "withdraw") && r.flag(column, false) == 1 {
			tags, trailer = append(tags, "withdrawn"), append(trailer, column)
		}
	}
	record["tags"] = string(crow.JoinTags(tags...))
	record["content"] = lines(r.text("content"), r.labelled(trailer...))
	return record, nil
}
