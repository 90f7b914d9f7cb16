package songbook

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// A Setlist is songs in the order in which they are played.
type Setlist struct {
	ID          crow.ID   `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Visibility  string    `json:"visibility"`
	UpdatedAt   crow.Time `json:"updated_at"`
	Songs       []Entry   `json:"songs,omitzero"`
}

// Path returns the setlist's address on the site.
func (s Setlist) Path() string { return fmt.Sprintf("/blog/songbook/setlist/%d", s.ID) }

// An Entry is one song of a setlist.
type Entry struct {
	PostID crow.ID `json:"post_id"`
	// Position orders the entries. It may have gaps and repeats.
	Position int `json:"position"`
	// KeyOverride is the key to play the song in, if one was chosen, and
	// OriginalKey the one that it is written in, if it says.
	KeyOverride string `json:"key_override"`
	OriginalKey string `json:"original_key"`
	Notes       string `json:"notes"`
	// Post is the song, with its text as it is stored.
	Post posts.Post `json:"post"`
}

// Key returns the key in which the song is played, or "".
func (e Entry) Key() string { return cmp.Or(e.KeyOverride, e.OriginalKey) }

// PublicSetlist returns a public setlist, with those of its songs that are
// published and public. For any other id the error is [crow.NotFound].
func PublicSetlist(ctx context.Context, env *crow.Env, id crow.ID) (Setlist, error) {
	s, err := setlistByID(ctx, env.DB, id)
	if err != nil {
		return Setlist{}, err
	}
	if s.Visibility != posts.Everyone {
		return Setlist{}, noSetlist(id)
	}
	s.Songs, err = entries(ctx, env.DB, id, posts.PublicOf(env).List, posts.SongTag)
	return s, err
}

const setlistColumns = "id, name, description, visibility, updated_at"

func noSetlist(id crow.ID) error { return crow.Errorf(crow.NotFound, "there is no setlist #%d", id) }

// setlistByID returns a setlist without its songs.
func setlistByID(ctx context.Context, q crow.Querier, id crow.ID) (Setlist, error) {
	return crow.OneOr[Setlist](ctx, q, noSetlist(id), "SELECT "+setlistColumns+" FROM blog_setlists WHERE id = ?", id)
}

// entries returns, in order, a setlist's entries for the posts that list gives
// and that have tag, unless it is "".
func entries(ctx context.Context, q crow.Querier, id crow.ID,
	list func(context.Context, posts.Query) (crow.Page[posts.Post], error), tag string,
) ([]Entry, error) {
	all, err := crow.All[Entry](ctx, q, `SELECT post_id, position, key_override, notes FROM blog_setlist_songs
		WHERE setlist_id = ? ORDER BY position, precedence DESC`, id)
	if err != nil {
		return nil, err
	}
	songs, err := list(ctx, posts.Query{IDs: crow.Map(all, func(e Entry) crow.ID { return e.PostID }), Tag: tag, WithContent: true})
	byID := map[crow.ID]posts.Post{}
	for _, p := range songs.Items {
		byID[p.ID] = p
	}
	shown := all[:0]
	for _, e := range all {
		if p, ok := byID[e.PostID]; ok {
			e.Post, e.OriginalKey = p, chordpro.ReadMeta(p.Content).Key
			shown = append(shown, e)
		}
	}
	return shown, err
}
