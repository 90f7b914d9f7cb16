package media

import (
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/speech"
)

// A feedPage is what feed.html shows.
type feedPage struct {
	Found crow.Page[library.Article]
	Stats library.Stats
	// Source is the one that the list is narrowed to, if any.
	Source library.Source
}

// listed returns the query that a list's address stands for.
func listed(v crow.Visit) library.Query {
	show := v.Get("show")
	return library.Query{
		SourceID: v.ID("source"), Category: v.Get("category"), Text: strings.TrimSpace(v.Get("query")), Limit: crow.PageSize, Offset: v.Offset(),
		Unread: show == "unread", Starred: show == "starred", Saved: show == "saved", Episodes: show == "episodes",
	}
}

func (s server) feedView(v crow.Visit) (err error) {
	var page feedPage
	ctx, query := v.Context(), listed(v)
	if page.Stats, err = s.library.Stats(ctx); err != nil {
		return err
	}
	if query.SourceID != 0 {
		if page.Source, err = s.library.Source(ctx, query.SourceID); err != nil {
			return err
		}
	}
	switch {
	case query.Text != "":
		if page.Found, err = s.library.Search(ctx, query); crow.KindOf(err) == crow.Invalid {
			err = nil // no word, so no match
		}
	case v.Get("show") == "for_you":
		var ranked crow.Page[curate.Ranked]
		ranked, err = curate.ForYou(ctx, s.Env, query)
		page.Found.Items = crow.Map(ranked.Items, func(r curate.Ranked) library.Article { return r.Article })
		page.Found.Total, page.Found.Offset = ranked.Total, ranked.Offset
	default:
		page.Found, err = s.library.List(ctx, query)
	}
	if err != nil {
		return err
	}
	return v.Render("Media", "feed.html", page)
}

func (s server) markAllView(v crow.Visit) error {
	if err := v.Confirm("Mark every article in this list as read, on all of its pages?"); err != nil {
		return err
	}
	n, err := s.library.MarkAllRead(v.Context(), listed(v))
	if err != nil {
		return err
	}
	return v.Redirect("", crow.Textf("Marked %s as read.", crow.Count(n, "article", "articles")))
}

// A readerPage is what reader.html shows.
type readerPage struct {
	library.Article
	// Opening says that the article is yet to be marked read, or to have its page fetched.
	Opening bool
	// Spoken says that it has been read aloud.
	Spoken    bool
	Playlists []choice
	// Newer and Older are its neighbours in its source, or zero.
	Newer crow.ID `json:"newer"`
	Older crow.ID `json:"older"`
}

// readerView shows what is stored. The page then asks for the rest, so a slow site does not hold it up.
func (s server) readerView(v crow.Visit) (err error) {
	var page readerPage
	ctx := v.Context()
	if page.Article, err = s.library.Get(ctx, v.ID("id")); err != nil {
		return err
	}
	if page.Opening, err = s.library.WantsPage(ctx, page.ID); err != nil {
		return err
	}
	page.Opening = page.Opening || !page.Read
	if _, err = speech.Latest(ctx, s.Env, speech.Article, page.ID); err != nil && crow.KindOf(err) != crow.NotFound {
		return err
	}
	page.Spoken = err == nil
	if page.Playlists, err = s.playlistChoices(v); err != nil {
		return err
	}
	const from = "SELECT id FROM " + library.Table + " WHERE source_id = ?1 AND (coalesce(published_at, 0), id)"
	near, err := crow.One[readerPage](ctx, s.DB, "SELECT ("+from+" > (?2, ?3) ORDER BY published_at, id LIMIT 1) AS newer, ("+
		from+" < (?2, ?3) ORDER BY "+library.Newest+" LIMIT 1) AS older", page.SourceID, int64(page.PublishedAt), page.ID)
	if err != nil {
		return err
	}
	page.Newer, page.Older = near.Newer, near.Older
	return v.Render(page.Title, "reader.html", page)
}
