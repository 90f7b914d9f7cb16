package safehtml

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxDepth is the deepest nesting that is kept. Beyond it only content is.
const maxDepth = 100

// Clean returns the safe part of some HTML, in time proportional to its length.
func (p Policy) Clean(source string) string {
	c := cleaner{Policy: p, source: source, tokens: html.NewTokenizer(strings.NewReader(source)), lastEnd: map[string]int{}}
	for {
		switch c.next() {
		case html.ErrorToken:
			c.closeTo(0)
			return c.out.String()
		case html.TextToken:
			c.text(string(c.tokens.Text()))
		case html.StartTagToken, html.SelfClosingTagToken:
			c.start(c.tokens.Token())
		case html.EndTagToken:
			c.end(c.tokens.Token().Data)
		case html.CommentToken, html.DoctypeToken:
		}
	}
}

type cleaner struct {
	Policy
	source   string
	tokens   *html.Tokenizer
	from, to int            // the place of the current token in source
	lastEnd  map[string]int // the place of a hidden element's last end tag
	open     []string
	out      strings.Builder
}

func (c *cleaner) next() html.TokenType {
	kind := c.tokens.Next()
	c.from, c.to = c.to, c.to+len(c.tokens.Raw())
	return kind
}

func (c *cleaner) text(text string) {
	for i := range len(text) {
		switch text[i] {
		case '&':
			c.out.WriteString("&amp;")
		case '<':
			c.out.WriteString("&lt;")
		case '>':
			c.out.WriteString("&gt;")
		case 0:
		default:
			c.out.WriteByte(text[i])
		}
	}
}

// stray deals with a tag that is not markup.
func (c *cleaner) stray() {
	c.refuse()
	if c.ShowUnknown {
		c.text(c.source[c.from:c.to])
	}
}

func (c *cleaner) start(tag html.Token) {
	switch roles()[tag.Data] {
	case unknown:
		c.stray()
	case unwrapped:
		c.refuse()
	case hidden:
		c.hide(tag)
	case inline, formula, block, void:
		c.element(tag)
	}
}

// hide skips an element. One that is never closed would take the rest of the text along, so it is not one.
func (c *cleaner) hide(tag html.Token) {
	last, known := c.lastEnd[tag.Data]
	if !known {
		last = len(c.source)
		for last >= 0 && !hasPrefixFold(c.source[last:], "</"+tag.Data) {
			last = strings.LastIndex(c.source[:last], "</")
		}
		c.lastEnd[tag.Data] = last
	}
	if last < c.to || tag.Data == "plaintext" {
		c.tokens.NextIsNotRawText()
		c.stray()
		return
	}
	c.refuse()
	if tag.Data == "iframe" {
		address, _ := c.address(attribute(tag, "src"))
		c.link(address, attribute(tag, "title"))
	}
	for kind := c.next(); kind != html.ErrorToken; kind = c.next() {
		if name, _ := c.tokens.TagName(); kind == html.EndTagToken && string(name) == tag.Data {
			return
		}
	}
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// link stands in for what may not be loaded.
func (c *cleaner) link(address, label string) {
	if address == "" || slices.Contains(c.open, "a") {
		c.text(cmp.Or(label, address))
		return
	}
	// A player would hide the link.
	if i := slices.IndexFunc(c.open, func(name string) bool { return name == "audio" || name == "video" }); i >= 0 {
		c.closeTo(i)
	}
	c.out.WriteString(`<a href="` + html.EscapeString(address) + `">`)
	c.text(cmp.Or(label, address))
	c.out.WriteString("</a>")
}

func (c *cleaner) element(tag html.Token) {
	name := tag.Data
	attributes, keep := c.attributes(tag)
	if !keep || !c.makeRoom(name) || len(c.open) >= maxDepth {
		return
	}
	c.out.WriteString("<" + name)
	for _, a := range attributes {
		c.out.WriteString(" " + a.Key + `="` + html.EscapeString(a.Val) + `"`)
	}
	c.out.WriteByte('>')
	if roles()[name] != void {
		c.open = append(c.open, name)
		if tag.Type == html.SelfClosingTagToken && slices.Contains(c.open, "math") {
			c.closeTo(len(c.open) - 1)
		}
	}
}

// makeRoom closes what a browser would close before an element, so that no later
// end tag reaches the page around it. It reports whether the element can stand here.
func (c *cleaner) makeRoom(name string) bool {
	if i := slices.Index(c.open, "math"); i >= 0 && roles()[name] != formula {
		c.closeTo(i)
	}
	switch name {
	case "h1", "h2", "h3", "h4", "h5", "h6":
		c.closeNearest(" h1 h2 h3 h4 h5 h6 ", " td th ")
	case "rp", "rt":
		if len(c.open) == 0 || !among(" ruby rp rt ", c.open[len(c.open)-1]) {
			return false
		}
		c.closeNearest(" rp rt ", " ruby ")
	case "a":
		c.closeNearest(" a ", " td th ")
	case "li":
		c.closeNearest(" li ", " ol ul td th ")
	case "dd", "dt":
		c.closeNearest(" dd dt ", " dl td th ")
	case "table":
		c.closeNearest(" table ", " td th caption ")
	case "caption", "thead", "tbody", "tfoot", "tr", "td", "th":
		parents := " table "
		switch name {
		case "td", "th":
			parents = " table thead tbody tfoot tr "
		case "tr":
			parents = " table thead tbody tfoot "
		}
		parent := c.nearest(parents, "")
		if parent >= 0 {
			c.closeTo(parent + 1)
		}
		return parent >= 0
	}
	if roles()[name] == block || name == "hr" {
		c.closeNearest(" p ", "")
	}
	return true
}

func (c *cleaner) end(name string) {
	if roles()[name] == unknown {
		c.stray()
	}
	c.closeNearest(" "+name+" ", "")
}

// nearest returns the depth of the innermost open element among names, or -1
// if there is none inside the innermost among limits.
func (c *cleaner) nearest(names, limits string) int {
	for i, name := range slices.Backward(c.open) {
		if among(names, name) {
			return i
		} else if among(limits, name) {
			break
		}
	}
	return -1
}

func (c *cleaner) closeNearest(names, limits string) {
	if i := c.nearest(names, limits); i >= 0 {
		c.closeTo(i)
	}
}

func (c *cleaner) closeTo(depth int) {
	for _, name := range slices.Backward(c.open[depth:]) {
		c.out.WriteString("</" + name + ">")
	}
	c.open = c.open[:depth]
}
