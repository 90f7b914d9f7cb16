package media

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
	"github.com/crow-mcp/crow/servers/media/library"
)

const panelPath = "/dashboard/media"

//go:embed pages
var pages embed.FS

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "media", Title: "Media", Icon: "M5 11a8 8 0 0 1 8 8M5 5a14 14 0 0 1 14 14M6 17a1 1 0 1 0 0 2 1 1 0 0 0 0-2z", Files: pages,
		Links: map[string]string{library.Kind: panelPath + "/articles/{id}"},
		Funcs: map[string]any{"story": story, "minutes": minutes, "kinds": sourceKinds},
		Views: []crow.View{
			{Pattern: "GET /", Serve: s.feedView},
			{Pattern: "POST /read", Serve: s.markAllView},
			{Pattern: "GET /articles/{id}", Serve: s.readerView},
			{Pattern: "GET /articles/{id}/episode", Serve: s.episodeView},
			{Pattern: "GET /sources", Serve: s.sourcesView},
			{Pattern: "GET /sources/{id}", Serve: s.sourceView},
			{Pattern: "POST /sources/{id}", Serve: editSourceView},
			{Pattern: "POST /sources", Serve: addSourceView},
			{Pattern: "POST /refresh", Serve: refreshView},
			{Pattern: "GET /opml", Serve: s.exportView},
			{Pattern: "POST /opml", Serve: s.importView, MaxBody: 2 * maxOPML},
			{Pattern: "GET /media.js", Serve: asset("media.js", "text/javascript")},
			{Pattern: "GET /media.css", Serve: asset("media.css", "text/css")},
		},
	}
}

func asset(name, mediaType string) func(crow.Visit) error {
	return func(v crow.Visit) error {
		v.Writer().Header().Set("Content-Type", mediaType+"; charset=utf-8")
		http.ServeFileFS(v.Writer(), v.Request(), pages, "pages/"+name)
		return nil
	}
}

// story cleans an article again, since an import or another Crow may have stored it.
func story(html string) template.HTML {
	return template.HTML(safehtml.Policy{}.Clean(html)) //nolint:gosec // Clean leaves nothing that runs or loads.
}

func minutes(seconds int) string {
	if n := (seconds + 59) / 60; n < 60 {
		return fmt.Sprintf("%d min", n)
	}
	return fmt.Sprintf("%d h %d min", (seconds+59)/3600, (seconds+59)/60%60)
}
