package highlight_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow/servers/blog/prose/highlight"
)

// Highlighting adds spans, and changes no character of the code.
func FuzzHTML(f *testing.F) {
	for _, language := range []string{"go", "python", "json", "yaml", "sql", "html", "diff", "sh", "unknown"} {
		f.Add(language, "+if a<b { /* c */ x = \"d\\\"\" + '''e''' } # 0x1f\n-<p k='v'>&amp;<!-- é")
	}
	spans := regexp.MustCompile(`<span class="[a-z-]+">|</span>`)
	f.Fuzz(func(t *testing.T, language, code string) {
		text := spans.ReplaceAllString(highlight.HTML(language, code), "")
		if utf8.ValidString(code) && (strings.Contains(text, "<") || html.UnescapeString(text) != code) {
			t.Errorf("it became %q", text)
		}
	})
}
