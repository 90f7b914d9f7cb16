package prose

import (
	"cmp"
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
)

// githubParser returns a reader of GitHub's Markdown, with footnotes.
func githubParser(options ...parser.Option) parser.Parser {
	// GitHub's own rule would take a footnote or a citation that follows an address for a part of it.
	const rest = `[\w.-]+\.\w+(?::\d+)?(?:[/?#][^\s<>\[\]"\x60，。、）]*)?`
	return parser.New(append(options, parser.WithExtensions(
		extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(), extension.NewFootnoteParser(),
		extension.NewLinkifyParser(
			extension.WithURLRegexp(regexp.MustCompile(`^https?://`+rest)), extension.WithWWWRegexp(regexp.MustCompile(`^www\.`+rest))),
	))...)
}

var plainParser = sync.OnceValue(func() parser.Parser { return githubParser() })

var postParser = sync.OnceValue(func() parser.Parser {
	block, inline := util.Prioritized[parser.BlockParser], util.Prioritized[parser.InlineParser]
	return githubParser(
		parser.WithBlockParsers(block(nestingGuard{}, 0), block(mathBlockParser{}, 650)),
		parser.WithInlineParsers(inline(markGuard{}, 0), inline(citationParser{}, 150), inline(mathParser{}, 150)))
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
	doc.root = postParser().Parse(doc.source, parser.WithContext(pc))
	if err := cmp.Or(spent.err, checkLinks(doc.source, doc.root)); err != nil {
		return nil, err
	}
	doc.dropUnusedFootnotes()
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
			node.SetAttribute("id", text.NewMultiLineValueFromString(id, text.IdentityDecoder))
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

// dropUnusedFootnotes keeps what no reader sees from adding to the references.
func (d *document) dropUnusedFootnotes() {
	var notes []*footnotes.FootnoteDefinition
	used := map[string]bool{}
	walk(d.root, func(node ast.Node) {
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
	walk(heading, func(node ast.Node) {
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
