package posts

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// Portable lets posts travel. A record needs only its title and content, and
// is then a private draft. Its slug must be free: see [Store.Adopt].
func Portable(env *crow.Env) crow.Portable {
	return crow.Portable{
		Table: Table, Omit: []string{"tag_keys", "file_keys", "song_key", "song_words"}, Arrive: StoreOf(env).arrives, Fit: fit,
		Relink: func(r crow.Record, to crow.Moves) { r["content"] = arrival.MovedCitations(r.Text("content"), to) },
	}
}

// fit numbers a slug that a post here has.
func fit(ctx context.Context, tx crow.Tx, r crow.Record) error {
	taken, err := crow.One[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM blog_posts WHERE slug = ?)", r["slug"])
	if err != nil || !taken {
		return err
	}
	var slugs []string
	if json.Unmarshal([]byte(r.Text("slugs")), &slugs) == nil { // else it is refused
		r["slugs"] = crow.JSONList(slices.DeleteFunc(slugs, func(slug string) bool { return slug == r["slug"] }))
	}
	r["slug"], err = freeSlug(ctx, tx, Post{Title: r.Text("slug")})
	return err
}

func (s Store) arrives(r crow.Record) error {
	if err := cmp.Or(
		arrival.Stamp(r, "created_at", s.env.Stamp()),
		arrival.Texts(r, map[string]int{
			"title": 500, "content": 50_000, "slug": givenSlugLength, "excerpt": 1000, "author": 200, "tags": arrival.MaxTags,
			"cover_image_key": 500, "origin": 200, "origin_digest": 200, "slugs": 50_000,
		}),
		arrival.Required(r, "title", "content"),
		arrival.OneOf(r, "status", "draft,published,archived"), arrival.OneOf(r, "visibility", "private,public,peers"),
	); err != nil {
		return err
	}
	var slugs []string
	if json.Unmarshal([]byte(cmp.Or(r.Text("slugs"), "[]")), &slugs) != nil {
		return crow.Errorf(crow.Invalid, "slugs must be a JSON list of texts")
	}
	p := Post{
		Title: r.Text("title"), Content: r.Text("content"), Excerpt: r.Text("excerpt"), Author: r.Text("author"),
		Tags: crow.Tags(r.Text("tags")), CoverKey: r.Text("cover_image_key"),
	}.tidied()
	p.Slug = cmp.Or(cut(Slugify(r.Text("slug")), givenSlugLength), cut(Slugify(p.Title), derivedSlugLength), Kind)
	if slices.Contains(reservedSlugs, p.Slug) {
		p.Slug += "-post"
	}
	if r["status"] == Published {
		r.Default(crow.Record{"published_at": r["created_at"]})
	}
	slugs = slices.Compact(slices.Sorted(slices.Values(append(slugs, p.Slug))))
	r["title"], r["content"], r["excerpt"], r["author"], r["cover_image_key"] = p.Title, p.Content, p.Excerpt, p.Author, p.CoverKey
	r["slug"], r["slugs"], r["tags"], r["tag_keys"] = p.Slug, crow.JSONList(slugs), string(p.Tags), crow.JSONList(p.Tags.Keys())
	r["file_keys"], r["song_key"], r["song_words"] = crow.JSONList(p.FileKeys()), p.songKey(), p.songWords()
	return nil
}

// A Copy is a post as another person is given it. Its fields are all that leaves.
type Copy struct {
	Title   string    `json:"title"`
	Content string    `json:"content"`
	Excerpt string    `json:"excerpt,omitempty"`
	Author  string    `json:"author,omitempty"`
	Tags    crow.Tags `json:"tags,omitempty"`
}

var (
	citationMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[@\d[^\]\n]*`) })
	fileAddresses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:\bstorage:|/blog/media/)([^\s*])`) })
)

// Detached returns the copy with nothing in its text that names a source or a
// stored file: [@12] becomes [12], and storage:KEY becomes unsent:KEY. If a
// file is named in a way that cannot be rewritten, the error is [crow.Invalid].
func (c Copy) Detached() (Copy, error) {
	c.Content = citationMarks().ReplaceAllStringFunc(c.Content, func(marks string) string { return strings.ReplaceAll(marks, "@", "") })
	if c.showsFiles() {
		if c.Content = fileAddresses().ReplaceAllString(c.Content, "unsent:$1"); c.showsFiles() {
			return c, crow.Errorf(crow.Invalid, "the post names a stored file in a roundabout way; write it as storage:KEY")
		}
	}
	return c, nil
}

// showsFiles reports whether the text would show a file under any tags that it may be given later.
func (c Copy) showsFiles() bool {
	return slices.ContainsFunc([]crow.Tags{"", SongTag, PodcastTag}, func(tags crow.Tags) bool {
		return len(Post{Content: c.Content, Tags: tags, Excerpt: "-"}.tidied().FileKeys()) > 0
	})
}

// record returns the private draft that a sender's copy becomes.
func (c Copy) record(sender string) (crow.Record, error) {
	r := crow.Record{"title": c.Title, "content": c.Content, "excerpt": c.Excerpt, "author": cmp.Or(crow.OneLine(c.Author), sender)}
	if err := r.Within(map[string]int{"content": 50_000}); err != nil { // before it is parsed
		return nil, err
	}
	c, err := c.Detached()
	r["content"], r["tags"] = c.Content, string(arrival.Marked(sender, c.Tags))
	return r, err
}

// CheckCopy returns a [crow.Invalid] error for a copy that is past a limit, or
// too tangled to tell which files it shows.
func (s Store) CheckCopy(ctx context.Context, c Copy) error {
	r, err := c.record("")
	if err != nil {
		return err
	}
	return cmp.Or(s.arrives(r), prose.MayCite(ctx, s.env, r.Text("content")))
}

// Adopt adds a copy that passed [Store.CheckCopy] as a private draft: detached,
// marked as the sender's and under a free slug.
func (s Store) Adopt(ctx context.Context, tx crow.Tx, c Copy, sender string) (crow.ID, error) {
	r, err := c.record(sender)
	if err != nil {
		return 0, err
	}
	if r["slug"], err = freeSlug(ctx, tx, Post{Title: c.Title}); err != nil {
		return 0, err
	}
	return Portable(s.env).Insert(ctx, tx, r)
}
