package prose

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	footnotes "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/net/html"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/markdown"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

const excerptLength = 200

// Excerpt returns the start of a post as one line of plain text: at most 200
// characters, cut at a word, and then "…". It leaves out code blocks, images,
// displayed maths, footnotes and citations.
func Excerpt(md string) string {
	doc, err := parse(md)
	if err != nil {
		return ""
	}
	doc.dropAsides()
	body, _ := doc.html(safehtml.Policy{ // what cannot be rendered has no excerpt
		ShowUnknown: true, Resolve: func(*url.URL) (string, bool) { return "/", true },
	})
	letters := []rune(crow.OneLine(visibleText(body)))
	if len(letters) <= excerptLength {
		return string(letters)
	}
	start := string(letters[:excerptLength+1])
	if end := strings.LastIndexByte(start, ' '); end > len(start)/2 {
		return start[:end] + "…"
	}
	return string(letters[:excerptLength]) + "…" // a script without spaces
}

func (d *document) dropAsides() {
	var asides []ast.Node
	markdown.Walk(d.root, func(node ast.Node) {
		switch node := node.(type) {
		case *inlineMath:
			asides = append(asides, node)
			if !node.display { // as typed, since x^2 without its layout is x2
				node.Parent().InsertBefore(node, ast.NewText(text.NewSingleLineValueFromString(node.tex, text.IdentityDecoder)))
			}
		case *citation:
			if before, ok := node.PreviousSibling().(*ast.Text); ok {
				before.Value = text.NewSingleLineValueFromString(strings.TrimRight(before.Value.Value(d.source), " \t"), text.IdentityDecoder)
			}
			asides = append(asides, node)
		case *ast.CodeBlock, *mathBlock, *footnotes.FootnoteReference, *footnotes.FootnoteDefinition:
			asides = append(asides, node)
		}
	})
	for _, node := range asides {
		node.Parent().RemoveChild(node)
	}
}

// visibleText returns the text of clean HTML, with a space for each break.
func visibleText(body string) string {
	var seen strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(body)); tokens.Next() != html.ErrorToken; {
		if token := tokens.Token(); token.Type == html.TextToken {
			seen.WriteString(token.Data)
		} else if strings.Contains(" br p div li td th dt dd summary figcaption h1 h2 h3 h4 h5 h6 ", " "+token.Data+" ") {
			seen.WriteByte(' ')
		}
	}
	return seen.String()
}
