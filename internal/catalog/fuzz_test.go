package catalog

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

// A search of a kept result stays within the budget, cuts no character, and finds what is there.
func FuzzSearchText(f *testing.F) {
	f.Add("İki 🐦 satır\nve bir "+strings.Repeat("é", 300)+" daha", "bir SATIR", uint16(3))
	f.Add(strings.Repeat("a.b\n", 3000), "A.B", uint16(0))
	f.Fuzz(func(t *testing.T, text, query string, offset uint16) {
		if query = strings.TrimSpace(query); query == "" || len(query) > 200 || !utf8.ValidString(text) || !utf8.ValidString(query) {
			return
		}
		found := searchText(text, query, int(offset))
		if !utf8.ValidString(found) || size(found) > crow.Budget || offset == 0 && strings.Contains(text, query) && !strings.HasPrefix(found, "[offset") {
			t.Errorf("found %.300q", found)
		}
	})
}
