package extract

import (
	"context"
	"io"
	"net/http"
	"time"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/lookup"
)

// readHTML gives a saved page the same text as a fetched one.
func readHTML(ctx context.Context, name string, file *io.SectionReader) (string, error) {
	source, err := readWhole(file)
	if err != nil || len(source) == 0 {
		return "", err
	}
	page, err := lookup.Page(ctx, &crow.Env{Web: savedPage(source), Now: time.Now}, name)
	return page.Text, err
}

// A savedPage is a [crow.Web] that answers with itself and fetches nothing.
type savedPage []byte

func (p savedPage) Get(_ context.Context, req crow.WebRequest) (crow.WebResponse, error) {
	label := "text/html" + crow.FactIf(utf8.Valid(p), "; charset=utf-8") // which most files leave unsaid
	return crow.WebResponse{URL: req.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {label}}, Body: p}, nil
}
