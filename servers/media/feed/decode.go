package feed

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"mime"
	"regexp"
	"sync"

	"github.com/crow-mcp/crow"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth is the deepest nesting of XML elements that is read.
const maxDepth = 500

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*<\?xml\s(?:[^>]*?encoding\s*=\s*["']([^"'>]*))?[^>]*>`)
})

// decode returns a document in UTF-8, less its XML declaration and the
// characters that XML forbids. The encoding is the one named by its byte order
// mark, its declaration or its Content-Type, in that order.
func decode(body []byte, contentType string) ([]byte, error) {
	if len(body) > MaxBytes {
		return nil, crow.Errorf(crow.Invalid, "the document is larger than %d MB", MaxBytes>>20)
	}
	var declared []byte
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if m := declaration().FindSubmatch(body); m != nil && !bytes.EqualFold(m[1], []byte("utf-16")) {
		declared = m[1]
	}
	_, header, _ := mime.ParseMediaType(contentType)
	label := cmp.Or(string(declared), header["charset"], "utf-8")
	encoding, _ := charset.Lookup(label)
	if encoding == nil {
		return nil, crow.Errorf(crow.Invalid, "the document is in the unknown encoding %.40q", label)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body)
	if err != nil {
		return nil, crow.Errorf(crow.Invalid, "the document is not in %.40q, as it claims: %w", label, err)
	}
	text = bytes.Map(legal, text[len(declaration().Find(text)):])
	return bytes.TrimSpace(withoutForbiddenReferences(text)), nil
}

func legal(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return -1
	}
	return r
}

var forbiddenReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|x0*(?i:[0-8bcef]|1[\da-f]|fff[ef]));`)
})

func withoutForbiddenReferences(text []byte) []byte {
	return forbiddenReference().ReplaceAll(text, nil)
}

// lenient reads decoded XML as people write it, with bare ampersands and HTML's entities.
func lenient(text []byte) *xml.Decoder {
	d := xml.NewDecoder(bytes.NewReader(text))
	d.Strict, d.Entity = false, xml.HTMLEntity
	return d
}

// checkNesting keeps the feed parser, which recurses, from using up the stack.
// It leaves any other fault for that parser to report.
func checkNesting(text []byte) error {
	d, depth := lenient(text), 0
	for token, err := d.Token(); err == nil; token, err = d.Token() {
		switch token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return crow.Errorf(crow.Invalid, "the document nests elements more than %d deep", maxDepth)
			}
		case xml.EndElement:
			depth--
		}
	}
	return nil
}
