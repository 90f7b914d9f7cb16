package nest

import (
	"cmp"
	"html/template"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

// A Page is content for [Nest.Frame].
type Page struct {
	// Status is 200 by default.
	Status int
	// Title is the page's heading too.
	Title string
	// Body follows the heading. It may use the classes of docs/reference/pages.md.
	Body template.HTML
	// Bare shows the page as one card, with no menu and nothing of the owner's.
	Bare bool
}

// Frame answers with a page that is not a panel's, such as sign-in or consent.
func (n *Nest) Frame(w http.ResponseWriter, r *http.Request, p Page) {
	p.Body = part("heading", p.Title) + p.Body
	n.write(w, r, p, true)
}

// layout is what the frame's template is given.
type layout struct {
	Page
	Narrow bool
	Theme  string
	Assets map[string]asset
	Menu   [2][]menuItem // the owner's data, then the platform
	Token  string
	Flash  string
	Undo   template.HTML
}

type menuItem struct {
	Title, Path, Icon string
	Current           bool
}

func (n *Nest) write(w http.ResponseWriter, r *http.Request, p Page, narrow bool) {
	l := layout{Page: p, Narrow: narrow, Theme: theme(r), Assets: assets()}
	if !p.Bare {
		done := n.flashes.take(w, r)
		l.Token, l.Flash, l.Undo = n.Token(r.Context()), done.Text, n.undoButton(r, done.Act)
		for _, panel := range n.panels {
			group := &l.Menu[0]
			if panel.platform {
				group = &l.Menu[1]
			}
			if !panel.Unlisted {
				current := strings.HasPrefix(r.URL.Path+"/", panel.path()+"/")
				*group = append(*group, menuItem{panel.Title, panel.path(), cmp.Or(panel.Icon, icon(panel.ID)), current})
			}
		}
	}
	protect(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_, _ = io.WriteString(w, string(part("layout", l)))
}

func (n *Nest) undoButton(r *http.Request, act crow.Act) template.HTML {
	if act == (crow.Act{}) {
		return ""
	}
	return part("undo", map[string]any{"Path": undoPath, "Token": n.Token(r.Context()), "From": r.URL.RequestURI(), "Act": act})
}

// protect sets the headers of every answer.
func protect(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; "+
		"connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

var parts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"icon": icon}).ParseFS(files, "templates/*.html"))
})

// part renders one of the Nest's own templates.
func part(name string, data any) template.HTML {
	var out strings.Builder
	if err := parts().ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // they and their data are all in this package
	}
	return template.HTML(out.String())
}

// icon returns the drawing for a panel that brings none, or for a control.
func icon(name string) string {
	switch name {
	case "logout":
		return "M10 4H5v16h5M15 8l4 4-4 4M9 12h10"
	case "menu":
		return "M4 7h16M4 12h16M4 17h16"
	}
	return "M5 5h5v5H5zM14 5h5v5h-5zM5 14h5v5H5zM14 14h5v5h-5z"
}
