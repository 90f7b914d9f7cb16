package posts

import (
	"slices"
	"strings"
)

// Headers are the lines such as "**Audio:** storage:talk.mp3" with which a
// song or an episode starts, by their names in lower case.
type Headers map[string]string

// Get returns the value of a header, named in any case, or "".
func (h Headers) Get(name string) string { return h[strings.ToLower(name)] }

var headerNames = []string{
	"key", "artist", "album", "tempo", "time", "capo", "tuning",
	"audio", "duration", "episode", "season", "artwork",
}

// SplitHeaders parts the header lines at the start of content, which may have
// blank lines between them, from the text that follows. Only the names that
// songs and episodes use count, and the first line of a name holds.
func SplitHeaders(content string) (headers Headers, body string) {
	headers, body = Headers{}, content
	read := 0
	for line := range strings.Lines(content) {
		read += len(line)
		if strings.TrimSpace(line) == "" {
			continue
		}
		name, value, ok := HeaderLine(line)
		if !ok {
			break
		}
		if headers[name] == "" {
			headers[name] = value
		}
		body = strings.TrimLeft(content[read:], "\r\n")
	}
	return headers, body
}

// HeaderLine reads one header line, and gives its name in lower case. The
// colon may stand inside or after the asterisks.
func HeaderLine(line string) (name, value string, ok bool) {
	rest, bold := strings.CutPrefix(strings.TrimSpace(line), "**")
	name, value, closed := strings.Cut(rest, "**")
	name, colon := strings.CutSuffix(strings.ToLower(name), ":")
	if !colon {
		value, colon = strings.CutPrefix(value, ":")
	}
	return name, strings.TrimSpace(value), bold && closed && colon && slices.Contains(headerNames, name)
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
