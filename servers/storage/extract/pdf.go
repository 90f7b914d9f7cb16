package extract

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/crow-mcp/crow"
	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

// pdfTime lets a Raspberry Pi read a book of a thousand pages.
const pdfTime = 2 * time.Minute

func readPDF(ctx context.Context, _ string, file *io.SectionReader) (string, error) {
	return readPDFWithin(ctx, file, pdfTime)
}

func readPDFWithin(ctx context.Context, file *io.SectionReader, limit time.Duration) (string, error) {
	blocks := &blockReader{file: file}
	var text string
	err := withPDFium(ctx, limit, func(engine pdfium.Pdfium) (err error) {
		text, err = pagesOf(engine, io.NewSectionReader(blocks, 0, file.Size()))
		return err
	})
	// PDFium takes a failed read for damage, and may go on without the page.
	if err := cmp.Or(ctx.Err(), blocks.err, err); err != nil {
		return "", err
	}
	if text == "" {
		return "", crow.Errorf(crow.Invalid, "the PDF holds no text; if it is a scan, run text recognition (OCR) on it first")
	}
	return text, nil
}

// pagesOf returns the text of the pages, with a blank line between them.
func pagesOf(engine pdfium.Pdfium, file *io.SectionReader) (string, error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return "", crow.Errorf(crow.Invalid, "the PDF is encrypted; save a copy without a password")
	case errors.Is(err, pdferrors.ErrFormat), file.Size() == 0:
		return "", crow.Errorf(crow.Invalid, "it is not a PDF, or is damaged or cut short")
	case err != nil:
		return "", unreadable()
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", unreadable()
	}
	var text strings.Builder
	for i := range count.PageCount {
		page, err := engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return "", unreadable()
		}
		if words := strings.TrimSpace(strings.Map(printable, page.Text)); words != "" {
			text.WriteString(words + "\n\n")
		}
		if text.Len() > MaxSize {
			return "", crow.Errorf(crow.Invalid, "the PDF holds more than %d MiB of text; split it", MaxSize>>20)
		}
	}
	return strings.TrimSpace(text.String()), nil
}

func unreadable() error {
	return crow.Errorf(crow.Invalid, "the PDF is damaged, or needs more than %d MiB of memory to read", pdfMemory>>20)
}

// printable drops control characters. One is PDFium's mark for a hyphen at the
// end of a line, so a word that was broken there becomes whole.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufffe' {
		return -1
	}
	return r
}
