package blog

import (
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
	"github.com/crow-mcp/crow/servers/blog/songbook"
)

const panelPath = "/dashboard/blog"

func editorPath(id crow.ID) string { return fmt.Sprint(panelPath, "/", id) }

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "blog", Title: "Blog",
		Icon:  "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
		Links: map[string]string{posts.Kind: panelPath + "/{id}", posts.SettingKind: panelPath + "/settings", songbook.SetlistKind: panelPath + "/setlists/{id}"},
		Funcs: map[string]any{"readers": readers},
		Views: []crow.View{
			{Pattern: "GET /", Serve: listPage},
			{Pattern: "GET /new", Serve: s.editorPage},
			{Pattern: "GET /{id}", Serve: s.editorPage},
			{Pattern: "POST /new", Serve: save},
			{Pattern: "POST /{id}", Serve: save},
			{Pattern: "POST /preview", Serve: s.livePreview},
			{Pattern: "GET /media/{key}", Serve: s.media},
			{Pattern: "GET /setlists", Serve: setlistsPage},
			{Pattern: "GET /setlists/{id}", Serve: s.setlistPage},
			{Pattern: "GET /settings", Serve: s.settingsPage},
			crow.Asset(files, "editor.js"),
			crow.Asset(files, "editor.css", prose.Stylesheet),
		},
	}
}

func listPage(v crow.Visit) (err error) {
	var page struct {
		Stats stats
		Found crow.Page[posts.Post]
	}
	if page.Stats, err = crow.Fetch[stats](v, "blog_stats"); err != nil {
		return err
	}
	if page.Found, err = crow.Fetch[crow.Page[posts.Post]](v, "list_posts", v.Args("list_posts"), crow.Args{"limit": crow.PageSize}); err != nil {
		return err
	}
	return v.Render("Blog", "list.html", page)
}

func (s server) settingsPage(v crow.Visit) error {
	settings, err := s.store.Settings(v.Context())
	if err != nil {
		return err
	}
	return v.Render("Blog settings", "settings.html", settings)
}
