package media

import (
	"fmt"
	"html/template"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/speech"
)

const panelPath = "/dashboard/media"

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "media", Title: "Media", Icon: "M5 11a8 8 0 0 1 8 8M5 5a14 14 0 0 1 14 14M6 17a1 1 0 1 0 0 2 1 1 0 0 0 0-2z",
		Links: map[string]string{
			library.Kind: panelPath + "/articles/{id}", speech.Briefing: panelPath + "/briefings/{id}",
			curate.PlaylistKind: panelPath + "/playlists/{id}", curate.FolderKind: panelPath + "/folders/{id}",
		},
		Funcs: map[string]any{"story": story, "minutes": minutes, "kinds": sourceKinds},
		Views: []crow.View{
			{Pattern: "GET /", Serve: s.feedView},
			{Pattern: "POST /read", Serve: s.markAllView},
			{Pattern: "GET /articles/{id}", Serve: s.readerView},
			{Pattern: "GET /articles/{id}/episode", Serve: s.episodeView},
			{Pattern: "GET /articles/{id}/audio", Serve: s.spokenView(speech.Article)},
			{Pattern: "GET /folders", Serve: s.foldersView},
			{Pattern: "POST /folders", Serve: saveFolderView},
			{Pattern: "GET /folders/{id}", Serve: s.folderView},
			{Pattern: "GET /briefings", Serve: s.briefingsView},
			{Pattern: "POST /briefings", Serve: briefView},
			{Pattern: "GET /briefings/{id}", Serve: s.briefingView},
			{Pattern: "GET /briefings/{id}/audio", Serve: s.spokenView(speech.Briefing)},
			{Pattern: "POST /briefings/{id}/audio", Serve: s.recordBriefingView},
			{Pattern: "GET /playlists", Serve: s.playlistsView},
			{Pattern: "GET /playlists/{id}", Serve: s.playlistView},
			{Pattern: "GET /digest", Serve: s.digestView},
			{Pattern: "GET /sources", Serve: s.sourcesView},
			{Pattern: "GET /sources/{id}", Serve: s.sourceView},
			{Pattern: "POST /sources/{id}", Serve: editSourceView},
			{Pattern: "POST /sources", Serve: addSourceView},
			{Pattern: "POST /refresh", Serve: refreshView},
			{Pattern: "GET /opml", Serve: s.exportView},
			{Pattern: "POST /opml", Serve: s.importView, MaxBody: 2 * maxOPML},
			crow.Asset(files, "media.js"),
			crow.Asset(files, "media.css"),
		},
	}
}

// story cleans an article again, since an import or another Crow may have stored it.
func story(html string) template.HTML {
	return template.HTML(safehtml.Policy{}.Clean(html)) //nolint:gosec // Clean leaves nothing that runs or loads.
}

func minutes(seconds int) string {
	n := (seconds + 59) / 60
	return crow.FactIf(n >= 60, fmt.Sprintf("%d h ", n/60)) + fmt.Sprintf("%d min", n%60)
}
