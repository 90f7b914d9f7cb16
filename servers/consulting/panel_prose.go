package consulting

import (
	"bytes"
	"html/template"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	goldhtml "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/crow-mcp/crow/servers/internal/markdown"
)

// inertMarkdown reads no HTML, links or images, so those stay as they were written.
var inertMarkdown = sync.OnceValue(func() markdown.Parser {
	return markdown.NewParser(parser.WithDefaultParsers(false), parser.WithExtensions(extension.NewTableParser()),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)))
})

// prose turns a prospectus into HTML, with its headings below the page's own. One that is too tangled to read is shown as typed.
func prose(text string) (template.HTML, error) {
	source := []byte(text)
	document, tangled := inertMarkdown().Parse(source)
	if tangled != nil {
		return template.HTML(`<p class="text">` + template.HTMLEscapeString(text) + "</p>"), nil
	}
	markdown.Walk(document, func(node ast.Node) {
		if heading, ok := node.(*ast.Heading); ok {
			heading.Level = min(heading.Level+1, 6)
		}
	})
	var html bytes.Buffer
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	err := goldhtml.New(goldhtml.WithExtensions(tables)).Render(&html, source, document)
	return template.HTML(html.String()), err
}
