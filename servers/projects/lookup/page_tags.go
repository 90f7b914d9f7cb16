package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
	"golang.org/x/net/html"
)

// tags holds what a page says of itself, by the lower-case name of the meta
// tag. Names that start "ld:" come from JSON-LD, and "html:" from the markup.
type tags map[string][]string

func tagsOf(doc *html.Node) tags {
	t := tags{}
	for n := range doc.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.Data == "html":
			t.add("html:lang", attr(n, "lang"))
		case n.Data == "meta":
			t.add(strings.ToLower(cmp.Or(attr(n, "property"), attr(n, "name"))), attr(n, "content"))
		case n.FirstChild == nil:
		case n.Data == "title":
			t.add("html:title", n.FirstChild.Data)
		case n.Data == "script" && attr(n, "type") == "application/ld+json":
			t.addLinkedData(n.FirstChild.Data)
		}
	}
	return t
}

func (t tags) add(name, value string) {
	if value = crow.OneLine(value); value != "" {
		t[name] = append(t[name], value)
	}
}

// first returns the value of the first of the names that the page has.
func (t tags) first(names ...string) string {
	for _, name := range names {
		if len(t[name]) > 0 {
			return t[name][0]
		}
	}
	return ""
}

// work prefers the tags that publishers write for Google Scholar, then JSON-LD,
// Dublin Core and OpenGraph. What cannot be understood is left out.
func (t tags) work() work.Work {
	w := work.Work{
		Authors:   t.authors(),
		Editors:   crow.Map(t["citation_editor"], work.ParseName),
		Issued:    t.date(),
		Volume:    t.first("citation_volume"),
		Issue:     t.first("citation_issue"),
		Pages:     strings.Join(slices.Compact(strings.Fields(t.first("citation_firstpage")+" "+t.first("citation_lastpage"))), "-"),
		Number:    t.first("citation_technical_report_number"),
		ISBN:      t.first("citation_isbn"),
		Publisher: t.first("citation_dissertation_institution", "citation_technical_report_institution", "citation_publisher", "dc.publisher"),
		Language:  t.first("citation_language", "dc.language", "html:lang"),
		Abstract:  t.first("citation_abstract", "dc.description", "ld:description", "og:description", "description"),
	}
	site := t.first("og:site_name", "ld:publisher")
	w.Title = cmp.Or(t.first("citation_title"), withoutSite(t.first("ld:headline", "dc.title", "og:title", "html:title"), site))
	w.Type, w.Container = t.typeAndContainer(site)
	for _, text := range slices.Concat(t["citation_doi"], t["prism.doi"], t["dc.identifier"]) {
		if doi, err := work.CleanDOI(text); err == nil {
			w.DOI = cmp.Or(w.DOI, doi)
		}
	}
	return w
}

func (t tags) typeAndContainer(site string) (itemType, container string) {
	for _, c := range [][2]string{
		{"citation_conference_title", "paper-conference"}, {"citation_journal_title", "article-journal"},
		{"citation_inbook_title", "chapter"}, {"citation_book_title", "chapter"},
	} {
		if container := t.first(c[0]); container != "" {
			return c[1], container
		}
	}
	switch {
	case t.first("citation_dissertation_institution") != "":
		return "thesis", ""
	case t.first("citation_technical_report_institution") != "":
		return "report", ""
	}
	return "webpage", site
}

func (t tags) authors() []work.Name {
	for _, name := range []string{"citation_author", "ld:author", "dc.creator"} {
		if len(t[name]) > 0 {
			return crow.Map(t[name], work.ParseName)
		}
	}
	// These may each list several people, or link to a profile instead.
	for _, name := range []string{"citation_authors", "ld:byline", "author", "article:author"} {
		if list := strings.Join(t[name], "; "); list != "" && !strings.Contains(list, "://") {
			return work.ParseNames(list)
		}
	}
	return nil
}

func (t tags) date() work.Date {
	for _, name := range []string{
		"citation_publication_date", "citation_date", "citation_online_date", "citation_year",
		"ld:date", "article:published_time", "dc.date", "dcterms.issued", "date",
	} {
		if date, err := work.ParseDate(t.first(name)); err == nil && date.Year != 0 {
			return date
		}
	}
	return work.Date{}
}

// withoutSite turns "Rooks | Bird Notes" into "Rooks".
func withoutSite(title, site string) string {
	for _, separator := range []string{" | ", " - ", " – ", " — ", " · "} {
		title = strings.TrimPrefix(strings.TrimSuffix(title, separator+site), site+separator)
	}
	return title
}
