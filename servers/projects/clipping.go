package projects

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// A Clipping is something from the web that another server has read.
type Clipping struct {
	// Type is a source_type, such as "web_article".
	Type                               string
	Title, Authors, Site, URL, Summary string
	// Text is what quotes are checked against.
	Text                   string
	PublishedAt, FetchedAt crow.Time
}

// AddClipping makes a clipping a source of a project, unless the project has
// one with the same address and title already. It keeps to the caller's
// projects and capabilities. The projects server must be running too.
func AddClipping(ctx context.Context, env *crow.Env, project crow.ID, c Clipping) (id crow.ID, existing bool, err error) {
	if !crow.CallerOf(ctx).Sees(sourcesTable) {
		return 0, false, crow.Errorf(crow.Denied, "this token may not add sources to projects")
	}
	s, src := server{Env: env}, blankSource(project)
	src.SourceType, src.Summary, src.RetrievalMethod = c.Type, c.Summary, "feed"
	src.PageText, src.PageURL, src.FetchedAt = c.Text, c.URL, c.FetchedAt
	src.Work = work.Work{Title: c.Title, Authors: work.ParseNames(c.Authors), Container: c.Site, URL: c.URL, Accessed: s.dateOf(c.FetchedAt)}
	if c.PublishedAt != 0 {
		src.Work.Issued = s.dateOf(c.PublishedAt)
	}
	err = s.DB.Write(ctx, func(tx crow.Tx) error {
		if err := s.mayWrite(ctx, tx, project, writeSources); err != nil {
			return err
		}
		id, err = crow.OneOr[crow.ID](ctx, tx, nil, "SELECT id FROM research_sources WHERE title_key = ? AND +project_id IS ? AND page_url = ? AND title = ?",
			titleKey(c.Title), project, c.URL, c.Title)
		if existing = id != 0; err != nil || existing {
			return err
		}
		if id, err = s.insertSource(ctx, tx, src); err != nil {
			return err
		}
		return s.audit(ctx, tx, "source.add", target(sourceKind, id), "", project)
	})
	return id, existing, err
}
