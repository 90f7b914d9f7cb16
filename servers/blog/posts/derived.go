package posts

import (
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// FileKeys returns, sorted, the keys of the stored files that the post shows:
// its cover, and those of its header lines and text.
func (p Post) FileKeys() []string {
	headers, body := p.Headers()
	keys := []string{p.CoverKey}
	for _, word := range strings.FieldsFunc(body, func(r rune) bool { return strings.ContainsRune("()<>\" \n", r) }) {
		if key, ok := StorageKey(word); ok {
			keys = append(keys, key)
		}
	}
	for _, name := range []string{"audio", "artwork"} {
		if key, ok := StorageKey(headers[name]); ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" })
}

// DefaultExcerpt returns the excerpt that the post has unless one is written for it.
func (p Post) DefaultExcerpt() string {
	_, body := p.Headers()
	return crow.Clip(strings.Join(strings.Fields(body), " "), 200)
}
