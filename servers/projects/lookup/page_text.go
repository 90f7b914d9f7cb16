package lookup

import (
	"slices"
	"strings"

	"codeberg.org/readeck/go-readability/v2/render"
	"golang.org/x/net/html"
)

// readable returns a page and its text, less what its markup sets apart as not
// being content. It keeps whatever is in doubt, since a quote may come from there.
// It changes doc.
//
// Of go-readability it uses only the renderer: the package that scores
// paragraphs would cost every start of Crow 0.7 ms and 1.7 MB.
func readable(doc *html.Node) (content *html.Node, text string) {
	prune(doc, false)
	whole := render.InnerText(doc)
	for n := range doc.Descendants() {
		if isMain(n) {
			if text := render.InnerText(n); 4*len(text) > len(whole) {
				return n, text
			}
			break
		}
	}
	return doc, whole
}

func prune(parent *html.Node, inContent bool) {
	for _, n := range slices.Collect(parent.ChildNodes()) {
		switch {
		case n.Type != html.ElementNode:
		case isFurniture(n, inContent):
			parent.RemoveChild(n)
		case n.Data == "sup":
			markRaised(n)
		default:
			prune(n, inContent || isMain(n) || slices.Contains([]string{"article", "section", "blockquote"}, n.Data))
		}
	}
}

func isMain(n *html.Node) bool {
	return n.Type == html.ElementNode && (n.Data == "main" || attr(n, "role") == "main")
}

func isFurniture(n *html.Node, inContent bool) bool {
	switch n.Data {
	case "html", "body": // Some are hidden until a script has run.
		return false
	case "nav", "dialog", "noscript", "template", "button", "select", "textarea", "title":
		return true
	case "header", "footer", "aside":
		if !inContent {
			return true
		}
	}
	hidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" })
	return hidden || strings.Contains(strings.ReplaceAll(attr(n, "style"), " ", ""), "display:none") ||
		slices.Contains([]string{"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu"}, attr(n, "role"))
}

// markRaised keeps raised digits apart from their neighbours: a link becomes the
// footnote [2], and anything else the power ².
func markRaised(sup *html.Node) {
	text := strings.TrimSpace(render.InnerText(sup))
	if text == "" || strings.Trim(text, "0123456789-−") != "" {
		return
	}
	linked := sup.Parent.Data == "a"
	for sup.FirstChild != nil {
		linked = linked || sup.FirstChild.Data == "a"
		sup.RemoveChild(sup.FirstChild)
	}
	if linked {
		text = "[" + text + "]"
	} else {
		text = strings.Map(raise, text)
	}
	sup.AppendChild(&html.Node{Type: html.TextNode, Data: text})
}

func raise(r rune) rune {
	if r < '0' || r > '9' {
		return '⁻'
	}
	return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
