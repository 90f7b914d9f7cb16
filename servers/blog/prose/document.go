package prose

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	footnotes "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/crow-mcp/crow/servers/internal/markdown"
)

// github adds GitHub's Markdown, with footnotes, to a parser.
func github() parser.Option {
	// GitHub's own rule would take a footnote or a citation that follows an address for a part of it.
	const rest = `[\w.-]+\.\w+(?::\d+)?(?:[/?#][^\s<>\[\]"\x60，。、）]*)?`
	return parser.WithExtensions(
		extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(), extension.NewFootnoteParser(),
		extension.NewLinkifyParser(
			extension.WithURLRegexp(regexp.MustCompile(`^https?://`+rest)), extension.WithWWWRegexp(regexp.MustCompile(`^www\.`+rest))),
	)
}

var plainParser = sync.OnceValue(func() parser.Parser { return parser.New(github()) })

var postParser = sync.OnceValue(func() markdown.Parser {
	block, inline := util.Prioritized[parser.BlockParser], util.Prioritized[parser.InlineParser]
	return markdown.NewParser(github(),
		parser.WithBlockParsers(block(mathBlockParser{}, 650)),
		parser.WithInlineParsers(inline(citationParser{}, 150), inline(mathParser{}, 150)))
})

// A document is a parsed post.
type document struct {
	source    []byte
	root      ast.Node
	citations []*citation
}

func parse(md string) (*document, error) {
	source := []byte(strings.ReplaceAll(strings.TrimPrefix(md, "\ufeff"), "\r\n", "\n"))
	root, err := postParser().Parse(source)
	if err != nil {
		return nil, err
	}
	doc := &document{source: source, root: root}
	doc.dropUnusedFootnotes()
	uses := map[string]int{}
	markdown.Walk(doc.root, func(node ast.Node) {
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
			node.SetAttribute("id", text.NewMultiLineValueFromString(id, text.IdentityDecoder))
		}
	})
	return doc, nil
}

// dropUnusedFootnotes keeps what no reader sees from adding to the references.
func (d *document) dropUnusedFootnotes() {
	var notes []*footnotes.FootnoteDefinition
	used := map[string]bool{}
	markdown.Walk(d.root, func(node ast.Node) {
		switch node := node.(type) {
		case *footnotes.FootnoteDefinition:
			notes = append(notes, node)
		case *footnotes.FootnoteReference:
			used[node.Label.Str(d.source)] = true
		}
	})
	for _, note := range notes {
		if !used[note.Label.Str(d.source)] {
			note.Parent().RemoveChild(note)
		}
	}
}

// anchor names a heading as GitHub does.
func (d *document) anchor(heading ast.Node) string {
	var words strings.Builder
	markdown.Walk(heading, func(node ast.Node) {
		switch part := node.(type) {
		case *ast.Text:
			words.WriteString(part.Value.Value(d.source))
		case *ast.CodeSpan:
			words.WriteString(part.Value.Value(d.source))
		}
	})
	name := strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(words.String()))
	if name == "" {
		return "section"
	}
	return name
}
