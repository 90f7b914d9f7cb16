package prose

import (
	"html"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer"
	goldhtml "github.com/yuin/goldmark/v2/renderer/html"

	"github.com/crow-mcp/crow/servers/blog/prose/highlight"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

// githubRenderer writes what [github] adds. It lets raw HTML through, so all that it writes must be cleaned.
func githubRenderer(options ...goldhtml.Option) goldhtml.Renderer {
	return goldhtml.New(append(options, goldhtml.WithHardWraps(), goldhtml.WithUnsafe(), goldhtml.WithExtensions(
		extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))...)
}

var plainRenderer = sync.OnceValue(func() goldhtml.Renderer { return githubRenderer() })

var postRenderer = sync.OnceValue(func() goldhtml.Renderer { return githubRenderer(goldhtml.WithExtensions(postNodes{})) })

// plainHTML renders Markdown as another program would, and does not clean it.
func plainHTML(md string) string {
	var out strings.Builder
	_ = plainRenderer().RenderStringSource(&out, md, plainParser().ParseStringSource(md)) // a Builder never fails
	return out.String()
}

func (d *document) html(p safehtml.Policy) (string, error) {
	var out strings.Builder
	if err := postRenderer().Render(&out, d.source, d.root); err != nil {
		return "", err
	}
	return p.Clean(out.String()), nil
}

// postNodes renders the package's own nodes, headings and code.
type postNodes struct{}

func (postNodes) RendererOptions(*goldhtml.Config) []goldhtml.Option {
	return []goldhtml.Option{goldhtml.WithNodeRenderers(map[ast.NodeKind]goldhtml.NodeRenderer{
		citationKind:      whole(func(c *citation, _ []byte) string { return c.html }),
		mathKind:          whole(func(m *inlineMath, _ []byte) string { return m.html() }),
		mathBlockKind:     whole(func(m *mathBlock, _ []byte) string { return m.html() + "\n" }),
		ast.KindCodeBlock: whole(codeHTML),
		ast.KindHeading:   goldhtml.NodeRendererFunc(writeHeading),
	})}
}

// whole renders a node that has no children.
func whole[N ast.Node](html func(node N, source []byte) string) goldhtml.NodeRenderer {
	return goldhtml.NodeRendererFunc(func(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (_ ast.WalkStatus, err error) {
		if entering {
			_, err = io.WriteString(w, html(node.(N), source))
		}
		return ast.WalkSkipChildren, err
	})
}

func codeHTML(block *ast.CodeBlock, source []byte) string {
	language, _ := block.Language(source)
	code := block.Value.Str(source)
	if language == "math" {
		return formula{tex: code, display: true}.html() + "\n"
	}
	opening := "<code>"
	if language != "" {
		opening = `<code class="language-` + html.EscapeString(language) + `">`
	}
	return `<pre class="highlight">` + opening + highlight.HTML(language, code) + "</code></pre>\n"
}

func writeHeading(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	value, _ := node.Attribute("id")
	id, name := value.Str(source), "h"+strconv.Itoa(node.(*ast.Heading).Level)
	tag := "<" + name + ` id="` + id + `">`
	if !entering {
		tag = `<a class="anchor" href="#` + id + `" aria-label="Link to this section"></a></` + name + ">\n"
	}
	_, err := io.WriteString(w, tag)
	return ast.WalkContinue, err
}
