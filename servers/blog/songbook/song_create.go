package songbook

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

type createSongInput struct {
	Title      string    `json:"title" max:"500"`
	Content    string    `json:"content" max:"50000"`
	Key        string    `json:"key,omitempty" max:"10"`
	Artist     string    `json:"artist,omitempty" max:"200"`
	Tags       crow.Tags `json:"tags,omitempty" max:"500"`
	AudioKey   string    `json:"audio_key,omitempty" max:"500"`
	Visibility string    `json:"visibility,omitempty" enum:"private,public,peers"`
}

func (b book) createSong(ctx context.Context, in createSongInput) (crow.Result, error) {
	if !chordpro.Is(in.Content) {
		return crow.Result{}, crow.Errorf(crow.Invalid, "content is not ChordPro: %s", chordProHint)
	}
	key, err := parseKey("key", in.Key)
	if err != nil {
		return crow.Result{}, err
	}
	own := chordpro.ReadMeta(in.Content)
	if chordpro.SameKey(key, own.Key) {
		key = ""
	}
	var headers, remarks string
	for _, h := range []struct{ name, given, own string }{
		{"Key", key, own.Key}, {"Artist", crow.OneLine(in.Artist), own.Artist}, {"Audio", audioAddress(in.AudioKey), own.Audio},
	} {
		switch {
		case h.given == "" || h.given == h.own:
		case h.own == "":
			headers += fmt.Sprintf("**%s:** %s\n", h.name, h.given)
		default:
			remarks += fmt.Sprintf("\nThe chart keeps its own %s, %.60q.", strings.ToLower(h.name), h.own)
		}
	}
	if headers != "" {
		headers += "\n"
	}
	p, err := b.posts.Create(ctx, posts.Post{
		Title: in.Title, Content: headers + strings.TrimPrefix(in.Content, "\ufeff"), Author: cmp.Or(in.Artist, own.Artist),
		Tags: crow.JoinTags(append([]string{posts.SongTag}, in.Tags.List()...)...), Visibility: in.Visibility,
	})
	result := crow.Textf("Song saved as a %s draft (id: %d).\nID: %[2]d\nSlug: %[3]s%[4]s", p.Visibility, p.ID, p.Slug, remarks)
	result.Act.Added = crow.Ref{Kind: posts.Kind, ID: p.ID}
	return result.WithData(map[string]any{"id": p.ID, "slug": p.Slug}), err
}

const chordProHint = "put each chord in brackets before its syllable, as in [G]Row the [D7]boat"

// audioAddress returns the header line's value for a stored file's key. What is
// an address already stays one.
func audioAddress(key string) string {
	key = crow.OneLine(key)
	if _, stored := posts.StorageKey(key); stored || key == "" || strings.Contains(key, "://") {
		return key
	}
	return "storage:" + key
}
