package prose

import (
	"cmp"
	"html"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/crow-mcp/crow/servers/blog/prose/highlight"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

// github returns a reader of GitHub's Markdown. It lets raw HTML through, so all that it writes must be cleaned.
func github(options ...goldmark.Option) goldmark.Markdown {
	return goldmark.New(append(options,
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList, extension.Footnote,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(goldhtml.WithHardWraps(), goldhtml.WithUnsafe()))...)
}

var plainMarkdown = sync.OnceValue(func() goldmark.Markdown { return github() })

var postMarkdown = sync.OnceValue(func() goldmark.Markdown {
	return github(
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(nestingGuard{}, 0), util.Prioritized(mathBlockParser{}, 650)),
			parser.WithInlineParsers(util.Prioritized(markGuard{}, 0), util.Prioritized(citationParser{}, 150), util.Prioritized(mathParser{}, 150))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(nodeWriter{}, 100))))
})

// A document is a parsed post.
type document struct {
	source    []byte
	root      ast.Node
	citations []*citation
}

func parse(md string) (*document, error) {
	md = strings.ReplaceAll(strings.TrimPrefix(md, "\ufeff"), "\r\n", "\n")
	if err := checkTables(md); err != nil {
		return nil, err
	}
	doc := &document{source: []byte(md)}
	spent, pc := &budget{}, parser.NewContext()
	pc.Set(budgetKey, spent)
	doc.root = postMarkdown().Parser().Parse(text.NewReader(doc.source), parser.WithContext(pc))
	if err := cmp.Or(spent.err, checkLinks(doc.root)); err != nil {
		return nil, err
	}
	uses := map[string]int{}
	walk(doc.root, func(node ast.Node) {
		switch node := node.(type) {
		case *citation:
			doc.citations = append(doc.citations, node)
		case *ast.Heading:
			name := doc.anchor(node)
			id := name
			for uses[id] > 0 {
				id = name + "-" + strconv.Itoa(uses[name])
				uses[name]++
			}
			uses[id]++
			node.SetAttributeString("id", id)
		}
	})
	return doc, nil
}

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

// anchor names a heading as GitHub does.
func (d *document) anchor(heading ast.Node) string {
	var words strings.Builder
	walk(heading, func(node ast.Node) {
		if part, ok := node.(*ast.Text); ok {
			words.Write(part.Value(d.source))
		}
	})
	name := strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(html.UnescapeString(words.String())))
	if name == "" {
		return "section"
	}
	return name
}

func (d *document) html(p safehtml.Policy) (string, error) {
	var out strings.Builder
	if err := postMarkdown().Renderer().Render(&out, d.source, d.root); err != nil {
		return "", err
	}
	return p.Clean(out.String()), nil
}

// nodeWriter renders the package's own nodes, headings and code.
type nodeWriter struct{}

func (nodeWriter) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	whole := func(kind ast.NodeKind, write func(source []byte, node ast.Node) string) {
		r.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (_ ast.WalkStatus, err error) {
			if entering {
				_, err = w.WriteString(write(source, node))
			}
			return ast.WalkSkipChildren, err
		})
	}
	whole(citationKind, func(_ []byte, node ast.Node) string { return node.(*citation).html })
	whole(mathKind, func(_ []byte, node ast.Node) string { return node.(*inlineMath).html() })
	whole(mathBlockKind, func(_ []byte, node ast.Node) string { return node.(*mathBlock).html() + "\n" })
	whole(ast.KindFencedCodeBlock, fencedCode)
	r.Register(ast.KindHeading, writeHeading)
}

func fencedCode(source []byte, node ast.Node) string {
	language, code := string(node.(*ast.FencedCodeBlock).Language(source)), string(node.Lines().Value(source))
	if language == "math" {
		return formula{tex: code, display: true}.html() + "\n"
	}
	opening := "<code>"
	if language != "" {
		opening = `<code class="language-` + html.EscapeString(language) + `">`
	}
	return `<pre class="highlight">` + opening + highlight.HTML(language, code) + "</code></pre>\n"
}

func writeHeading(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	value, _ := node.AttributeString("id")
	id, name := value.(string), "h"+strconv.Itoa(node.(*ast.Heading).Level)
	tag := "<" + name + ` id="` + id + `">`
	if !entering {
		tag = `<a class="anchor" href="#` + id + `" aria-label="Link to this section"></a></` + name + ">\n"
	}
	_, err := w.WriteString(tag)
	return ast.WalkContinue, err
}
