package feed

import (
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/lookup"
)

// An Article is the readable part of a web page.
type Article struct {
	// URL is where the page was found, after any redirects.
	URL   string
	Title string
	// HTML is Text set as paragraphs.
	HTML string
	// Text is never blank.
	Text string
}

// ReadArticle fetches a page and drops its menus and the like. The errors are those of [lookup.Page].
func ReadArticle(ctx context.Context, web crow.Web, address string) (Article, error) {
	page, err := lookup.Page(ctx, &crow.Env{Web: web, Now: time.Now}, address)
	if err != nil {
		return Article{}, err
	}
	return Article{URL: page.URL, Title: oneLine(page.Work.Title, maxTitle), HTML: paragraphs(page.Text), Text: page.Text}, nil
}
