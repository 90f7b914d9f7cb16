// Package extract reads the text of plain, Markdown, HTML and PDF files.
package extract

import (
	"context"
	"io"
	"path"
	"strings"

	"github.com/crow-mcp/crow"
)

// MaxSize is the size of the largest text or HTML file that [Text] reads, and
// the most text that it takes from a PDF.
const MaxSize = 16 << 20

type reader func(ctx context.Context, name string, file *io.SectionReader) (string, error)

// Handles reports whether [Text] reads a file of this name and media type.
func Handles(name, mime string) bool { return readerFor(name, mime) != nil }

// Text returns what a person would read in a file, as UTF-8 with "\n" for line
// ends. Text and Markdown come as they are written.
//
// A file that is of another kind, damaged, locked, scanned or past a limit is
// [crow.Invalid], with the cause. An error from r or ctx is returned as it is.
func Text(ctx context.Context, name, mime string, r io.ReaderAt, size int64) (string, error) {
	read := readerFor(name, mime)
	if read == nil {
		return "", crow.Errorf(crow.Invalid, "%.60q is not text, Markdown, HTML or PDF", name)
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	text, err := read(ctx, name, io.NewSectionReader(r, 0, size))
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), err
}

// readerFor goes by the media type, and by the name only if the type says nothing.
func readerFor(name, mime string) reader {
	mime, _, _ = strings.Cut(strings.ToLower(mime), ";")
	switch mime = strings.TrimSpace(mime); mime {
	case "application/pdf":
		return readPDF
	case "text/html", "application/xhtml+xml":
		return readHTML
	case "application/json", "application/xml", "application/yaml", "application/toml":
		return readPlain
	case "text/rtf": // mostly markup
		return nil
	case "", "application/octet-stream":
		switch strings.ToLower(path.Ext(name)) {
		case ".pdf":
			return readPDF
		case ".html", ".htm", ".xhtml":
			return readHTML
		case ".txt", ".md", ".markdown":
			return readPlain
		}
	}
	if strings.HasPrefix(mime, "text/") {
		return readPlain
	}
	return nil
}
