package posts

import (
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// FileKeys returns, sorted, the keys of the stored files that the post shows:
// its cover, and those of its header lines and text.
func (p Post) FileKeys() []string {
	headers, body := p.Headers()
	keys := []string{p.cover()}
	if p.IsSong() {
		headers = Headers{"audio": chordpro.ReadMeta(p.Content).Audio}
	} else {
		keys = append(keys, prose.Keys(body)...)
	}
	for _, name := range []string{"audio", "artwork"} {
		if key, ok := StorageKey(headers[name]); ok {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" })
}

// cover returns the cover's key, which may have been given as an address.
func (p Post) cover() string {
	key, _ := StorageKey(strings.TrimSpace(p.CoverKey))
	return key
}

// defaultExcerpt returns the excerpt that the post has unless one is written for it.
func (p Post) defaultExcerpt() string {
	if p.IsSong() {
		return prose.Excerpt(crow.OneLine(chordpro.Lyrics(p.Content)))
	}
	_, body := p.Headers()
	return prose.Excerpt(body)
}

// songWords returns, for the search index, a song's artist and its lyrics with
// no chord to split a word. Any other post has none.
func (p Post) songWords() string {
	if !p.IsSong() {
		return ""
	}
	return p.Author + "\n" + chordpro.Lyrics(p.Content)
}

// songKey returns the key that a song is written in, as [chordpro.PlainKey] spells it.
func (p Post) songKey() string {
	if !p.IsSong() {
		return ""
	}
	return chordpro.PlainKey(chordpro.ReadMeta(p.Content).Key)
}

// Cited returns the project sources whose references the post's readers see.
func (p Post) Cited() []crow.ID {
	if p.IsSong() {
		return nil
	}
	_, body := p.Headers()
	return prose.Cited(body)
}

// OwnExcerpt reports whether the post's excerpt was written for it.
func (p Post) OwnExcerpt() bool { return p.Excerpt != p.defaultExcerpt() }

// FilesBeyond returns the post's [Post.FileKeys] that an earlier version lacks.
func (p Post) FilesBeyond(was Post) []string {
	known := was.FileKeys()
	return slices.DeleteFunc(p.FileKeys(), func(key string) bool {
		_, found := slices.BinarySearch(known, key)
		return found
	})
}
