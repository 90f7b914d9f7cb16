package crowtest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A Page is what the signed-in owner gets from the Nest, after any redirects.
type Page struct {
	Status int
	// Path is the page's address, with its query.
	Path   string
	Header http.Header
	// HTML is the whole answer.
	HTML string
	// Text is what can be read in <main>, with one space for any white space.
	Text string

	c    *Crow
	main *html.Node
}

// Page opens a page of the Nest, which must answer with status 200.
func (c *Crow) Page(path string) *Page {
	c.t.Helper()
	p := c.TryPage(path)
	if p.Status != http.StatusOK {
		c.t.Fatalf("%s has the status %d: %.2000s", path, p.Status, p.Text)
	}
	return p
}

// TryPage is [Crow.Page] for a page with any status.
func (c *Crow) TryPage(path string) *Page {
	c.t.Helper()
	return c.visit(httptest.NewRequestWithContext(c.t.Context(), http.MethodGet, path, nil))
}

func (c *Crow) visit(r *http.Request) *Page {
	c.t.Helper()
	for _, cookie := range c.world.cookies.Cookies(site) {
		r.AddCookie(cookie)
	}
	w := httptest.NewRecorder()
	c.app.Nest.Handler(func(next http.Handler) http.Handler { return next }).ServeHTTP(w, r)
	answer := w.Result()
	defer answer.Body.Close()
	c.world.cookies.SetCookies(site, answer.Cookies())
	if w.Code == http.StatusSeeOther {
		return c.TryPage(withoutFragment(w.Header().Get("Location")))
	}
	p := &Page{Status: w.Code, Path: r.URL.RequestURI(), Header: w.Header(), HTML: w.Body.String(), c: c}
	document, err := html.Parse(w.Body)
	c.must(err)
	p.main = append(find(document, "main"), document)[0]
	p.Text = textOf(p.main)
	return p
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// Click follows the first link with that text or, failing that, with that text in it.
func (p *Page) Click(text string) *Page {
	p.c.t.Helper()
	links := labelled(find(p.main, "a"), text)
	if len(links) == 0 {
		p.c.t.Fatalf("%s has no link %q: %.2000s", p.Path, text, p.Text)
	}
	return p.c.TryPage(p.resolve(attr(links[0], "href")))
}

// Within narrows the page to the smallest list item, table row, section,
// <details> or form that has text in it.
func (p *Page) Within(text string) *Page {
	p.c.t.Helper()
	var part *Page
	for _, n := range find(p.main, "li", "tr", "section", "article", "details", "form") {
		if all := textOf(n); strings.Contains(all, text) && (part == nil || len(all) < len(part.Text)) {
			part = new(*p)
			part.main, part.Text = n, all
		}
	}
	if part == nil {
		p.c.t.Fatalf("no part of %s has %q: %.2000s", p.Path, text, p.Text)
	}
	return part
}

// Value returns what the first visible control with that name holds.
func (p *Page) Value(name string) string {
	p.c.t.Helper()
	for _, control := range find(p.main, "input", "textarea", "select") {
		if attr(control, "name") == name && attr(control, "type") != "hidden" {
			return strings.Join(valuesOf(control), "")
		}
	}
	p.c.t.Fatalf("%s has no field %q", p.Path, name)
	return ""
}

func (p *Page) resolve(address string) string {
	p.c.t.Helper()
	here, err := site.Parse(p.Path)
	p.c.must(err)
	there, err := here.Parse(address)
	p.c.must(err)
	return there.RequestURI()
}

func find(root *html.Node, tags ...string) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(tags, n.Data) {
			found = append(found, n)
		}
	}
	return found
}

// labelled returns the nodes whose text is label, or else those that have it in their text.
func labelled(nodes []*html.Node, label string) []*html.Node {
	near := slices.DeleteFunc(nodes, func(n *html.Node) bool { return !strings.Contains(textOf(n), label) })
	if exact := slices.DeleteFunc(slices.Clone(near), func(n *html.Node) bool { return textOf(n) != label }); len(exact) > 0 {
		return exact
	}
	return near
}

func textOf(root *html.Node) string { return strings.Join(strings.Fields(rawText(root)), " ") }

func rawText(root *html.Node) string {
	var text strings.Builder
	for n := range root.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
		case slices.Contains([]string{"a", "bdi", "code", "em", "strong", "time", "mark"}, n.Data):
			text.WriteString(rawText(n))
		default:
			text.WriteString(" " + rawText(n) + " ")
		}
	}
	return text.String()
}

func has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
