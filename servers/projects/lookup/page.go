// Package lookup checks sources against the world. It fills a work in from its
// DOI, reads a web page, and looks for a quote in a text.
package lookup

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// A Document is a web page as a source.
type Document struct {
	// URL is where the page was found, after any redirects.
	URL string
	// Text is what a person would read, without menus and the like. It is never blank.
	Text string
	// Content is the part of an HTML page that Text is from, not sanitised. It is nil for plain text.
	Content *html.Node
	// Work is what the page says of itself, with its URL and today as Accessed.
	Work work.Work
}

// Page fetches an HTML or plain text page. Besides those of [crow.Web], the
// errors are [crow.NotFound] for a page that does not exist, [crow.Invalid] for
// one with no text to read, and [crow.Unavailable] for any other error page.
func Page(ctx context.Context, env *crow.Env, url string) (Document, error) {
	res, err := env.Web.Get(ctx, crow.WebRequest{URL: url, Header: http.Header{"Accept": {"text/html, application/xhtml+xml, text/plain;q=0.9, */*;q=0.1"}}})
	if err != nil {
		return Document{}, err
	}
	if res.Status != http.StatusOK && res.Status != http.StatusNonAuthoritativeInfo {
		return Document{}, statusError(res)
	}
	page, err := Read(res.URL, res.Header.Get("Content-Type"), res.Body)
	if err != nil {
		return Document{}, err
	}
	now := env.Now()
	page.URL, page.Work.URL, page.Work.Type = res.URL, res.URL, cmp.Or(page.Work.Type, "webpage")
	page.Work.Accessed = work.Date{Year: now.Year(), Month: int(now.Month()), Day: now.Day()}
	return page, nil
}

// Read returns the Text and Work of a page that is at hand. contentType is as in
// HTTP, and may be empty. The error is [crow.Invalid], and calls the page by name.
func Read(name, contentType string, body []byte) (page Document, err error) {
	media := mediaType(contentType, body)
	isHTML := media == "text/html" || media == "application/xhtml+xml"
	if !isHTML && media != "text/plain" && media != "text/markdown" {
		return page, crow.Errorf(crow.Invalid, "%.100q is %.60q, and Crow reads only HTML and plain text; give its text yourself", name, media)
	}
	page.Text, err = decode(contentType, body)
	if err == nil && isHTML {
		page, err = fromHTML(page.Text)
	}
	if err != nil {
		return page, crow.Errorf(crow.Invalid, "cannot read %.100q: %w", name, err)
	}
	if page.Text = strings.TrimSpace(page.Text); page.Text == "" {
		return page, crow.Errorf(crow.Invalid, "%.100q has no text to read; it may need JavaScript or a login", name)
	}
	return page, nil
}

func mediaType(contentType string, body []byte) string {
	media, _, _ := strings.Cut(cmp.Or(contentType, http.DetectContentType(body)), ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func decode(contentType string, body []byte) (string, error) {
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	text, err := encoding.NewDecoder().Bytes(body)
	return strings.ToValidUTF8(strings.TrimPrefix(string(text), "\ufeff"), "\ufffd"), err
}

func fromHTML(source string) (Document, error) {
	doc, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return Document{}, err
	}
	described := tagsOf(doc).work() // before readable takes the document apart
	content, text := readable(doc)
	return Document{Text: text, Content: content, Work: described}, nil
}
