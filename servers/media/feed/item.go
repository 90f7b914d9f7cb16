package feed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	ext "github.com/mmcdole/gofeed/extensions"
	jsonfeed "github.com/mmcdole/gofeed/json"
)

// The most characters in a title, a summary and a name, and the most categories.
const (
	maxTitle      = 500
	maxSummary    = 2000
	maxName       = 100
	maxCategories = 20
)

const untitled = "Untitled"

// An entry is an item as the parser gives it.
type entry struct {
	*gofeed.Item
	json      *jsonfeed.Item // nil in an XML feed
	id        string
	published time.Time
}

// item reports false for an entry with nothing in it.
func (e entry) item(base *url.URL) (Item, bool) {
	item := Item{ID: e.id, URL: e.link(base), Author: e.author(), Published: e.published, Categories: categories(e.Categories), Enclosure: e.enclosure(base)}
	if page, err := url.Parse(item.URL); err == nil && page.Host != "" {
		base = page
	}
	summary, content := e.bodies()
	if item.HTML = sanitise(content, base); hasImages(content) {
		item.Text = plain(content) // without the links that stand for them
	} else {
		item.Text = innerText(item.HTML)
	}
	item.Summary = clipped(item.Text, maxSummary)
	if summary != content {
		item.Summary = cmp.Or(clipped(plain(summary), maxSummary), item.Summary)
	}
	title := line(e.Title, maxTitle)
	if e.json != nil {
		title = clipped(e.Title, maxTitle)
	}
	item.Title = cmp.Or(title, clipped(item.Summary, maxName), clipped(cmp.Or(item.URL, item.Enclosure.URL), maxTitle))
	found := item.Title != "" || item.HTML != ""
	item.Title = cmp.Or(item.Title, untitled)
	return item, found
}

// bodies returns the summary and the content as HTML. Either stands in for the other.
func (e entry) bodies() (summary, content string) {
	if e.json != nil {
		summary, content = paragraphs(e.json.Summary), cmp.Or(e.json.ContentHTML, paragraphs(e.json.ContentText))
		return cmp.Or(summary, content), cmp.Or(content, summary)
	}
	summary = e.Description
	for _, description := range e.media("description") {
		summary = cmp.Or(summary, description.Value)
	}
	return asHTML(cmp.Or(summary, e.Content)), asHTML(cmp.Or(e.Content, summary))
}

// media returns the Media RSS elements of one name, grouped or not.
func (e entry) media(name string) []ext.Extension {
	all := slices.Clone(e.Extensions["media"][name])
	for _, group := range e.Extensions["media"]["group"] {
		all = append(all, group.Children[name]...)
	}
	return all
}

func (e entry) link(base *url.URL) string {
	var links []string
	for _, original := range e.Extensions["feedburner"]["origLink"] {
		links = append(links, original.Value)
	}
	for _, link := range append(append(links, e.Link), e.Links...) {
		if address := absolute(base, link); address != "" {
			return address
		}
	}
	return absolute(&url.URL{}, e.GUID)
}

func (e entry) author() string {
	var names []string
	for _, person := range e.Authors[:min(len(e.Authors), maxCategories)] {
		if name := line(cmp.Or(person.Name, person.Email), maxName); name != "" {
			names = append(names, name)
		}
	}
	return clipped(strings.Join(names, ", "), maxTitle)
}

func categories(raw []string) (names []string) {
	for _, name := range raw {
		name = line(name, maxName)
		if name != "" && len(names) < maxCategories && !slices.ContainsFunc(names, func(had string) bool { return strings.EqualFold(had, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// absolute resolves a link, and returns "" unless it leads to the web.
func absolute(base *url.URL, link string) string {
	link = strings.TrimSpace(link)
	u, err := base.Parse(link)
	if link == "" || err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.String()
}
