// Package posts keeps the blog's posts and settings.
//
// A [Store] is the owner's side, and reaches every post. Whatever answers the
// public is given a [Public] instead, which cannot return a draft, a private
// post or one for peers.
package posts

import (
	"net/url"
	"slices"

	"github.com/crow-mcp/crow"
)

// The tables, and the journal's word for a row of each.
const (
	Table         = "blog_posts"
	Kind          = "post"
	SettingsTable = "blog_settings"
	SettingKind   = "blog_setting"
)

// The values of [Post.Status].
const (
	Draft     = "draft"
	Published = "published"
	Archived  = "archived"
)

// The values of [Post.Visibility].
const (
	Private  = "private"
	Everyone = "public"
	Peers    = "peers"
)

// The tags that make a post a song or a podcast episode.
const (
	SongTag    = "songbook"
	PodcastTag = "podcast"
)

// A Post is an article, a song or an episode.
type Post struct {
	ID    crow.ID `json:"id"`
	UUID  string  `json:"uuid"`
	Slug  string  `json:"slug"`
	Title string  `json:"title"`
	// Content is Markdown or, in a song, ChordPro.
	Content string `json:"content,omitempty"`
	// Excerpt is plain text.
	Excerpt string `json:"excerpt"`
	// Author may be empty, and the blog's author then stands in.
	Author string    `json:"author"`
	Tags   crow.Tags `json:"tags"`
	// CoverKey is the key of a stored file, or empty.
	CoverKey    string    `json:"cover_image_key"`
	Status      string    `json:"status"`
	Visibility  string    `json:"visibility"`
	PublishedAt crow.Time `json:"published_at,omitzero"`
	CreatedAt   crow.Time `json:"created_at"`
	UpdatedAt   crow.Time `json:"updated_at"`
	// Origin names what another server made the post from, and OriginDigest
	// tells whether the post was edited since.
	Origin       string `json:"origin,omitempty"`
	OriginDigest string `json:"origin_digest,omitempty"`
}

const (
	listColumns = "id, uuid, slug, title, excerpt, author, tags, cover_image_key, status, visibility, " +
		"published_at, created_at, updated_at, origin, origin_digest"
	allColumns = listColumns + ", content"
)

// Live reports whether anyone may read the post: it is published and public.
func (p Post) Live() bool { return p.Status == Published && p.Visibility == Everyone }

// HasTag reports whether one of the post's tags is tag, in any case.
func (p Post) HasTag(tag string) bool { return slices.Contains(p.Tags.Keys(), tagKey(tag)) }

// IsSong reports whether the post is in the songbook.
func (p Post) IsSong() bool { return p.HasTag(SongTag) }

// Path returns the post's address on the site, escaped for a URL.
func (p Post) Path() string {
	return "/blog/" + crow.FactIf(p.IsSong(), "songbook/") + url.PathEscape(p.Slug)
}

// Undoable declares the package's tables to the journal.
func Undoable(env *crow.Env) []crow.Undoable {
	return []crow.Undoable{
		{
			Table: Table, Kind: Kind, Text: "title", Stamp: "updated_at", Allow: StoreOf(env).allowPastPosts,
			Quiet: []string{"slugs"}, Derived: []string{"tag_keys", "file_keys", "song_key", "song_words", "origin_digest"},
		},
		{Table: SettingsTable, Kind: SettingKind, Text: "name", Stamp: "updated_at", Allow: allowPast},
	}
}
