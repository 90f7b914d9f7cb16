package media

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/feed"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/projects"
)

// pageTime is how long a reader waits for an article's own page.
const pageTime = 8 * time.Second

func (s server) getArticle(ctx context.Context, in crow.ByID) (crow.Result, error) {
	a, trouble, err := s.open(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	item := a.Item()
	item.Body = strings.TrimSpace(a.Title + "\n\n" + strings.TrimPrefix(cmp.Or(a.Text, a.Summary), a.Title+"\n\n"))
	item.Facts = append(item.Facts, crow.Fact("by", a.Author), a.URL, crow.Fact("audio", a.AudioURL), crow.Fact("topics", a.Topics))
	item.Notes = []string{crow.Fact("this is the feed's text, as the page could not be read", trouble)}
	return crow.Result{Text: "Article", Items: []crow.Item{item}, Whole: true, Data: a}, nil
}

// open is [server.complete] for an article that is being read, and marks it so.
// A read-only caller gets what is stored, and changes nothing.
func (s server) open(ctx context.Context, id crow.ID) (a library.Article, trouble string, err error) {
	if crow.CallerOf(ctx).ReadOnly {
		a, err = s.library.Get(ctx, id)
		return a, "", err
	}
	if a, trouble, err = s.complete(ctx, id); err == nil && !a.Read {
		a.Read, err = true, s.library.Mark(ctx, id, library.MarkRead)
	}
	return a, trouble, err
}

// complete returns an article, after fetching its page if the feed gave only
// part of it. If the page cannot be read, trouble says why.
func (s server) complete(ctx context.Context, id crow.ID) (a library.Article, trouble string, err error) {
	if a, err = s.library.Get(ctx, id); err != nil {
		return a, "", err
	}
	if wanted, err := s.library.WantsPage(ctx, id); err != nil || !wanted {
		return a, "", err
	}
	limited, cancel := context.WithTimeout(ctx, pageTime)
	defer cancel()
	page, err := feed.ReadArticle(limited, s.Web, a.URL, a.Title)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		trouble = "it did not come within " + pageTime.String()
	case err != nil:
		trouble = err.Error()
	case len(page.Text) > len(a.Text): // A shorter one is a paywall or a call for JavaScript.
		a.Text, a.HTML, a.FullText = page.Text, page.HTML, true
		return a, "", s.library.KeepPage(ctx, id, a.Text, a.HTML)
	}
	return a, trouble, s.library.KeepPage(ctx, id, "", "")
}

// whole is [server.complete] for a caller who makes do with the feed's text.
func (s server) whole(ctx context.Context, id crow.ID) (library.Article, error) {
	a, _, err := s.complete(ctx, id)
	return a, err
}

type actInput struct {
	ArticleID crow.ID `json:"article_id"`
	Action    string  `json:"action" enum:"star,unstar,save,unsave,mark_read,mark_unread,thumbs_up,thumbs_down"`
	ProjectID crow.ID `json:"project_id,omitempty"`
}

func (s server) act(ctx context.Context, in actInput) (crow.Result, error) {
	action := library.Action(in.Action)
	if in.ProjectID != 0 {
		if action != library.Save {
			return crow.Result{}, crow.Errorf(crow.Invalid, "project_id goes only with action=save")
		}
		return s.saveToProject(ctx, in.ArticleID, in.ProjectID)
	}
	state := map[library.Action]string{
		library.Star: "starred", library.Unstar: "no longer starred", library.Save: "saved", library.Unsave: "no longer saved",
		library.MarkRead: "marked read", library.MarkUnread: "marked unread", library.ThumbsUp: "voted up", library.ThumbsDown: "voted down",
	}[action]
	return crow.Done(in.ArticleID, "Article #%d is %s.", in.ArticleID, state), s.library.Mark(ctx, in.ArticleID, action)
}

// saveToProject saves an article, and makes it a source of a project.
func (s server) saveToProject(ctx context.Context, id, project crow.ID) (crow.Result, error) {
	a, err := s.whole(ctx, id)
	if err != nil {
		return crow.Result{}, err
	}
	source, existing, err := projects.AddClipping(ctx, s.Env, project, projects.Clipping{
		Type: cmp.Or(crow.FactIf(a.AudioURL != "", "podcast"), "web_article"), Title: a.Title, Authors: a.Author, Site: a.SourceName,
		URL: cmp.Or(a.URL, a.AudioURL), Summary: a.Summary, Text: cmp.Or(a.Text, a.Summary), PublishedAt: a.PublishedAt, FetchedAt: a.CreatedAt,
	})
	if err != nil {
		return crow.Result{}, err
	}
	return crow.Done(source, "Article #%d is saved, and is %s a source of project #%d (id: %d).",
		id, cmp.Or(crow.FactIf(existing, "already"), "now"), project, source), s.library.Mark(ctx, id, library.Save)
}
