package songbook

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

type listSetlistsInput struct {
	Limit int `json:"limit" min:"1" max:"50" default:"20"`
	crow.Paging
}

const countSongs = "SELECT count(*) FROM blog_setlist_songs JOIN blog_posts ON blog_posts.id = post_id"

// A Summary is a setlist as it is listed, with the number of its songs instead of them.
type Summary struct {
	Setlist
	SongCount int `json:"song_count"`
}

func (b book) listSetlists(ctx context.Context, in listSetlistsInput) (crow.Result, error) {
	page, err := crow.ReadPage[Summary](ctx, b.DB, crow.Listing{
		Table:   "blog_setlists",
		Columns: setlistColumns + ", (" + countSongs + " WHERE setlist_id = blog_setlists.id) AS song_count",
		Order:   "updated_at DESC, id DESC", Limit: in.Limit, Offset: in.Offset,
	})
	return page.Result(crow.Count(page.Total, "setlist", "setlists"), func(s Summary) crow.Item { return s.item(s.SongCount) }), err
}

func (s Setlist) item(songs int) crow.Item {
	return crow.Item{
		ID: s.ID, Time: s.UpdatedAt, Facts: []string{s.Visibility, crow.Count(songs, "song", "songs")},
		Body: s.Name, Notes: []string{s.Description},
	}
}

func (b book) getSetlist(ctx context.Context, in crow.ByID) (crow.Result, error) {
	s, err := setlistByID(ctx, b.DB, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	if s.Songs, err = entries(ctx, b.DB, s.ID, b.posts.List, ""); err != nil {
		return crow.Result{}, err
	}
	head := s.item(len(s.Songs))
	head.Kind, head.Body, head.Notes = SetlistKind, withLine(s.Name, s.Description), nil
	items := []crow.Item{head}
	for i, e := range s.Songs {
		s.Songs[i].Post.Content = ""
		items = append(items, crow.Item{
			Kind: "song", ID: e.PostID, Body: withLine(fmt.Sprintf("%d. %s", i+1, e.Post.Title), crow.Fact("notes", e.Notes)),
			Facts: []string{
				fmt.Sprint("position: ", e.Position), crow.Fact("key", e.Key()),
				crow.FactIf(e.Key() != e.OriginalKey, crow.Fact("original", e.OriginalKey)), crow.Fact("artist", e.Post.Author),
			},
		})
	}
	audience, err := audienceOf(ctx, b.DB, s)
	return crow.Result{Text: fmt.Sprintf("Setlist #%d. %s", s.ID, audience), Items: items, Whole: true, Data: s}, err
}

func withLine(text, line string) string {
	if line == "" {
		return text
	}
	return text + "\n" + line
}

// audienceOf says who can read a setlist.
func audienceOf(ctx context.Context, q crow.Querier, s Setlist) (string, error) {
	if s.Visibility != posts.Everyone {
		return "It is not on the public site.", nil
	}
	songs := posts.Query{Tag: posts.SongTag}.Filter()
	hidden, err := crow.One[int](ctx, q, countSongs+` WHERE NOT EXISTS
		(SELECT 1 FROM blog_public_posts WHERE id = blog_setlist_songs.post_id AND `+songs.SQL()+`) AND setlist_id = ?`, songs.Args(s.ID)...)
	text := "Anyone can read it, notes included, at " + s.Path()
	if hidden > 0 {
		text += ", without " + crow.Count(hidden, "song that is", "songs that are") + " not published and public"
	}
	return text + ".", err
}
