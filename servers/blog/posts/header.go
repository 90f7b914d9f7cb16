package posts

import (
	"slices"
	"strings"

	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// Headers are the lines such as "**Audio:** storage:talk.mp3" with which a
// song or an episode starts, by their names in lower case.
type Headers map[string]string

// Get returns the value of a header, named in any case, or "".
func (h Headers) Get(name string) string { return h[strings.ToLower(name)] }

// SplitHeaders parts the header lines at the start of content, which may have
// blank lines between them, from the text that follows. Only the names that
// songs and episodes use count, and the first line of a name holds.
func SplitHeaders(content string) (headers Headers, body string) {
	headers, body = Headers{}, content
	known := append(chordpro.HeaderNames(), "duration", "episode", "season", "artwork")
	read := 0
	for line := range strings.Lines(content) {
		read += len(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value := chordpro.CutHeader(strings.TrimSpace(line))
		if !slices.Contains(known, name) {
			break
		}
		if headers[name] == "" {
			headers[name] = strings.TrimSpace(value)
		}
		body = strings.TrimLeft(content[read:], "\r\n")
	}
	return headers, body
}

// Headers returns the header lines of a song or an episode, and its text
// without them. In any other post such lines are text.
func (p Post) Headers() (headers Headers, body string) {
	if !p.IsSong() && !p.HasTag(PodcastTag) {
		return Headers{}, p.Content
	}
	return SplitHeaders(p.Content)
}

// StorageKey returns the key in an address of the form "storage:KEY".
func StorageKey(address string) (key string, ok bool) { return strings.CutPrefix(address, "storage:") }
