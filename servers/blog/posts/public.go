package posts

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

// Public reads the posts that anyone may read: those that are published and
// public. For it, no other post exists. Its lists run newest published first.
type Public struct{ reader }

// PublicOf returns the public's view of the blog. It does no I/O.
func PublicOf(env *crow.Env) Public {
	return Public{reader{env.DB, "blog_public_posts", "blog_public_counts", "published_at DESC, id DESC"}}
}

// ShowsFile reports whether a public post has the stored file among its
// [Post.FileKeys], or it is the podcast's cover.
func (p Public) ShowsFile(ctx context.Context, key string) (bool, error) {
	return crow.One[bool](ctx, p.db, `SELECT EXISTS (SELECT 1 FROM blog_files CROSS JOIN blog_public_posts ON id = post_id WHERE key = ?1)
		OR EXISTS (SELECT 1 FROM blog_settings WHERE name = 'podcast_cover_url' AND value ->> '$' = 'storage:' || ?1)`, key)
}

// ShownFile returns a stored file that the blog shows, whoever asks. The error
// is [crow.NotFound] also if its project is deleted or keeps it from the owner.
func ShownFile(ctx context.Context, env *crow.Env, key string) (storage.File, error) {
	ctx = crow.AsOwner(ctx)
	file, err := storage.FilesOf(env).Stat(ctx, key)
	if err == nil && file.ProjectID != 0 {
		err = projects.FilesOf(env).MayList(ctx, file.ProjectID)
	}
	if crow.KindOf(err) == crow.Denied {
		err = crow.Errorf(crow.NotFound, "there is no file %.60q", key)
	}
	return file, err
}

// Version returns a number that changes whenever a post, setlist or setting
// does, in any process. Read it before what you cache under it.
func (p Public) Version(ctx context.Context) (int64, error) {
	return crow.One[int64](ctx, p.db, "SELECT version FROM blog_version")
}
