package songbook

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

// Job returns the job that erases the setlist entries, notes included, of songs
// that can no longer come back. While a song is in the trash, they wait for it.
func Job(env *crow.Env) crow.Job {
	return crow.Job{Name: "sweep-setlists", Every: time.Hour, Run: book{env, posts.StoreOf(env)}.sweep}
}

func (b book) sweep(ctx context.Context) error {
	type orphan struct {
		ID   crow.ID `json:"id"`
		Song crow.ID `json:"post_id"`
	}
	const songless = "SELECT id, post_id FROM blog_setlist_songs WHERE post_id NOT IN (SELECT id FROM blog_posts)"
	orphans, err := crow.All[orphan](ctx, b.DB, songless)
	if err != nil {
		return err
	}
	var entries []crow.Ref
	for _, o := range orphans {
		_, err := b.Journal.Removed(ctx, crow.Ref{Kind: posts.Kind, ID: o.Song})
		if crow.KindOf(err) == crow.NotFound { // it is gone for good, unless it was restored just now
			if _, err = b.posts.Get(ctx, o.Song); crow.KindOf(err) == crow.NotFound {
				entries, err = append(entries, crow.Ref{Kind: entryKind, ID: o.ID}), nil
			}
		}
		if err != nil {
			return err
		}
	}
	return b.Journal.Erase(ctx, entries...)
}
