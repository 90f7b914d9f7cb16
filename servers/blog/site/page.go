package site

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// templates holds each kind of page in its frame.
var templates = sync.OnceValue(func() map[string]*template.Template {
	functions := template.FuncMap{"tagPath": tagPath, "direction": direction}
	all := map[string]*template.Template{}
	for _, name := range []string{"list", "post", "song", "setlist", "missing"} {
		all[name] = template.Must(template.New(name).Funcs(functions).ParseFS(files, "templates/frame.html", "templates/"+name+".html"))
	}
	return all
})

func tagPath(tag string) string { return "/blog/tag/" + url.PathEscape(tag) }

// A page is what a renderer says of its page.
type page struct {
	Title, Description string
	// Path is the page's canonical address.
	Path string
	// Home opens the page with the blog's name and tagline.
	Home bool
	// Post is set on the page of a post or song.
	Post *card
	// Main is for the page's own template.
	Main any
}

// A frame is a page and what stands around it.
type frame struct {
	page
	Settings         posts.Settings
	Origin, Backdrop string
	Sheets           []string
	Has              sections
}

func (v visit) html(name string, p page) (*document, error) {
	f := frame{
		page: p, Settings: v.settings, Origin: v.origin, Backdrop: mediaPath(v.backdrop),
		Sheets: []string{"/blog/assets/site.css?v=" + builtInSheet().digest},
	}
	if v.settings.CustomCSS != "" && !strings.HasPrefix(p.Path+"/", songbookPath+"/") {
		f.Sheets = append(f.Sheets, "/blog/assets/custom.css?v="+digest([]byte(v.settings.CustomCSS)))
	}
	var err error
	if f.Has, err = v.sections(); err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if err := templates()[name].ExecuteTemplate(&body, "frame", f); err != nil {
		return nil, err
	}
	return newDocument("text/html; charset=utf-8", body.Bytes()), nil
}

// sections says which parts the blog has, besides its posts.
type sections struct{ Songs, Episodes bool }

func (v visit) sections() (sections, error) {
	songs, err := v.posts.Count(v.ctx, posts.Query{Tag: posts.SongTag})
	if err != nil {
		return sections{}, err
	}
	episodes, err := v.posts.Count(v.ctx, posts.Query{Tag: posts.PodcastTag})
	return sections{songs > 0, episodes > 0}, err
}

func (v visit) missing() (*document, error) {
	doc, err := v.html("missing", page{Title: "Page not found"})
	if err == nil {
		doc.status = http.StatusNotFound
	}
	return doc, err
}

// A card is a post as pages and feeds show it.
type card struct {
	posts.Post
	// Published is in the owner's time zone.
	Published time.Time
	// Cover is the path of a picture, or "".
	Cover string
}

func (v visit) card(p posts.Post) card {
	p.Author = cmp.Or(p.Author, v.settings.Author)
	return card{p, p.PublishedAt.In(v.Now().Location()), mediaPath(p.CoverKey)}
}

func (v visit) cards(list []posts.Post) []card { return crow.Map(list, v.card) }

// changed is when the post was last published or edited.
func (c card) changed() time.Time { return max(c.PublishedAt, c.UpdatedAt).In(time.UTC) }

// page returns the post's own page.
func (c card) page(main any) page {
	return page{Title: c.Title, Description: c.Excerpt, Path: c.Path(), Post: &c, Main: main}
}

func mediaPath(key string) string { return crow.FactIf(key != "", prose.MediaPath(key)) }
