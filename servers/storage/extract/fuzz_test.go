package extract_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/extract"
)

func FuzzText(f *testing.F) {
	f.Add("a.html", "<meta charset=latin1><h1>Caf\xe9</h1><table><tr><td>a<td>b</table><pre> c\r\n</pre><script>x</script>")
	f.Add("a.txt", "\xff\xfea\x00\r\x00\n\x00")
	f.Fuzz(func(t *testing.T, name, content string) {
		text, err := extract.Text(t.Context(), name, "", strings.NewReader(content), int64(len(content)))
		if err != nil && crow.KindOf(err) != crow.Invalid || !utf8.ValidString(text) || strings.Contains(text, "\r") {
			t.Errorf("%q, %v", text, err)
		}
	})
}
