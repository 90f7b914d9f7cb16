// Package curate chooses and arranges the library's articles: the for_you
// order, briefings and their schedule, playlists and smart folders.
//
// The media server declares [Tools], [Jobs] and [Undoable], and its feed calls [ForYou].
package curate

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// The journal's words for a playlist and a smart folder.
const (
	PlaylistKind = "playlist"
	FolderKind   = "smart_folder"
)

type curator struct {
	*crow.Env
	library library.Library
}

func of(env *crow.Env) curator { return curator{env, library.Of(env)} }

// Tools declares the briefing, playlist and smart folder tools. For a program they give a
// [Briefing], a [Schedule], and pages of [Playlist], [Entry], [Folder] and [library.Article].
func Tools(env *crow.Env) []crow.Tool {
	c := of(env)
	return []crow.Tool{
		crow.NewTool("crow_media_briefing", "Brief on unread news.", crow.Adds|crow.Reaches, c.brief).
			WithHelp("What is happening in the world? Catch up on today's headlines and top stories: a summary or roundup of the news in which the " +
				"same story from several sources is told once.\n" +
				"topic is a category or some words, and max_articles counts stories. It is saved, and with a voice also recorded as audio."),
		crow.NewTool("crow_media_schedule_briefing", "Schedule the briefing.", crow.Changes, c.schedule).
			WithHelp("Makes a recurring news roundup, such as one every morning, with a notification.\n" +
				`cron is in local time: "0 7 * * *" is every morning at seven. There is one schedule, and each call replaces it. enabled ` +
				"false pauses it."),
		crow.NewGatedTool("crow_media_playlist", "Manage playlists.", crow.Changes, c.previewPlaylist, c.playlist).
			WithHelp("A listening queue of podcast episodes, articles and briefings.\n" +
				"create needs name, rename needs id and name, and delete needs id. Only delete asks for confirmation."),
		crow.NewTool("crow_media_playlist_items", "Edit or list a playlist.", crow.Changes, c.playlistItems).
			WithHelp("Queue a podcast episode, article or briefing to hear next.\n" +
				"add and remove take item_type and item_id. reorder puts item_ids first, in that order; where an article and a briefing share " +
				"an id, give item_types too, one for each."),
		crow.NewGatedTool("crow_media_smart_folders", "Manage saved filters.", crow.Changes, c.previewFolders, c.folders).
			WithHelp("A smart folder is a saved search of the news.\n" +
				"Every condition of its query must hold: category is exact, topics means any one of them, and fts_query is words that must " +
				"all be found. create needs name and query; view, update and delete need id. A new query replaces the old one. Only delete " +
				"asks for confirmation."),
	}
}

// Jobs declares the job that makes the scheduled briefing.
func Jobs(env *crow.Env) []crow.Job {
	return []crow.Job{{Name: "media-briefing", Every: 5 * time.Second, Run: of(env).fireDue}}
}

// Undoable declares the package's tables to the journal.
func Undoable() []crow.Undoable {
	return []crow.Undoable{
		{Table: "media_playlists", Kind: PlaylistKind, Text: "name", Stamp: "updated_at"},
		{Table: "media_playlist_items", Kind: "playlist_item", Text: "title", Stamp: "updated_at"},
		{Table: "media_folders", Kind: FolderKind, Text: "name", Stamp: "updated_at"},
	}
}

// NewestID returns the highest article id. Whatever arrives later has a higher one.
func NewestID(ctx context.Context, q crow.Querier) (int64, error) {
	return crow.One[int64](ctx, q, "SELECT max(id) FROM media_articles")
}

// needs refuses an action that lacks one of its parameters.
func needs(action, parameter string, given bool) error {
	if given {
		return nil
	}
	return crow.Errorf(crow.Invalid, "%s is required for %s", parameter, action)
}
