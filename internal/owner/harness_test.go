package owner_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/owner"
)

const password = "four plain words here"

// A site is an Owner in front of one page, which shows its CSRF token.
type site struct {
	*crowtest.Crow
	*owner.Owner
	t   *testing.T
	mux *http.ServeMux
}

func newSite(t *testing.T, settings map[string]string) *site {
	c := crowtest.NewWith(t, settings)
	s := &site{c, owner.New(c.Env), t, http.NewServeMux()}
	s.Frame = func(w http.ResponseWriter, _ *http.Request, page owner.Page) {
		w.WriteHeader(page.Status)
		fmt.Fprintf(w, "<h1>%s</h1>%s", page.Title, page.Body)
	}
	s.Mount(s.mux)
	s.mux.Handle("/dashboard/", s.Require(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, owner.CSRFToken(r.Context()))
	})))
	return s
}

func (s *site) token(link string, err error) string {
	if err != nil {
		s.t.Fatal(err)
	}
	_, token, _ := strings.Cut(link, "token=")
	return token
}

func (s *site) newToken() string { return s.token(s.SetupLink(s.t.Context(), "http://crow")) }

// claim sets the password, and returns the browser that did.
func (s *site) claim() *browser {
	b := s.browser()
	b.want(http.StatusSeeOther, b.setUp(s.newToken()))
	return b
}

type browser struct {
	*site
	header  http.Header
	cookies map[string]*http.Cookie
}

func (s *site) browser() *browser { return &browser{s, http.Header{}, map[string]*http.Cookie{}} }

type reply = *httptest.ResponseRecorder

func (b *browser) do(method, path string, fields ...string) reply {
	form := url.Values{}
	for pair := range slices.Chunk(fields, 2) {
		form.Set(pair[0], pair[1])
	}
	r := httptest.NewRequestWithContext(b.t.Context(), method, "/dashboard"+path, strings.NewReader(form.Encode()))
	r.RemoteAddr, r.Header = "127.0.0.1:1", b.header.Clone()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, c := range b.cookies {
		r.AddCookie(c)
	}
	w := httptest.NewRecorder()
	b.mux.ServeHTTP(w, r)
	for _, c := range w.Result().Cookies() {
		b.cookies[c.Name] = c
	}
	return w
}

func (b *browser) get(path string) reply { return b.do(http.MethodGet, path) }

// post sends a form with its CSRF token.
func (b *browser) post(path string, fields ...string) reply {
	return b.do(http.MethodPost, path, append(fields, "csrf", b.get("/page").Body.String())...)
}

func (b *browser) setUp(token string) reply {
	return b.post("/setup", "token", token, "password", password, "confirm", password)
}

func (b *browser) logIn(password string) reply { return b.post("/login", "password", password) }

func (b *browser) want(status int, got reply) string {
	b.t.Helper()
	if got.Code != status {
		b.t.Fatalf("got %d, want %d: %s", got.Code, status, got.Body)
	}
	return got.Body.String()
}

func (b *browser) wantIn(in bool) {
	b.t.Helper()
	if got := b.get("/page").Code == http.StatusOK; got != in {
		b.t.Fatalf("signed in: %t, want %t", got, in)
	}
}

func find(pattern, text string) string {
	return regexp.MustCompile(pattern).FindStringSubmatch(text)[1]
}
