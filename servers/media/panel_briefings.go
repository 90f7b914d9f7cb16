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
