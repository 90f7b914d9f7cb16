package posts

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

// A Store reads and writes every post. Its lists run newest created first.
type Store struct {
	reader
	env *crow.Env
}

// StoreOf returns the owner's side of the blog. It does no I/O.
func StoreOf(env *crow.Env) Store {
	return Store{reader{env.DB, Table, "blog_counts", "created_at DESC, id DESC"}, env}
}

// Create stores p as a draft, and returns it as stored. Left empty, the slug
// comes from the title, the excerpt from the text and the author from the
// settings, and the post is private. A slug that is taken gets a number.
//
// If p has an Origin that a post has already, the error is [crow.Conflict].
// Its files must pass [MayShowFiles].
func (s Store) Create(ctx context.Context, p Post) (Post, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return Post{}, err
	}
	p.ID, p.UUID, p.Status, p.PublishedAt, p.CreatedAt = 0, crow.NewUUID(), Draft, 0, s.env.Stamp()
	p.UpdatedAt, p.Visibility, p.Author = p.CreatedAt, cmp.Or(p.Visibility, Private), cmp.Or(p.Author, settings.Author)
	p = p.tidied()
	fileKeys := p.FileKeys()
	if err := MayShowFiles(ctx, fileKeys...); err != nil {
		return Post{}, err
	}
	err = s.db.Write(ctx, func(tx crow.Tx) (err error) {
		if p.Slug, err = freeSlug(ctx, tx, p); err != nil {
			return err
		}
		if twin, err := byOrigin(ctx, tx, p.Origin); err != nil {
			return err
		} else if twin.ID != 0 {
			return crow.Errorf(crow.Conflict, "post #%d was made from this already", twin.ID)
		}
		p.ID, err = tx.Insert(ctx, "INSERT INTO blog_posts ("+written+", uuid, created_at, slugs) VALUES ("+placeholders+", ?, ?, json_array(?1))",
			append(p.values(fileKeys), p.UUID, p.CreatedAt)...)
		return err
	})
	return p, err
}

// Edit has change alter a post, as one change that can be undone, and returns
// the post as stored. An emptied slug or excerpt is made anew, and the earlier
// slug still leads to the post. The verb, such as "Published", is for the
// journal. If nothing differs, nothing is written and the change is zero.
//
// A post that others can then read must pass [MayPublish], and the files that
// are new to it or to some of its readers [MayShowFiles].
func (s Store) Edit(ctx context.Context, id crow.ID, verb string, change func(p *Post) error) (p Post, changeID crow.ID, err error) {
	changeID, err = s.env.Journal.Change(ctx, fmt.Sprintf("%s post #%d", verb, id), func(tx crow.Edit) error {
		was, err := s.get(ctx, tx, id)
		if err != nil {
			return err
		}
		p = was
		if err := change(&p); err != nil {
			return err
		}
		if p = p.tidied(); p.Slug != was.Slug {
			if p.Slug, err = freeSlug(ctx, tx, p); err != nil {
				return err
			}
		}
		if p == was {
			return nil
		}
		if err := was.MayBecome(ctx, p); err != nil {
			return err
		}
		p.UpdatedAt = max(s.env.Stamp(), was.UpdatedAt+1)
		_, err = tx.Exec(ctx, "UPDATE blog_posts SET ("+written+") = ("+placeholders+"), slugs = "+
			"(SELECT json_group_array(value) FROM (SELECT value FROM json_each(slugs) UNION SELECT ?1)) WHERE id = ?",
			append(p.values(p.FileKeys()), id)...)
		return err
	})
	return p, changeID, err
}

// Delete moves a post to the trash, and returns the change.
func (s Store) Delete(ctx context.Context, id crow.ID) (crow.ID, error) {
	return s.env.Journal.Change(ctx, fmt.Sprintf("Deleted post #%d", id), func(tx crow.Edit) error {
		if _, err := s.get(ctx, tx, id); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "DELETE FROM blog_posts WHERE id = ?", id)
		return err
	})
}

// ByOrigin returns the post that was made from origin, or else the zero Post.
func (s Store) ByOrigin(ctx context.Context, origin string) (Post, error) {
	return byOrigin(ctx, s.db, origin)
}

func byOrigin(ctx context.Context, q crow.Querier, origin string) (Post, error) {
	if origin == "" {
		return Post{}, nil
	}
	return crow.OneOr[Post](ctx, q, nil, "SELECT "+allColumns+" FROM blog_posts WHERE origin = ? ORDER BY id DESC LIMIT 1", origin)
}

// written names the columns of [Post.values].
const (
	written = "slug, title, content, excerpt, author, tags, cover_image_key, status, visibility, " +
		"published_at, updated_at, origin, origin_digest, tag_keys, file_keys, song_key, song_words"
	placeholders = "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
)

func (p Post) values(fileKeys []string) []any {
	return []any{
		p.Slug, p.Title, p.Content, p.Excerpt, p.Author, string(p.Tags), p.CoverKey, p.Status, p.Visibility,
		p.PublishedAt, p.UpdatedAt, p.Origin, p.OriginDigest, crow.JSONList(p.Tags.Keys()), crow.JSONList(fileKeys), p.songKey(), p.songWords(),
	}
}

// tidied returns the post in the form in which it is stored.
func (p Post) tidied() Post {
	p.Title, p.Author = crow.OneLine(p.Title), crow.OneLine(p.Author)
	p.Content = strings.ReplaceAll(strings.TrimPrefix(p.Content, "\ufeff"), "\r\n", "\n")
	p.Slug, p.Tags = strings.TrimSpace(p.Slug), crow.JoinTags(p.Tags.List()...)
	p.CoverKey = p.cover()
	if p.Excerpt = strings.TrimSpace(p.Excerpt); p.Excerpt == "" {
		p.Excerpt = p.defaultExcerpt()
	}
	return p
}
