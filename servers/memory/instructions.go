package memory

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

// maxInstructions is the most characters of the digest.
const maxInstructions = 1800

// instructions returns the digest of crow.md that a client is given as it
// connects: the gist of the main sections, and what the owner wrote in any other.
// The latter share one part, so that many of them cannot crowd out the rest.
func (s server) instructions(ctx context.Context) (string, error) {
	main := []string{"identity", "memory_protocol", "session_protocol", "transparency_rules", "skills_reference", "writing_style"}
	sections, err := sectionsFor(ctx, s.DB, s.thisDevice())
	var parts, rules []string
	for _, sec := range sections {
		shipped := defaultText(sec.Key)
		if slices.Contains(main, sec.Key) {
			_, details, _ := strings.Cut(shipped, "\n\n")
			parts = append(parts, sec.without(details))
		} else if own := sec.without(shipped); own != "" {
			rules = append(rules, crow.OneLine(sec.Title)+": "+own)
		}
	}
	parts = slices.DeleteFunc(append(parts, strings.Join(rules, "\n")), func(part string) bool { return part == "" })
	share := fairShare(crow.Map(parts, utf8.RuneCountInString), maxInstructions-len(parts))
	return strings.Join(crow.Map(parts, func(part string) string { return crow.Clip(part, share) }), "\n"), err
}

// without returns the lines of a section that are neither blank nor in text.
func (sec section) without(text string) string {
	unwanted := strings.Split(text, "\n")
	lines := slices.DeleteFunc(crow.Map(strings.Split(sec.text(), "\n"), strings.TrimSpace), func(line string) bool {
		return line == "" || slices.Contains(unwanted, line)
	})
	return strings.Join(lines, "\n")
}

// fairShare returns the length to cut texts to so that they fit in room: short
// ones stay whole, and long ones split the rest evenly.
func fairShare(lengths []int, room int) int {
	left := room
	for i, length := range slices.Sorted(slices.Values(lengths)) {
		if share := left / (len(lengths) - i); length > share {
			return share
		}
		left -= length
	}
	return room
}
