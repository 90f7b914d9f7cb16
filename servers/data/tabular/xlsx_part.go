package tabular

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A part is an XML file in a workbook, read token by token.
type part struct {
	ctx   context.Context
	xml   *xml.Decoder
	meter *meter
}

// open returns a part, which needs no closing. A part can be opened once, so
// that the size of the workbook bounds the work.
func (w *workbook) open(ctx context.Context, name string) (*part, error) {
	file, ok := w.parts[partName(name)]
	if !ok {
		return nil, fmt.Errorf("it lacks %.80q", name)
	}
	delete(w.parts, partName(name))
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	m := &meter{r: r, left: maxRow, over: invalid("a row is larger than %d MiB, or a list of sheets or styles than %d MiB", maxRow>>20, maxIndex>>20)}
	return &part{ctx, xml.NewDecoder(m), m}, nil
}

func (p *part) token() (xml.Token, error) {
	token, err := p.xml.RawToken()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

// seek moves to the next element called name and gives it room for maxRow
// bytes. If the element called parent ends first, it checks the part's checksum.
func (p *part) seek(name, parent string) (xml.StartElement, bool, error) {
	p.meter.left = maxRow
	start, found, err := p.child(name, parent)
	if err == nil && !found {
		_, err = io.Copy(io.Discard, p.meter.r)
	}
	return start, found, cmp.Or(err, p.ctx.Err())
}

// child moves to the next element called name, unless parent ends first.
func (p *part) child(name, parent string) (xml.StartElement, bool, error) {
	for {
		token, err := p.token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == name {
			return start, true, nil
		} else if end, ok := token.(xml.EndElement); err != nil || ok && end.Name.Local == parent {
			return xml.StartElement{}, false, err
		}
	}
}

// content returns the value or text of the cell or string that has just begun,
// without its phonetic guide, and whether it holds a formula.
func (p *part) content(name string) (text string, formula bool, err error) {
	var b strings.Builder
	for inText := false; err == nil; {
		var token xml.Token
		token, err = p.token()
		switch t := token.(type) {
		case xml.StartElement:
			inText, formula = t.Name.Local == "t" || t.Name.Local == "v", formula || t.Name.Local == "f"
			if t.Name.Local == "rPh" {
				_, _, err = p.child("", "rPh")
			}
		case xml.CharData:
			if inText {
				b.Write(t)
			}
		case xml.EndElement:
			if inText = false; t.Name.Local == name {
				return strings.TrimSpace(unescape(b.String())), formula, nil
			}
		}
	}
	return "", false, err
}

// unescape reads the _x000D_ form, in which xlsx keeps what XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var b strings.Builder
	for text != "" {
		if len(text) >= 7 && text[:2] == "_x" && text[6] == '_' {
			if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
				b.WriteRune(rune(code))
				text = text[7:]
				continue
			}
		}
		b.WriteByte(text[0])
		text = text[1:]
	}
	return b.String()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
