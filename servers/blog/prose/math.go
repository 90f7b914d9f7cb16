package prose

import (
	"bytes"
	"html"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/crow-mcp/crow/servers/blog/prose/mathml"
)

var mathKind, mathBlockKind = ast.NewNodeKind("Math"), ast.NewNodeKind("MathBlock")

type formula struct {
	tex     string
	display bool
	place   text.Segment // with its dollar signs
}

// html shows what it cannot read as it was typed, with the reason as its title.
func (f formula) html() string {
	element, err := mathml.FromTeX(f.tex, f.display)
	if err == nil {
		return element
	}
	mark := "$"
	if f.display {
		mark = "$$"
	}
	return `<code title="` + html.EscapeString(err.Error()) + `">` + html.EscapeString(mark+f.tex+mark) + "</code>"
}

type inlineMath struct {
	ast.BaseInline
	formula
}

func (*inlineMath) Kind() ast.NodeKind          { return mathKind }
func (m *inlineMath) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(m, nil) }

// mathParser reads $x$ and $$x$$ within a line. So that prices and variables stay
// text, a single sign must hug its formula, and stand outside words and numbers.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte{'$'} }

func (mathParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	width := 1
	if bytes.HasPrefix(line, []byte("$$")) {
		width = 2
	}
	end := width
	for ; end < len(line) && line[end] != '$' && line[end] != '`'; end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end >= len(line) || !bytes.HasPrefix(line[end:], line[:width]) {
		return nil
	}
	tex, before := line[width:end], block.PrecedingCharacter()
	if len(tex) == 0 || before == '$' || (width == 1 || isDigit(line[end+width:])) && !hugs(before, tex, line[end+width:]) {
		return nil
	}
	block.Advance(end + width)
	m := &inlineMath{formula: formula{string(tex), width == 2, segment.WithStop(segment.Start + end + width)}}
	m.Init(m)
	return m
}

func hugs(before rune, tex, after []byte) bool {
	last := tex[len(tex)-1]
	return (before > unicode.MaxASCII || !util.IsAlphaNumeric(byte(before))) && !util.IsSpace(tex[0]) && !util.IsSpace(last) &&
		!isDigit(after) && bytes.IndexByte([]byte("/:(="), last) < 0 && !bytes.Contains(tex, []byte("]("))
}

func isDigit(text []byte) bool { return len(text) > 0 && util.IsNumeric(text[0]) }

type mathBlock struct {
	ast.BaseBlock
	formula
	lines  []byte
	closed bool
}

func (*mathBlock) Kind() ast.NodeKind          { return mathBlockKind }
func (m *mathBlock) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(m, nil) }

// mathBlockParser reads from $$ at the start of one line to $$ at the end of
// a later one, with no blank line between.
type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte             { return []byte{'$'} }
func (mathBlockParser) CanInterruptParagraph() bool { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool { return false }

func (mathBlockParser) Close(node ast.Node, _ text.Reader, _ parser.Context) {
	m := node.(*mathBlock)
	m.tex = string(m.lines)
}

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	first, opens := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte("$$"))
	if !opens || bytes.Contains(first, []byte("$")) {
		return nil, parser.NoChildren
	}
	start := segment.Stop - len(first)
	body, after, closes := bytes.Cut(reader.Source()[start:], []byte("$$"))
	after, _, _ = bytes.Cut(after, []byte("\n"))
	if !closes || !util.IsBlank(after) || bytes.Contains(body, []byte("\n\n")) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	m := &mathBlock{formula: formula{"", true, text.NewSegment(start-len("$$"), segment.Stop)}, lines: bytes.Clone(first)}
	m.Init(m)
	return m, parser.NoChildren
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	m := node.(*mathBlock)
	if m.closed {
		return parser.Close
	}
	line, segment := reader.PeekLine()
	tex, after, closed := bytes.Cut(line, []byte("$$"))
	m.lines, m.closed, m.place.Stop = append(m.lines, tex...), closed, segment.Stop-len(after)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}
