package songbook

import (
	"context"
	"database/sql"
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
	query := posts.Query{Tag: posts.SongTag, WithContent: true, Limit: in.Limit, Offset: in.Offset}
	if query.IDs, err = b.matching(ctx, strings.TrimSpace(in.Search), strings.TrimSpace(in.Key)); err != nil {
		return result, err
	}
	found, err := b.posts.List(ctx, query)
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

// matching returns the songs that fit a search and a key, or nil if neither is
// given. For a key it reads the charts, since one can be written in many ways.
func (b book) matching(ctx context.Context, search, key string) (ids []crow.ID, err error) {
	if _, err := parseKey("key", key); err != nil {
		return nil, err
	}
	songs := posts.Query{Tag: posts.SongTag}
	if search != "" {
		if err := posts.CheckSearch(search); err != nil {
			return nil, err
		}
		hits, err := b.Search.Find(ctx, crow.Query{Table: posts.Table, Text: search, Filter: songs.Filter(), KeywordsOnly: true, Limit: mostHits})
		if err != nil {
			return nil, err
		}
		songs.IDs = append([]crow.ID{}, hits.IDs...)
	}
	if key == "" {
		return songs.IDs, nil
	}
	ids, filter := []crow.ID{}, songs.Filter()
	err = b.DB.Query(ctx, "SELECT id, content FROM blog_posts WHERE "+filter.SQL(), filter.Args(), func(row *sql.Rows) error {
		var id crow.ID
		var chart string
		err := row.Scan(&id, &chart)
		if err == nil && inKey(chart, key) {
			ids = append(ids, id)
		}
		return err
	})
	return ids, err
}

// mostHits is how many songs a search takes from the index.
const mostHits = 10_000

// inKey ignores case, so "AM" finds the songs in A minor.
func inKey(chart, key string) bool {
	own := chordpro.ReadMeta(chart).Key
	return strings.EqualFold(own, key) || chordpro.SameKey(own, strings.ToLower(key))
}
