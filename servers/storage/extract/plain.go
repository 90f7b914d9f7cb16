package extract

import (
	"bytes"
	"context"
	"io"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func readPlain(_ context.Context, _ string, file *io.SectionReader) (string, error) {
	text, err := readWhole(file)
	if err == nil && !utf8.Valid(text) {
		return "", crow.Errorf(crow.Invalid, "it is not text in UTF-8; if it is in another encoding, save it as UTF-8")
	}
	return string(text), err
}

// readWhole returns a file's bytes, as UTF-8 if they start with a byte order mark.
func readWhole(file *io.SectionReader) ([]byte, error) {
	if file.Size() > MaxSize {
		return nil, crow.Errorf(crow.Invalid, "Crow reads text and HTML files of up to %d MiB", MaxSize>>20)
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if at := bytes.IndexByte(data, 0); at >= 0 {
		line := 1 + bytes.Count(data[:at], []byte("\n"))
		return nil, crow.Errorf(crow.Invalid, "line %d has a NUL byte, which text has not; if it is in UTF-16, save it as UTF-8", line)
	}
	return data, err
}
