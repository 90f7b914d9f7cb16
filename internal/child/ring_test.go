package child

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func TestRingKeepsTheLastLinesHoweverTheyArrive(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		pieces := []string{"a", "b\n", "\n", strings.Repeat("c", 700), strings.Repeat("d\ne\n", 30)}
		writes := rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "writes")
		var r ring
		for _, text := range writes {
			_, _ = r.Write([]byte(text))
		}
		var want []string
		for line := range strings.Lines(strings.Join(writes, "")) {
			line = strings.TrimSuffix(line, "\n")
			want = append(want, line[:min(len(line), maxLineBytes)])
		}
		if got := r.lines(); !slices.Equal(got, want[max(0, len(want)-maxLines):]) {
			t.Fatalf("got %q", got)
		}
	})
}
