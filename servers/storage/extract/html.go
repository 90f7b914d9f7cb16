package extract

import (
	"context"
	"io"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/lookup"
)

// readHTML gives a saved page the same text as a fetched one.
func readHTML(_ context.Context, name string, file *io.SectionReader) (string, error) {
	source, err := readWhole(file)
	if err != nil || len(source) == 0 {
		return "", err
	}
	label := "text/html" + crow.FactIf(utf8.Valid(source), "; charset=utf-8") // which most files leave unsaid
	page, err := lookup.Read(name, label, source)
	return page.Text, err
}
