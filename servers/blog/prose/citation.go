package prose

import (
	"context"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
	"github.com/crow-mcp/crow/servers/projects"
)

// Cited returns, in order of id, the sources that a post cites as [@12],
// [@12, p. 4] or [@12; @13]. The post renders differently when they change.
func Cited(md string) []crow.ID {
	doc, err := parse(md)
	if err != nil {
		return nil
	}
	return doc.cited()
}

// MayCite returns a [crow.Denied] error unless the caller may read every source
// that a post cites, and a [crow.Invalid] one for a text that [Render] would
// refuse. Call it before a post is stored, previewed or published. It counts a
// citation in code too, which a part of the text, rendered alone, might show.
func MayCite(ctx context.Context, env *crow.Env, md string) error {
	if _, err := parse(md); err != nil {
		return err
	}
	var ids []crow.ID
	for after := range strings.SplitSeq(md, "[") {
		for _, part := range partsOf(citationPattern().FindString("[" + after)) {
			ids = append(ids, part.source)
		}
	}
	return projects.CitingOf(env).Allow(ctx, ids)
}

var citationKind = ast.NewNodeKind("Citation")

// A citation is one pair of brackets. It is shown as typed until [document.cite] finds its sources.
type citation struct {
	ast.BaseInline
	parts          []citedPart
	place          text.Segment
	html, markdown string
}

type citedPart struct {
	source  crow.ID
	locator string // such as ", p. 4"
}

func (*citation) Kind() ast.NodeKind          { return citationKind }
func (c *citation) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(c, nil) }

var citationPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("^" + arrival.Citation) })

type citationParser struct{}

func (citationParser) Trigger() []byte { return []byte{'['} }

func (citationParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	typed := string(citationPattern().Find(line))
	if typed == "" || len(line) > len(typed) && line[len(typed)] == '(' {
		return nil
	}
	block.Advance(len(typed))
	c := &citation{parts: partsOf(typed), place: segment.WithStop(segment.Start + len(typed)), html: html.EscapeString(typed), markdown: typed}
	c.Init(c)
	return c
}

// partsOf reads what [citationPattern] found.
func partsOf(typed string) (parts []citedPart) {
	for _, part := range strings.Split(typed, "@")[1:] {
		part = strings.TrimRight(part, ";, ]")
		locator := strings.TrimLeft(part, "0123456789")
		id, _ := strconv.Atoi(strings.TrimSuffix(part, locator)) // the pattern admits only a number
		parts = append(parts, citedPart{crow.ID(id), locator})
	}
	return parts
}

func (d *document) cited() (ids []crow.ID) {
	for _, c := range d.citations {
		for _, part := range c.parts {
			ids = append(ids, part.source)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// cite fills in the citations, and returns the reference list.
func (d *document) cite(ctx context.Context, env *crow.Env) ([]projects.Reference, error) {
	references, err := projects.CitingOf(env).References(ctx, d.cited())
	bySource := map[crow.ID]projects.Reference{}
	for _, r := range references {
		bySource[r.Source] = r
	}
	for _, c := range d.citations {
		c.fill(bySource)
	}
	return slices.DeleteFunc(references, func(r projects.Reference) bool { return r.Unlisted }), err
}

func (c *citation) fill(references map[crow.ID]projects.Reference) {
	var linked, plain []string
	found := false
	for _, part := range c.parts {
		r, known := references[part.source]
		label := strings.TrimSuffix(strings.TrimPrefix(r.InText, "("), ")") + part.locator
		if !known {
			label = fmt.Sprintf("[@%d%s]", part.source, part.locator)
		}
		element := lineHTML(label)
		if known && !r.Unlisted {
			element = fmt.Sprintf(`<a class="citation" href="#ref:%d" role="doc-biblioref">%s</a>`, part.source, element)
		}
		found, linked, plain = found || known, append(linked, element), append(plain, label)
	}
	if found {
		c.html, c.markdown = "("+strings.Join(linked, "; ")+")", `\(`+strings.Join(plain, "; ")+")"
	}
}

// lineHTML renders one line of Markdown, without a paragraph around it.
func lineHTML(md string) string {
	// Between two letters, no line starts a list or a heading.
	const before, after = "x ", " x"
	return strings.TrimSuffix(strings.TrimPrefix(plainHTML(before+crow.OneLine(md)+after), "<p>"+before), after+"</p>\n")
}

const referencesTitle = "References"

func referencesHTML(references []projects.Reference) string {
	if len(references) == 0 {
		return ""
	}
	entries := crow.Map(references, func(r projects.Reference) string {
		return fmt.Sprintf("<p id=\"ref:%d\">%s</p>\n", r.Source, lineHTML(r.Text))
	})
	return `<section class="references" role="doc-bibliography"><h2>` + referencesTitle + "</h2>\n" + strings.Join(entries, "") + "</section>\n"
}
