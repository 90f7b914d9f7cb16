package posts

import (
	"context"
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

// DefaultExcerpt returns the excerpt that the post has unless one is written for it.
func (p Post) DefaultExcerpt() string {
	if p.IsSong() {
		return prose.Excerpt(lyrics(p.Content))
	}
	_, body := p.Headers()
	return prose.Excerpt(body)
}

// lyrics returns the words of a chart, on one line.
func lyrics(chart string) string {
	var text strings.Builder
	for _, section := range chordpro.Parse(chart).Sections {
		for _, line := range section.Lines {
			for _, segment := range slices.Concat(line.Words...) {
				text.WriteString(segment.Lyric)
			}
			text.WriteByte(' ')
		}
	}
	return oneLine(text.String())
}

// OwnExcerpt reports whether the post's excerpt was written for it.
func (p Post) OwnExcerpt() bool { return p.Excerpt != p.DefaultExcerpt() }

// MayShowFiles returns a [crow.Denied] error if there are keys and the caller
// may not download stored files. The site would hand them to that caller.
func MayShowFiles(ctx context.Context, keys ...string) error {
	const download = "storage/get_file_url"
	if len(keys) > 0 && !crow.CallerOf(ctx).Granted(download) {
		return crow.Errorf(crow.Denied, "to show the stored file %.60q takes %s, which this caller may not use", keys[0], download)
	}
	return nil
}

// FilesBeyond returns the post's [Post.FileKeys] that an earlier version lacks.
func (p Post) FilesBeyond(was Post) []string {
	known := was.FileKeys()
	return slices.DeleteFunc(p.FileKeys(), func(key string) bool {
		_, found := slices.BinarySearch(known, key)
		return found
	})
}
