package blog

import (
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook"
)

func setlistsPage(v crow.Visit) error {
	page, err := crow.Fetch[crow.Page[songbook.Summary]](v, "list_setlists", v.Args("list_setlists"), crow.Args{"limit": crow.PageSize})
	if err != nil {
		return err
	}
	return v.Render("Setlists", "setlists.html", page)
}

func (s server) setlistPage(v crow.Visit) (err error) {
	var page struct {
		Setlist songbook.Setlist
		// Others are the songs that could be added.
		Others []choice
	}
	if page.Setlist, err = crow.Fetch[songbook.Setlist](v, "get_setlist", crow.Args{"id": v.ID("id")}); err != nil {
		return err
	}
	songs, err := s.store.List(v.Context(), posts.Query{Tag: posts.SongTag})
	if err != nil {
		return err
	}
	for _, p := range songs.Items {
		if !slices.ContainsFunc(page.Setlist.Songs, func(e songbook.Entry) bool { return e.PostID == p.ID }) {
			page.Others = append(page.Others, choice{fmt.Sprint(p.ID), p.Title})
		}
	}
	return v.Render(page.Setlist.Name, "setlist.html", page)
}
