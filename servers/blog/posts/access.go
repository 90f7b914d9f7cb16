package posts

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
)

const (
	publishAction  = "blog/publish_post"
	downloadAction = "storage/get_file_url"
)

// Reach orders posts by how many people may read them. Zero is the owner alone.
func (p Post) Reach() int {
	if p.Status != Published {
		return 0
	}
	return slices.Index([]string{Peers, Everyone}, p.Visibility) + 1
}

// MayPublish returns a [crow.Denied] error unless the caller may write what
// others read. what names it, such as "a public setlist".
func MayPublish(ctx context.Context, what string) error {
	if !crow.CallerOf(ctx).Granted(publishAction) {
		return crow.Errorf(crow.Denied, "to write %s takes %s, which this caller may not use", what, publishAction)
	}
	return nil
}

// MayShowFiles returns a [crow.Denied] error if there are keys and the caller
// may not download stored files. The site would hand them to that caller.
func MayShowFiles(ctx context.Context, keys ...string) error {
	if len(keys) > 0 && !crow.CallerOf(ctx).Granted(downloadAction) {
		return crow.Errorf(crow.Denied, "to show the stored file %.60q takes %s, which this caller may not use", keys[0], downloadAction)
	}
	return nil
}

// MayBecome returns a [crow.Denied] error unless the caller may turn the post into next.
func (p Post) MayBecome(ctx context.Context, next Post) error {
	if next.Reach() > 0 {
		if err := MayPublish(ctx, "a published post"); err != nil {
			return err
		}
	}
	if next.Reach() > p.Reach() { // to its new readers, every file is new
		return MayShowFiles(ctx, next.FileKeys()...)
	}
	return MayShowFiles(ctx, next.FilesBeyond(p)...)
}

// allowPast keeps undo from a caller who may not download stored files. The
// journal itself keeps it from one who lacks any of the blog's actions.
func allowPast(ctx context.Context, _ crow.ID, write bool) error {
	if write && !crow.CallerOf(ctx).Granted(downloadAction) {
		return crow.Errorf(crow.Denied, "an undo in the blog can put a stored file back on the site, so it takes %s, which this caller may not use", downloadAction)
	}
	return nil
}

// allowPastPosts also keeps undo from a caller who may not read every source,
// since an earlier version of a post may cite any.
func (s Store) allowPastPosts(ctx context.Context, project crow.ID, write bool) error {
	if err := allowPast(ctx, project, write); err != nil || !write || !crow.CallerOf(ctx).Limited() {
		return err
	}
	const anySource = 0 // no source has this id
	err := projects.CitingOf(s.env).Allow(ctx, []crow.ID{anySource})
	if crow.KindOf(err) == crow.Denied {
		return crow.Errorf(crow.Denied, "an undo in the blog can put a reference list back on the site, so it takes projects/get_source, which this caller may not use")
	}
	return err
}
