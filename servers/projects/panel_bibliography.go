package projects

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/parser"
	goldhtml "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/crow-mcp/crow"
)

// shownAtOnce is the size of project above which the tab writes a bibliography only when asked.
const shownAtOnce = 300

func (s server) bibliographyViews() []crow.View {
	return []crow.View{{Pattern: "GET /{project}/bibliography/download", Serve: s.downloadBibliography}}
}

// wholeBibliography is what generate_bibliography gives in parts, for the selection in a page's query.
func (s server) wholeBibliography(v crow.Visit, project crow.ID, format string) (document, error) {
	return s.document(v.Context(), project, selection{Format: format, Tag: crow.JoinTags(v.Get("tag")), VerifiedOnly: v.Get("verified_only") == "true"})
}

func styleChoices() []option {
	return crow.Map(styles(), func(st style) option { return option{string(st.Style), st.label} })
}

// chosenStyle returns the style in a page's query, by default APA.
func chosenStyle(v crow.Visit) string {
	if named := stylesNamed(v.Get("style")); len(named) == 1 {
		return string(named[0].Style)
	}
	return string(styles()[0].Style)
}

func (s server) bibliographyTab(v crow.Visit, p project) (any, error) {
	page := struct {
		Style            string
		Sources          int
		Withheld         bool
		Listed, Unlisted []citation
	}{Style: chosenStyle(v)}
	counted := []project{p}
	err := withCounts(v.Context(), s.DB, counted)
	page.Sources = counted[0].Sources
	if page.Withheld = page.Sources > shownAtOnce && v.Get("style") == ""; err != nil || page.Withheld {
		return page, err
	}
	doc, err := s.wholeBibliography(v, p.ID, page.Style)
	page.Listed = those(doc.references, func(c citation) bool { return !c.Unlisted })
	page.Unlisted = those(doc.references, func(c citation) bool { return c.Unlisted })
	return page, err
}

// downloadBibliography gives an export format, or else the chosen style as Markdown or HTML.
func (s server) downloadBibliography(v crow.Visit) error {
	h, err := s.visitedHome(v)
	if err != nil {
		return err
	}
	as := v.Get("as")
	mime, isExport := map[string]string{
		"bibtex": "application/x-bibtex", "ris": "application/x-research-info-systems", "csl-json": "application/json",
	}[as]
	format := cmp.Or(crow.FactIf(isExport, as), chosenStyle(v))
	if h.ID == 0 {
		return crow.Errorf(crow.NotFound, "Only a project has a bibliography.")
	}
	doc, err := s.wholeBibliography(v, h.ID, format)
	if err != nil {
		return err
	}
	if as == "html" {
		doc.text, doc.extension, mime = referencesPage(doc.references), ".html", "text/html"
	}
	name := h.Slug + crow.FactIf(!isExport, "-"+format) + doc.extension
	return v.Download(name, cmp.Or(mime, "text/markdown")+"; charset=utf-8", strings.NewReader(doc.text))
}

// referencesPage writes a reference list that a word processor opens with its italics and hanging indents.
func referencesPage(references []citation) string {
	var page strings.Builder
	page.WriteString("<!doctype html>\n<meta charset=\"utf-8\">\n<title>References</title>\n<style>p { margin-left: 0.5in; text-indent: -0.5in }</style>\n")
	for _, c := range references {
		if !c.Unlisted {
			fmt.Fprintf(&page, "<p>%s</p>\n", italics(c.Text))
		}
	}
	return page.String()
}

// emphasisOnly reads no Markdown but emphasis, so all else in a citation stays text.
var emphasisOnly = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false),
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(util.Prioritized(parser.NewEmphasisParser(), 1)))
})

var htmlRenderer = sync.OnceValue(func() goldhtml.Renderer { return goldhtml.New() })

// italics turns a citation, which is one line of Markdown, into HTML.
func italics(markdown string) template.HTML {
	var html bytes.Buffer
	_ = htmlRenderer().RenderStringSource(&html, markdown, emphasisOnly().ParseStringSource(markdown)) // only a writer can fail, and a buffer does not
	return template.HTML(strings.TrimSuffix(strings.TrimPrefix(html.String(), "<p>"), "</p>\n"))
}
