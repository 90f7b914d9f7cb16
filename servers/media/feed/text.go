package feed

import (
	"bytes"
	"cmp"
	"iter"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/readeck/go-readability/v2/render"
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/safehtml"
	"golang.org/x/net/html"
)

// markup matches what shows text to be HTML. A lone <div> or List<String> does not.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:/[a-zA-Z][\w:]*\s*>|(?i:br|hr|p|li)\s*/?>|[a-zA-Z]\w*\s+[\w-]+\s*=|!--)`)
})

// asHTML takes a field that publishers fill with either HTML or plain text.
func asHTML(field string) string {
	if markup().MatchString(field) {
		return field
	}
	return paragraphs(html.UnescapeString(field))
}

// line returns such a field as one line of plain text.
func line(field string, limit int) string {
	if strings.ContainsAny(field, "<&") {
		field = plain(asHTML(field))
	}
	return clipped(field, limit)
}

// clipped returns text as one line of at most limit characters.
func clipped(text string, limit int) string {
	return crow.Clip(crow.OneLine(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)), limit)
}

// paragraphs sets plain text as HTML.
func paragraphs(text string) string {
	var out strings.Builder
	for p := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n\n") {
		if p = strings.TrimSpace(p); p != "" {
			out.WriteString("<p>" + strings.ReplaceAll(html.EscapeString(p), "\n", "<br>") + "</p>")
		}
	}
	return out.String()
}

// sanitise returns HTML that runs and loads nothing. Pictures become links, and tracking pixels go.
func sanitise(source string, base *url.URL) string {
	source = replaceImages(source, func(img html.Token) string {
		for _, side := range []string{"width", "height"} {
			if size := attr(img, side); size == "0" || size == "1" {
				return ""
			}
		}
		label := strings.TrimSuffix("[Image: "+clipped(attr(img, "alt"), maxTitle), ": ") + "]"
		img.Attr = []html.Attribute{{Key: "src", Val: cmp.Or(attr(img, "data-src"), attr(img, "src"))}, {Key: "alt", Val: label}}
		return img.String()
	})
	resolve := func(address *url.URL) (string, bool) { return base.ResolveReference(address).String(), false }
	return strings.TrimSpace(safehtml.Policy{Resolve: resolve}.Clean(source))
}

// plain returns the text that a reader of some HTML sees.
func plain(source string) string {
	return innerText(safehtml.Policy{}.Clean(replaceImages(source, func(html.Token) string { return "" })))
}

func innerText(clean string) string {
	doc, err := html.Parse(strings.NewReader(clean))
	if err != nil { // only for deeper nesting than Clean leaves
		return ""
	}
	return strings.TrimSpace(render.InnerText(doc))
}

func hasImages(source string) bool {
	return strings.Contains(source, "<img") || strings.Contains(source, "<IMG")
}

func replaceImages(source string, with func(img html.Token) string) string {
	if !hasImages(source) {
		return source
	}
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		if tag := tokens.Token(); isStart(tag) && tag.Data == "img" {
			raw = with(tag)
		}
		out.WriteString(raw)
	}
	return out.String()
}

// tags yields a page's start tags, with the tokenizer for reading on from one.
func tags(page []byte) iter.Seq2[html.Token, *html.Tokenizer] {
	return func(yield func(html.Token, *html.Tokenizer) bool) {
		tokens := html.NewTokenizer(bytes.NewReader(page))
		for tokens.Next() != html.ErrorToken {
			if tag := tokens.Token(); isStart(tag) && !yield(tag, tokens) {
				return
			}
		}
	}
}

func isStart(tag html.Token) bool {
	return tag.Type == html.StartTagToken || tag.Type == html.SelfClosingTagToken
}

func attr(tag html.Token, key string) string {
	for _, a := range tag.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
