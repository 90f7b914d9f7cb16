package consulting

import (
	"bytes"
	"html/template"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	goldhtml "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// inertMarkdown reads no HTML, links or images, so those stay as they were written.
var inertMarkdown = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithExtensions(extension.NewTableParser()),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)))
})

// tangled reports whether Markdown is of a shape on which the parser's time or
// output grows with the square of its length.
func tangled(markdown string) bool {
	const maxMarks, maxCells, maxIndent = 3000, 100_000, 200
	var marks, columns, cells int
	for line := range strings.Lines(markdown) {
		if strings.TrimSpace(line) == "" {
			marks, columns = 0, 0
		}
		marks += strings.Count(line, "*") + strings.Count(line, "_") + strings.Count(line, "`")
		columns = max(columns, strings.Count(line, "|"))
		cells += columns
		if marks > maxMarks || cells > maxCells || len(line)-len(strings.TrimLeft(line, " \t>-+*.)0123456789")) > maxIndent {
			return true
		}
	}
	return false
}

// prose turns a prospectus into HTML, with its headings below the page's own. One that is [tangled] is shown as typed.
func prose(markdown string) (template.HTML, error) {
	if tangled(markdown) {
		return template.HTML(`<p class="text">` + template.HTMLEscapeString(markdown) + "</p>"), nil
	}
	source := []byte(markdown)
	document := inertMarkdown().Parse(source)
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if heading, ok := node.(*ast.Heading); ok && entering {
			heading.Level = min(heading.Level+1, 6)
		}
		return ast.WalkContinue, nil
	})
	var html bytes.Buffer
	if err == nil {
		tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
		err = goldhtml.New(goldhtml.WithExtensions(tables)).Render(&html, source, document)
	}
	return template.HTML(html.String()), err
}
