// Package markdown reads users' Markdown in bounded time and memory.
//
//	root, err := markdown.NewParser(options...).Parse(source)
package markdown

import (
	"bytes"
	"cmp"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/crow-mcp/crow"
)

// Beyond these, the parser's time or output grows with the square of the input.
const (
	maxMarks     = 3000    // brackets and emphasis marks in one paragraph
	maxNesting   = 60      // of quotations and lists, where a list counts twice
	maxCells     = 100_000 // in all tables, with those that pad short rows
	maxLinkBytes = 1 << 20 // in all addresses and titles, counted at each use
)

// A Parser is goldmark's, with guards. It is safe for concurrent use.
type Parser struct{ guarded parser.Parser }

// NewParser returns a parser with goldmark's options. Priority 0 is the guards'.
func NewParser(options ...parser.Option) Parser {
	return Parser{parser.New(append(options,
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](nestingGuard{}, 0)),
		parser.WithInlineParsers(util.Prioritized[parser.InlineParser](markGuard{}, 0)))...)}
}

// Parse returns the tree of a text, or a [crow.Invalid] error that names the limit which it passes.
func (p Parser) Parse(source []byte) (ast.Node, error) {
	if err := checkTables(source); err != nil {
		return nil, err
	}
	spent, pc := &budget{}, parser.NewContext()
	pc.Set(budgetKey, spent)
	root := p.guarded.Parse(source, parser.WithContext(pc))
	if err := cmp.Or(spent.err, checkLinks(source, root)); err != nil {
		return nil, err
	}
	return root, nil
}

// Walk visits root and all below it, each node before its children.
func Walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		Walk(child, visit)
	}
}

func tangled(format string, limit int) error {
	return crow.Errorf(crow.Invalid, "content has "+format, limit)
}

func checkTables(source []byte) error {
	cells, columns := 0, 0
	for line := range bytes.Lines(source) {
		if util.IsBlank(line) { // as the parser sees it: a no-break space does not end a table
			columns = 0
		} else if bytes.ContainsRune(line, '-') && len(bytes.Trim(line, "|-: >\t\r\n")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
		if cells += columns; cells > maxCells {
			return tangled("more than %d table cells", maxCells)
		}
	}
	return nil
}

func checkLinks(source []byte, root ast.Node) error {
	size := 0
	Walk(root, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			size += len(node.Destination.Bytes(source)) + len(node.Title.Bytes(source))
		case *ast.Image:
			size += len(node.Destination.Bytes(source)) + len(node.Title.Bytes(source))
		}
	})
	if size > maxLinkBytes {
		return tangled("more than %d bytes of link addresses", maxLinkBytes)
	}
	return nil
}

// A budget is what the two guards below know of one parse.
type budget struct {
	paragraph ast.Node
	marks     int
	err       error
}

var budgetKey = parser.NewContextKey()

// markGuard runs before the other inline parsers. Past the limit it takes the marks from them.
type markGuard struct{}

func (markGuard) Trigger() []byte { return []byte("![]*_~") }

func (markGuard) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	b := pc.Get(budgetKey).(*budget)
	if b.paragraph != parent {
		b.paragraph, b.marks = parent, 0
	}
	if b.marks++; b.marks > maxMarks {
		b.err = tangled("more than %d brackets and emphasis marks in one paragraph; split it, or put it in a code block", maxMarks)
	}
	if b.err == nil {
		return nil
	}
	line, _ := block.PeekLine()
	block.Advance(len(line))
	return ast.NewText(text.SingleLineValue{})
}

// nestingGuard runs before the other block parsers. Past the limit it takes the line from them.
type nestingGuard struct{}

func (nestingGuard) Trigger() []byte             { return []byte(">-+*[0123456789") }
func (nestingGuard) CanInterruptParagraph() bool { return true }
func (nestingGuard) CanAcceptIndentedLine() bool { return false }

func (nestingGuard) Close(ast.Node, text.Reader, parser.Context) {}

func (nestingGuard) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

func (nestingGuard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth <= maxNesting || parent.Kind() == ast.KindList { // which holds only items
		return nil, parser.NoChildren
	}
	pc.Get(budgetKey).(*budget).err = tangled("lists or quotations nested more than %d deep", maxNesting/2)
	reader.AdvanceToEOL()
	return ast.NewThematicBreak(), parser.NoChildren
}
