package songbook

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"unicode"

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
	if query.IDs, err = b.matching(ctx, in.Search, strings.TrimSpace(in.Key)); err != nil {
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
// given. It reads the charts: a key can be written in many ways, and the index
// does not know a word that has a chord in its middle.
func (b book) matching(ctx context.Context, search, key string) ([]crow.ID, error) {
	if search == "" && key == "" {
		return nil, nil
	}
	if _, err := parseKey("key", key); err != nil {
		return nil, err
	}
	songs := posts.Query{Tag: posts.SongTag}.Filter()
	wanted := words(search)
	var indexed []crow.ID
	if search != "" {
		if len(wanted) == 0 {
			return nil, crow.Errorf(crow.Invalid, "search: %.60q has no word to search for", search)
		}
		hits, err := b.Search.Find(ctx, crow.Query{Table: posts.Table, Text: search, Filter: songs, KeywordsOnly: true, Limit: mostHits})
		if err != nil {
			return nil, err
		}
		indexed = slices.Sorted(slices.Values(hits.IDs))
	}
	ids := []crow.ID{}
	err := b.DB.Query(ctx, "SELECT id, author, content FROM blog_posts WHERE "+songs.SQL(), songs.Args(), func(row *sql.Rows) error {
		var id crow.ID
		var author, chart string
		if err := row.Scan(&id, &author, &chart); err != nil {
			return err
		}
		_, hit := slices.BinarySearch(indexed, id)
		if (key == "" || inKey(chart, key)) && (search == "" || hit || hasWords(author+"\n"+chordpro.Lyrics(chart), wanted)) {
			ids = append(ids, id)
		}
		return nil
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

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

func hasWords(text string, wanted []string) bool {
	if !strings.Contains(strings.ToLower(text), wanted[0]) {
		return false
	}
	have := words(text)
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(have, word) })
}
