package songbook

import (
	"context"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

type listSongsInput struct {
	Search string `json:"search,omitempty" max:"500"`
	Key    string `json:"key,omitempty" max:"10"`
	Limit  int    `json:"limit" min:"1" max:"100" default:"20"`
	crow.Paging
}

// A song is a post without its text, and the key that it is written in.
type song struct {
	posts.Post
	Key string `json:"key"`
}

func (b book) listSongs(ctx context.Context, in listSongsInput) (result crow.Result, err error) {
	key, err := parseKey("key", strings.ToLower(in.Key)) // so that "AM" finds the songs in A minor
	if err != nil {
		return result, err
	}
	found, err := b.posts.Search(ctx, in.Search, posts.Query{Tag: posts.SongTag, SongKey: key, WithContent: true, Limit: in.Limit, Offset: in.Offset})
	page := crow.Page[song]{Total: found.Total, Offset: found.Offset, Items: crow.Map(found.Items, func(p posts.Post) song {
		s := song{p, chordpro.ReadMeta(p.Content).Key}
		s.Content = ""
		return s
	})}
	return page.Result(crow.Count(page.Total, "song", "songs"), func(s song) crow.Item {
		return crow.Item{ID: s.ID, Time: s.CreatedAt, Body: s.Title, Facts: []string{
			s.Status, s.Visibility, crow.Fact("key", s.Key), crow.Fact("artist", s.Author), crow.Fact("slug", s.Slug),
		}}
	}), err
}
