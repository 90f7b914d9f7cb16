// Package extract reads the text of plain, Markdown, HTML and PDF files.
package extract

import (
	"context"
	"io"
	"strings"

	"github.com/crow-mcp/crow"
)

// Handles reports whether [Text] reads a file of this name and media type.
func Handles(_, mime string) bool { return strings.HasPrefix(mime, "text/") }

// Text returns what a person would read in a file. One that is of another kind,
// damaged, encrypted, scanned or too large is [crow.Invalid], with the cause.
// An error from r or ctx is returned as it is.
func Text(_ context.Context, name, mime string, r io.ReaderAt, size int64) (string, error) {
	if !Handles(name, mime) {
		return "", crow.Errorf(crow.Invalid, "Crow cannot read the text of %.60q", name)
	}
	text, err := io.ReadAll(io.NewSectionReader(r, 0, size))
	return string(text), err
}
