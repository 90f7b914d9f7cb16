package media

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
)

// playlistChoices returns every playlist, the last changed first.
func (s server) playlistChoices(v crow.Visit) ([]choice, error) {
	return crow.All[choice](v.Context(), s.DB, "SELECT CAST(id AS TEXT) AS value, name AS label FROM media_playlists ORDER BY updated_at DESC, id DESC")
}

func (s server) playlistsView(v crow.Visit) error {
	all, err := s.playlistChoices(v)
	if err != nil {
		return err
	}
	return v.Render("Playlists", "playlists.html", all)
}

func (s server) playlistView(v crow.Visit) (err error) {
	var page struct {
		curate.Playlist
		Entries crow.Page[curate.Entry]
	}
	if page.Playlist, err = curate.PlaylistByID(v.Context(), s.DB, v.ID("id")); err != nil {
		return err
	}
	entries, err := curate.Entries(v.Context(), s.DB, page.ID)
	if err != nil {
		return err
	}
	page.Entries = crow.PageOf(entries, v.Offset())
	return v.Render(page.Name, "playlist.html", page)
}
