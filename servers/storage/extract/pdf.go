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
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// pdfTime is enough for thousands of pages on a desktop.
	pdfTime = 2 * time.Minute
	// reopenAfter is how many bytes PDFium may read before the document is closed
	// and opened again, since it keeps every picture that it has passed.
	reopenAfter = 16 << 20
)

func readPDF(ctx context.Context, _ string, file *io.SectionReader) (string, error) {
	return readPDFWithin(ctx, file, pdfTime)
}

func readPDFWithin(ctx context.Context, file *io.SectionReader, limit time.Duration) (string, error) {
	blocks := &blockReader{file: file}
	var text string
	err := withPDFium(ctx, limit, func(engine pdfium.Pdfium) (err error) {
		text, err = pagesOf(engine, blocks)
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
func pagesOf(engine pdfium.Pdfium, blocks *blockReader) (string, error) {
	var text strings.Builder
	for page := 0; ; {
		doc, pages, err := open(engine, io.NewSectionReader(blocks, 0, blocks.file.Size()))
		if err != nil {
			return "", err
		}
		for start := blocks.served; page < pages && blocks.served-start < reopenAfter; page++ {
			words, err := pageText(engine, doc, page)
			if err != nil {
				return "", unreadable()
			}
			if words != "" {
				text.WriteString(words + "\n\n")
			}
			if text.Len() > MaxSize {
				return "", crow.Errorf(crow.Invalid, "the PDF holds more than %d MiB of text; split it", MaxSize>>20)
			}
		}
		if page >= pages {
			return strings.TrimSpace(text.String()), nil
		}
		if _, err := engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: doc}); err != nil {
			return "", unreadable()
		}
	}
}

func open(engine pdfium.Pdfium, file *io.SectionReader) (doc references.FPDF_DOCUMENT, pages int, err error) {
	opened, err := engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return "", 0, crow.Errorf(crow.Invalid, "the PDF is encrypted; save a copy without a password")
	case errors.Is(err, pdferrors.ErrFormat), file.Size() == 0:
		return "", 0, crow.Errorf(crow.Invalid, "it is not a PDF, or is damaged or cut short")
	case err != nil:
		return "", 0, unreadable()
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", 0, unreadable()
	}
	return opened.Document, count.PageCount, nil
}

// pageText does without the library's GetPageText, which loses characters past U+FFFF, such as those of formulas.
func pageText(engine pdfium.Pdfium, doc references.FPDF_DOCUMENT, index int) (string, error) {
	page, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: doc, Index: index}}})
	if err != nil {
		return "", err
	}
	length, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page.TextPage})
	if err != nil {
		return "", err
	}
	all, err := engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page.TextPage, Count: length.Count})
	if err != nil {
		return "", err
	}
	_, err = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page.TextPage})
	return strings.TrimSpace(strings.Map(printable, all.Text)), err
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
