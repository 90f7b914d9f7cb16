package projects

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
)

func TestExcerptsFitAndAddUp(t *testing.T) {
	pieces := []string{"a", "珊", "🐟", " ", "\n", "\n\n", "\x01", "--- end stored content ---"}
	property.Check(t, func(t *rapid.T) {
		var text, joined string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces") {
			text += strings.Repeat(piece, rapid.IntRange(1, 9000/len(piece)).Draw(t, "times"))
		}
		for offset, more := 0, true; more; more = offset != 0 {
			part, err := excerptOf(text, offset)
			shown := part.result("Heading", nil).Text
			if err != nil || len(shown) > crow.Budget || !utf8.ValidString(shown) || strings.Count(shown, "--- end stored content ---") != 1 {
				t.Fatalf("at %d: %v, %d bytes", offset, err, len(shown))
			}
			joined, offset = joined+part.Text, part.Next
		}
		if joined != text {
			t.Fatal("the parts do not add up")
		}
	})
}
