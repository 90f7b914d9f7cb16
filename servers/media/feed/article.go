package feed

import (
	"context"
	"net/url"
	"strings"
	"time"

	"codeberg.org/readeck/go-readability/v2/render"
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/lookup"
	"golang.org/x/net/html"
)

// An Article is the readable part of a web page.
type Article struct {
	// HTML is sanitised like an [Item]'s.
	HTML string
	// Text is never blank.
	Text string
}

// ReadArticle fetches a page and drops its menus and the like. Its HTML also
// loses a headline that repeats title. The errors are those of [lookup.Page].
func ReadArticle(ctx context.Context, web crow.Web, address, title string) (Article, error) {
	page, err := lookup.Page(ctx, &crow.Env{Web: web, Now: time.Now}, address)
	if err != nil {
		return Article{}, err
	} else if page.Content == nil {
		return Article{HTML: paragraphs(page.Text), Text: page.Text}, nil
	}
	base, err := url.Parse(page.URL)
	if err != nil {
		return Article{}, err
	}
	dropHeadline(page.Content, title)
	var source strings.Builder
	if err := html.Render(&source, page.Content); err != nil {
		return Article{}, err
	}
	return Article{HTML: sanitise(source.String(), base), Text: page.Text}, nil
}

func dropHeadline(content *html.Node, title string) {
	for n := range content.Descendants() {
		if n.Type == html.ElementNode && n.Data == "h1" {
			if strings.EqualFold(clipped(render.InnerText(n), maxTitle), title) {
				n.Parent.RemoveChild(n)
			}
			return
		}
	}
}
