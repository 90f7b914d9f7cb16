package wire

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// MaxName is the most characters of a name.
const MaxName = 64

// CleanName returns a name from outside on one line, without control and
// direction characters, and cut to MaxName. One that would pass for a Crow ID
// or a request gives "".
func CleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, name)
	runes := []rune(strings.Join(strings.Fields(name), " "))
	name = strings.TrimSpace(string(runes[:min(len(runes), MaxName)]))
	seen := strings.ToLower(withoutGaps(name))
	if seen == "" || strings.HasPrefix(seen, "crow:") || strings.HasPrefix(seen, "req:") {
		return ""
	}
	return name
}

// CleanRelays returns the first few distinct ws and wss addresses of a list from
// outside. Whether one may be contacted is for the caller to decide.
func CleanRelays(relays []string) (clean []string) {
	for _, relay := range relays {
		u, err := url.Parse(relay)
		usable := err == nil && (u.Scheme == "ws" || u.Scheme == "wss") && u.Hostname() != "" && u.User == nil
		if usable && len(relay) <= 200 && len(clean) < maxRelays && !slices.Contains(clean, relay) {
			clean = append(clean, relay)
		}
	}
	return clean
}
