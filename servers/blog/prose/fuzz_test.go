package prose

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
)

func FuzzMarkdown(f *testing.F) {
	f.Add("# A\n# A\n> - $x^2$ [@1, p. 4; @2] ![b](storage:k)[^1]\n\n$$\n\\frac12\n$$\n\n|a|b|\n|-|-|\n|`c`|\n\n```go\nif x {}\n```\n[^1]: <b>n</b>")
	f.Fuzz(func(t *testing.T, md string) {
		Excerpt(md)
		Keys(md)
		doc, err := parse(md)
		if err != nil {
			if crow.KindOf(err) != crow.Invalid {
				t.Error(err)
			}
			return
		}
		if page, err := doc.html(safehtml.Policy{}); err != nil || strings.Contains(page, "<script") {
			t.Errorf("%q, %v", page, err)
		}
	})
}
