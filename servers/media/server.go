// Package media is Crow's news and podcast reader.
//
// This package follows sources and serves their articles. Below it, library
// stores them, feed reads what publishers write, curate picks and orders,
// speech reads aloud and digest sends mail.
// It needs the memory server for notifications and the projects server for
// saving articles as sources.
package media

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/digest"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/speech"
)

//go:embed migrations pages skill.md
var files embed.FS

//go:embed skill.md
var skill string

// A server gives the tools their services.
type server struct {
	*crow.Env
	library library.Library
}

// New declares the media server.
func New(env *crow.Env) crow.Server {
	s := server{env, library.Of(env)}
	return crow.Server{
		Name:        "media",
		Summary:     "News and podcast reader.",
		Category:    true,
		Files:       files,
		Tools:       slices.Concat(s.sourceTools(), s.articleTools(), curate.Tools(env), speech.Tools(env, s.whole), digest.Tools(env)),
		Routes:      speech.Routes(env),
		Undoable:    curate.Undoable(),
		Portable:    append(slices.Concat(library.Portable(), curate.Portable(env)), digest.Portable()),
		Collections: []crow.Collection{s.library.Collection()},
		Importers:   []crow.Importer{{Name: "OPML", As: "feeds", Accepts: isOPML, Import: s.importOPML}},
		Panels:      []crow.Panel{s.panel()},
		Jobs:        s.switched(slices.Concat(s.jobs(), curate.Jobs(env), speech.Jobs(env), digest.Jobs(env))),
		Prompts:     []crow.Prompt{{Name: "media-guide", Summary: "How to follow and read the news with Crow.", Get: guide}},
	}
}

func (s server) sourceTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_media_add_source", "Follow a feed, search or channel.", crow.Adds|crow.Reaches, s.addSource).AsCommon().
			WithHelp("Subscribe to a news site, magazine, blog, newsletter, podcast or YouTube channel, to keep up with it and stay up to date.\n" +
				"Give one of url (an RSS, Atom or JSON feed, or a website, whose feed is found), query (a Google News search, to track a " +
				"topic) and youtube_channel (id, @handle or URL)."),
		crow.NewTool("crow_media_list_sources", "List followed feeds.", crow.Reads, s.listSources).
			WithHelp("Which news sites, podcasts and channels am I subscribed to?\n" +
				"Shows each subscription's unread count, last fetch, and why it is broken or failing."),
		crow.NewTool("crow_media_edit_source", "Change or pause a feed.", crow.Changes, s.editSource).
			WithHelp("Rename a subscription, move it to another category, set how often it is checked, or mute and resume it with enabled."),
		crow.NewGatedTool("crow_media_remove_source", "Stop following a feed.", crow.Changes, s.previewRemove, s.removeSource).
			WithHelp("Unsubscribe from a news site, blog, podcast or channel that I no longer want.\n" +
				"Its articles stay unless delete_articles; starred, saved and playlisted ones always do."),
		crow.NewTool("crow_media_refresh", "Fetch feeds now.", crow.Adds|crow.Reaches, s.refresh).
			WithHelp("Check one subscription, or all, for new articles and episodes.\n" +
				"This also happens by itself in the background."),
		crow.NewTool("crow_media_opml", "Import or export subscriptions.", crow.Adds, s.opml).
			WithHelp("Move feeds from or to another RSS reader or podcast app, such as Feedly. With text, imports that OPML file; without, returns all subscriptions as OPML."),
	}
}

func (s server) articleTools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_media_feed", "List the news.", crow.Reads, s.feed).AsCommon().
			WithHelp("What is new today? The latest headlines, stories, podcast episodes and videos from the sites that I follow, or my unread, " +
				"starred or read-later ones.\n" +
				"sort=for_you recommends by my interests."),
		crow.NewTool("crow_media_get_article", "Read an article.", crow.Reads, s.getArticle).
			WithHelp("Open one news story in full, and mark it read. If the feed gave only a teaser, the text is fetched from its page."),
		crow.NewTool("crow_media_search", "Search articles.", crow.Reads, s.search).
			WithHelp("Is there any news, coverage or reporting on a subject or event? Finds stories and episodes in my subscriptions.\n" +
				"With few hits, discover_sources suggests sites to follow."),
		crow.NewTool("crow_media_article_action", "Star, save, mark or rate an article.", crow.Changes, s.act).
			WithHelp("Favourite or bookmark a news story, keep it to read later, mark it read, like or dislike it.\n" +
				"Starred and saved ones are never deleted. action=save with project_id also makes it a citable source of that project."),
		crow.NewTool("crow_media_stats", "Count feeds and articles.", crow.Reads, s.stats).
			WithHelp("How many news stories are unread, starred or saved, and in which categories?"),
	}
}

// guide is the skill without its front matter.
func guide(context.Context, map[string]string) (string, error) {
	return skill[strings.Index(skill, "# Media"):], nil
}
