package media

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/digest"
	"github.com/crow-mcp/crow/servers/media/speech"
)

func (s server) spokenView(kind string) func(crow.Visit) error {
	return func(v crow.Visit) error { return speech.Serve(s.Env, v.Writer(), v.Request(), kind, v.ID("id")) }
}

func (s server) briefingsView(v crow.Visit) (err error) {
	var page struct {
		Briefings crow.Page[curate.Briefing]
		Schedule  curate.Schedule
	}
	if page.Briefings, err = curate.Briefings(v.Context(), s.Env, v.Offset()); err != nil {
		return err
	}
	if page.Schedule, err = curate.CurrentSchedule(v.Context(), s.Env); err != nil {
		return err
	}
	return v.Render("Briefings", "briefings.html", page)
}

func (s server) digestView(v crow.Visit) error {
	settings, err := digest.Current(v.Context(), s.Env)
	if err != nil {
		return err
	}
	return v.Render("Digest", "digest.html", settings)
}

func briefView(v crow.Visit) error {
	result, err := v.Call("media_briefing", v.Args("media_briefing"))
	if err != nil {
		return err
	}
	if made, _ := result.Data.(curate.Briefing); made.ID != 0 {
		return v.Redirect(v.Link(speech.Briefing, made.ID), crow.Result{})
	}
	return v.Redirect("", result) // there was no news
}

func (s server) briefingView(v crow.Visit) (err error) {
	var page struct {
		curate.Briefing
		Playlists []choice
	}
	if page.Briefing, err = curate.BriefingByID(v.Context(), s.Env, v.ID("id")); err != nil {
		return err
	}
	if page.Playlists, err = s.playlistChoices(v); err != nil {
		return err
	}
	return v.Render(page.Title, "briefing.html", page)
}

func (s server) recordBriefingView(v crow.Visit) error {
	b, err := curate.BriefingByID(v.Context(), s.Env, v.ID("id"))
	if err != nil {
		return err
	}
	if _, err := speech.Record(v.Context(), s.Env, speech.Briefing, b.ID, b.Script, ""); err != nil {
		return err
	}
	return v.Redirect("", crow.Textf("The recording is ready."))
}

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
