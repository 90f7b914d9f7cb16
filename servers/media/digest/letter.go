package digest

import (
	_ "embed"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

//go:embed letter.html
var letterHTML string

var letterTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(letterHTML)) })

// A letter is one digest. Its subject holds no text from a feed, and its HTML loads nothing.
type letter struct{ subject, text, html string }

func compose(page crow.Page[library.Article], now time.Time) (letter, error) {
	view := struct {
		Subject, More string
		Articles      []library.Article
	}{Subject: fmt.Sprintf("Crow digest, %s: %s", now.Format("Monday 2 January"), crow.Count(page.Total, "new article", "new articles"))}
	if more := page.Total - len(page.Items); more > 0 {
		view.More = fmt.Sprintf("And %d more in Crow.", more)
	}
	var text, html strings.Builder
	for _, a := range page.Items {
		a.Summary = crow.Clip(a.Summary, 300)
		view.Articles = append(view.Articles, a)
		for _, line := range []string{a.Title, a.SourceName, a.Summary, a.URL} {
			if line != "" {
				text.WriteString(crow.OneLine(line) + "\n")
			}
		}
		text.WriteString("\n")
	}
	if err := letterTemplate().Execute(&html, view); err != nil {
		return letter{}, fmt.Errorf("write the digest: %w", err)
	}
	return letter{view.Subject, text.String() + view.More, html.String()}, nil
}
