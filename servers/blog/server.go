// Package blog is Crow's blog server: posts, the songbook, the public site
// with its feeds, and the owner's editor.
//
// It needs the memory server for notifications, the projects server for
// citations, the storage server for files and the sharing server for share_post.
package blog

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/export"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/site"
	"github.com/crow-mcp/crow/servers/blog/songbook"
	"github.com/crow-mcp/crow/servers/sharing/shares"
)

//go:embed migrations pages skill.md
var files embed.FS

//go:embed skill.md
var skill string

// A server gives the tools their services.
type server struct {
	*crow.Env
	store posts.Store
}

// New declares the blog server.
func New(env *crow.Env) crow.Server {
	s := server{env, posts.StoreOf(env)}
	return crow.Server{
		Name:     "blog",
		Summary:  "Blog posts, podcast and songbook.",
		Category: true,
		Files:    files,
		Tools:    slices.Concat(s.postTools(), s.siteTools(), songbook.Tools(env)),
		Routes:   site.Routes(env),
		Panels:   []crow.Panel{s.panel()},
		Jobs:     []crow.Job{songbook.Job(env)},
		Undoable: slices.Concat(posts.Undoable(env), songbook.Undoable()),
		Portable: append([]crow.Portable{posts.Portable(env), posts.PortableSettings(env)}, songbook.Portables(env)...),
		Collections: []crow.Collection{{
			Table: posts.Table, Kind: posts.Kind, Text: []string{"title", "song_words", "content"}, Labels: []string{"excerpt", "tags"},
			Time: "created_at", Visible: visible, Show: s.show,
		}},
		Prompts: []crow.Prompt{{Name: "blog-guide", Summary: "How to write and publish with Crow.", Get: guide}},
	}
}

func (s server) postTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_create_post", "Draft a blog post.", crow.Adds, s.create).AsCommon().
			WithHelp("Start or write up a new article, essay, story, entry, piece or podcast episode for my blog or website, in Markdown.\n" +
				"It stays a draft until publish_post, and is private unless visibility says otherwise. ![alt](storage:KEY) shows a stored " +
				"file, and [@12] cites project source 12."),
		crow.NewGatedTool("crow_edit_post", "Change a post.", crow.Changes, s.previewEdit, s.edit).
			WithHelp("Revise, update, rename or retag a blog article, entry or song, fix a typo or mistake in it, or make it public or private.\n" +
				"Only the given fields change; content replaces the whole text. An old slug redirects. It asks first if more people could " +
				"then read a published post, or would see new files or sources."),
		crow.NewGatedTool("crow_publish_post", "Publish a post.", crow.Changes, s.previewPublish, s.publish).
			WithHelp("Put a finished draft, article or song online, so that it goes live on my blog or website for everyone to read.\n" +
				"The preview says who will be able to read it: show that to the user. Only a public post is on the site."),
		crow.NewTool("crow_unpublish_post", "Make a post a draft again.", crow.Changes, s.unpublish).
			WithHelp("Take an article or piece down, offline or off my blog or website; hide it from readers, pull or retract it without deleting " +
				"it."),
		crow.NewTool("crow_list_posts", "List or search posts.", crow.Reads, s.list).
			WithHelp("What have I written or published? Finds my articles, unfinished drafts and blog entries by status, tag or words.\n" +
				"Newest first; a search gives the best first."),
		crow.NewTool("crow_get_post", "Read a post.", crow.Reads, s.get).
			WithHelp("Open one article or draft by id or slug, with its whole Markdown text."),
		crow.NewGatedTool("crow_delete_post", "Delete a post.", crow.Changes, s.previewDelete, s.delete).
			WithHelp("Remove or trash a blog article, entry, draft or song.\n" +
				"It stays in the trash for 30 days."),
		shares.PostTool(s.Env),
	}
}

func (s server) siteTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_blog_settings", "Get or set blog settings.", crow.Changes, s.settings).
			WithHelp("Name or rename my blog or website: its title, tagline and author, dark or light mode, serif font, and the podcast's details " +
				"for Apple or Spotify.\n" +
				"With none it shows them; otherwise only the given ones change. listed lets blog directories find it."),
		crow.NewTool("crow_blog_customize_theme", "Replace the blog's custom CSS.", crow.Changes, s.customize).
			WithHelp("Change how my blog or website looks: its design, style, appearance, colours, fonts and layout.\n" +
				`"" clears it. Set variables such as --crow-accent, --crow-bg-deep and --crow-body-font. blog_settings shows the present CSS.`),
		crow.NewTool("crow_blog_stats", "Count posts and tags.", crow.Reads, s.stats).
			WithHelp("How many articles are published or drafts, and which topics do I write about most? Visitors are not counted."),
		export.Tool(s.Env),
	}
}

// guide is the skill without its front matter.
func guide(context.Context, map[string]string) (string, error) {
	return skill[strings.Index(skill, "# Blog"):], nil
}
