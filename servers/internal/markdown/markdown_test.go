package markdown_test

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/crow-mcp/crow/servers/internal/markdown"
)

func TestOnlyABlankLineEndsATable(t *testing.T) {
	p := markdown.NewParser(parser.WithExtensions(extension.NewTableParser()))
	head, rows := strings.Repeat("|a", 400)+"\n"+strings.Repeat("|-", 400)+"\n", strings.Repeat("\nb", 400)
	for line, refused := range map[string]bool{"": false, " \t\r": false, "\u00a0": true, "\u3000": true, "\f": true, "\v": true} {
		if _, err := p.Parse([]byte(head + line + rows)); (err != nil) != refused {
			t.Errorf("after the line %q: %v", line, err)
		}
	}
}
