package nest_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/nest"
)

func TestPagesAndTabs(t *testing.T) {
	c, _ := start(t)
	for i := range 60 {
		c.Call("add_recipe", crow.Args{"title": fmt.Sprint("Soup ", i), "course": "soup"})
	}
	c.Want(c.Page(list+"/").HTML, `aria-current="page">All`)
	page := c.Page(list).Click("Soups").Click("Next")
	want(t, page.Path, list+"?course=soup&offset=50")
	c.Want(page.HTML, "51–60 of 60", `aria-current="page">Soups`)
	c.WantNo(page.Text, "Next")
	want(t, page.Click("Previous").Path, list+"?course=soup")
	want(t, c.Page(list+"?offset=900").Click("Previous").Path, list+"?offset=10")
}

func TestErrorPages(t *testing.T) {
	c, _ := start(t)
	for path, status := range map[string]int{
		"/dashboard/nowhere":          http.StatusNotFound,
		list + "/7":                   http.StatusNotFound,
		list + "/seven":               http.StatusUnprocessableEntity,
		list + "?course=%ff":          http.StatusUnprocessableEntity,
		list + "/broken":              http.StatusInternalServerError,
		list + "/careless?title=Stew": http.StatusInternalServerError,
	} {
		page := c.TryPage(path)
		want(t, page.Status, status)
		c.WantNo(page.Text, "secret detail")
	}
	c.Fail(crow.NotFound, "get_recipe", crow.Args{"id": 1})
}

func TestUploadAndDownload(t *testing.T) {
	c, _ := start(t)
	page := c.Page(list)
	saved := page.Submit("Shout", crow.Args{"file": crowtest.File{Name: "crème.txt", Content: "whisk"}})
	want(t, saved.HTML, "WHISK")
	want(t, saved.Header.Get("Content-Disposition"), "attachment; filename*=utf-8''cr%C3%A8me.txt")
	c.Want(page.Submit("Shout", nil).HTML, `role="alert">Choose a file.`)
	large := page.Submit("Shout", crow.Args{"file": crowtest.File{Name: "a.txt", Content: strings.Repeat("a", 5000)}})
	want(t, large.Status, http.StatusRequestEntityTooLarge)
	c.Want(large.Text, "5,000 bytes")
}

func TestTheme(t *testing.T) {
	c, _ := start(t)
	page := c.Page(list).Submit("Dark", nil)
	c.Want(page.HTML, `data-theme="dark"`)
	c.WantNo(page.Submit("System", nil).HTML, "data-theme")
}

func TestOnlyAssetsAreOpenToAll(t *testing.T) {
	c, _ := start(t)
	page := c.Page(list)
	c.Want(page.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	want(t, page.Header.Get("Cache-Control"), "no-store")
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		apptest.Of(c).Dashboard().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	assets := regexp.MustCompile(`/dashboard/_/nest\.[^"]+`).FindAllString(page.HTML, -1)
	want(t, len(assets), 3)
	for _, path := range assets {
		want(t, get(path).Code, http.StatusOK)
		c.Want(get(path).Header().Get("Cache-Control"), "immutable")
	}
	for _, path := range []string{"/dashboard", list, "/dashboard/_/nest.css", "/dashboard/_/undo"} {
		c.Want(get(path).Header().Get("Location"), "/dashboard/login")
	}
}

func TestAFormLeadsNowhereElse(t *testing.T) {
	c, _ := start(t)
	handler := apptest.Of(c).Nest.Handler(func(next http.Handler) http.Handler { return next })
	for _, field := range []string{"_next", "_from"} {
		for _, address := range []string{"//elsewhere.invalid", "https://elsewhere.invalid/dashboard", `/dashboard/../\elsewhere.invalid`, `/dashboard#/../\elsewhere.invalid`} {
			form := url.Values{"_tool": {"list_recipes"}, field: {address}}
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, list, strings.NewReader(form.Encode()))
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			handler.ServeHTTP(w, r)
			c.WantNo(w.Header().Get("Location"), "elsewhere")
		}
	}
}

func TestABadPanelIsRefused(t *testing.T) {
	c, _ := start(t)
	view := func(pattern string) crow.View { return crow.Show(pattern, "T", "t.html", "t") }
	for cause, p := range map[string]crow.Panel{
		"lower-case": {ID: "A/b", Title: "T"},
		"taken":      {ID: "recipes", Title: "T"},
		"is taken":   {ID: "login", Title: "T"},
		"starts":     {ID: "a", Title: "T", Views: []crow.View{view("/")}},
		"conflicts":  {ID: "a", Title: "T", Views: []crow.View{view("GET /{a}"), view("GET /{b}")}},
	} {
		_, err := nest.New(nest.Options{Env: c.Env, Catalog: apptest.Of(c).Catalog, Panels: []crow.Panel{p}})
		c.Want(fmt.Sprint(err), cause)
	}
}

// BenchmarkPage renders 50 rows, each with a form.
func BenchmarkPage(b *testing.B) {
	c, _ := start(b)
	for range crow.PageSize {
		c.Call("add_recipe", crow.Args{"title": "Dal"})
	}
	handler := apptest.Of(c).Nest.Handler(func(next http.Handler) http.Handler { return next })
	for b.Loop() {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, list, nil))
	}
}
