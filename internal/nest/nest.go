// Package nest serves the owner's pages under /dashboard: the panels that
// servers declare, inside one frame, with one way to send a form to a tool.
//
//	n, err := nest.New(nest.Options{Env: env, Catalog: c, Token: owner.CSRFToken})
//	mux.Handle("/dashboard/", n.Handler(o.Require))
//
// It does not decide who the owner is: that is the guard's job.
package nest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/nest/onsite"
	"github.com/crow-mcp/crow/internal/panics"
)

const (
	// Root is the path under which every page lies.
	Root = "/dashboard"
	// HomeID is the panel that comes first in the menu, and that Root leads to.
	HomeID = "nest"

	// own holds the Nest's own addresses. No panel can have this name.
	own         = Root + "/_"
	defaultBody = 4 << 20
)

// reserved are the pages of sign-in, which no panel may hide.
var reserved = []string{"login", "logout", "setup", "reset", "security"}

// Options are what a Nest is made from.
type Options struct {
	// Env's DB must come from [Watch].
	Env     *crow.Env
	Catalog *catalog.Catalog
	// Panels are the platform's own. Apart from Home, they follow the servers'.
	Panels []crow.Panel
	// Inserts are what any panel's templates may show.
	Inserts []Insert
	// Token returns the CSRF token of a request, which forms send as "csrf".
	Token func(ctx context.Context) string
}

// A Nest is the owner's pages.
type Nest struct {
	Options
	panels  []*panel
	inserts map[string]*panel // the templates of each insert, by its function
	mux     *http.ServeMux
	limits  map[string]int64 // View.MaxBody, by pattern
	flashes flashes
	unsent  unsentForms
}

type panel struct {
	crow.Panel
	platform bool
	pages    pages
}

// New checks the panels of the catalog's servers and of the options. It does no
// I/O and parses no template.
func New(o Options) (*Nest, error) {
	n := &Nest{Options: o, mux: http.NewServeMux(), limits: map[string]int64{}, inserts: map[string]*panel{}}
	for _, insert := range o.Inserts {
		n.inserts[insert.Func] = &panel{Panel: crow.Panel{Files: insert.Files, Funcs: insert.Funcs}}
	}
	for _, s := range o.Catalog.Servers() {
		for _, p := range s.Panels {
			if p.Files == nil {
				p.Files = s.Files
			}
			n.panels = append(n.panels, &panel{Panel: p})
		}
	}
	for _, p := range o.Panels {
		if p.ID == HomeID {
			n.panels = slices.Insert(n.panels, 0, &panel{Panel: p})
		} else {
			n.panels = append(n.panels, &panel{Panel: p, platform: true})
		}
	}
	for i, p := range n.panels {
		if err := n.mount(p, n.panels[:i]); err != nil {
			return nil, fmt.Errorf("panel %q: %w", p.ID, err)
		}
	}
	n.mux.Handle("POST "+undoPath, n.view(nil, (*visit).undo))
	n.mux.Handle("POST "+themePath, n.view(nil, (*visit).chooseTheme))
	n.mux.Handle("/", n.view(nil, (*visit).elsewhere))
	return n, nil
}

func (n *Nest) mount(p *panel, earlier []*panel) error {
	switch {
	case p.ID == "" || strings.Trim(p.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || p.Title == "":
		return errors.New("it needs a title, and an ID of lower-case letters, digits and hyphens")
	case slices.Contains(reserved, p.ID) || slices.ContainsFunc(earlier, func(e *panel) bool { return e.ID == p.ID }):
		return errors.New("its ID is taken")
	}
	for _, view := range p.Views {
		method, below, _ := strings.Cut(view.Pattern, " ")
		if method != http.MethodGet && method != http.MethodPost || !strings.HasPrefix(below, "/") || view.Serve == nil {
			return fmt.Errorf(`view %q needs a function, and a pattern that starts with "GET /" or "POST /"`, view.Pattern)
		}
		pattern := method + " " + p.path() + strings.TrimSuffix(strings.TrimSuffix(below, "{$}"), "/")
		n.limits[pattern] = view.MaxBody
		if err := panics.Catch(func() error { // a ServeMux refuses a pattern by panicking
			n.mux.Handle(pattern, n.view(p, func(v *visit) error { return view.Serve(v) }))
			return nil
		}); err != nil {
			return fmt.Errorf("view %q: %w", view.Pattern, err)
		}
	}
	return nil
}

func (p *panel) path() string { return Root + "/" + p.ID }

// Handler serves [Root] and all below it. Anyone may fetch the stylesheet, the
// script and the icon. Every other request goes through guard, which must admit
// only the owner and check the CSRF token; its body is limited before that.
func (n *Nest) Handler(guard func(http.Handler) http.Handler) http.Handler {
	guarded := guard(http.HandlerFunc(n.serve))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if serveAsset(w, r) {
			return
		}
		protect(w.Header())
		_, pattern := n.mux.Handler(r)
		if n.limits[pattern] < 0 {
			if streaming, ok := asStream(r); ok {
				guarded.ServeHTTP(w, streaming)
				return
			}
		}
		limit := cmp.Or(max(0, n.limits[pattern]), defaultBody)
		if r.ContentLength > limit {
			n.Frame(w, r, Page{Status: http.StatusRequestEntityTooLarge, Title: "That is too large", Bare: true, Body: part("too-large", size(limit))})
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, limit)
		guarded.ServeHTTP(w, r)
	})
}

// serve answers a request of the owner's.
func (n *Nest) serve(w http.ResponseWriter, r *http.Request) {
	r = r.WithContext(crow.WithCaller(r.Context(), crow.Caller{Name: "owner", Via: "nest"}))
	if kept := n.unsent.take(r); kept != nil {
		r = r.WithContext(context.WithValue(r.Context(), retryKey{}, kept))
	}
	handler := http.Handler(n.mux)
	if err := parseForm(r); err != nil {
		handler = n.view(nil, func(*visit) error { return err })
	} else if r.PostForm.Has(toolField) {
		handler = n.view(nil, (*visit).submit)
	}
	if r.MultipartForm != nil {
		defer func() { _ = r.MultipartForm.RemoveAll() }()
	}
	handler.ServeHTTP(w, r)
}

func parseForm(r *http.Request) error {
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(defaultBody)
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return crow.Errorf(crow.Invalid, "The request could not be read: %.200v.", err)
	}
	return nil
}

// elsewhere answers an address that no view has.
func (v *visit) elsewhere() error {
	to := strings.TrimSuffix(v.r.URL.EscapedPath(), "/")
	if to == Root && len(v.nest.panels) > 0 {
		to = v.nest.panels[0].path()
	}
	if to == v.r.URL.EscapedPath() || v.posted() {
		return crow.Errorf(crow.NotFound, "There is no page at this address.")
	}
	if v.r.URL.RawQuery != "" {
		to += "?" + v.r.URL.RawQuery
	}
	return v.Redirect(to, crow.Result{})
}

// within reports whether an address that a browser sent is a page of the Nest.
func within(text string) bool {
	_, ok := onsite.Under(Root, text)
	return ok
}

func size(bytes int64) string {
	if bytes >= 1<<20 {
		return fmt.Sprint(bytes>>20, " MiB")
	}
	return number(bytes) + " bytes"
}
