package nest_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
)

func TestAFormIsKeptOnlyForItsBrowserAndNotForEver(t *testing.T) {
	c, _ := start(t)
	n := apptest.Of(c).Nest
	keep := func(from, accept, steps string) (page string, cookies []*http.Cookie) {
		form := url.Values{"_from": {from}, "_tool": {"add_recipe"}, "title": {"Dal"}, "_was.steps": {""}, "steps": {steps}}
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, list, strings.NewReader(form.Encode()))
		r.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {accept}}
		return n.Keep(w, r), w.Result().Cookies()
	}
	shows := func(cookies []*http.Cookie) bool {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, list, nil)
		r.Header.Set("Accept", "text/html")
		for _, cookie := range cookies {
			r.AddCookie(cookie)
		}
		n.Handler(func(next http.Handler) http.Handler { return next }).ServeHTTP(w, r)
		return strings.Contains(w.Body.String(), "Soak overnight")
	}

	page, ours := keep(list, "text/html", "Soak overnight")
	want(t, page, list)
	want(t, shows(nil), false)
	want(t, shows(ours), true)
	want(t, shows(ours), false)
	c.Fail(crow.NotFound, "get_recipe", crow.Args{"id": 1})

	for _, refused := range [][3]string{{"//elsewhere.invalid", "text/html"}, {list, "*/*"}, {list, "text/html", strings.Repeat("x", 4<<20)}} {
		page, _ := keep(refused[0], refused[1], refused[2])
		want(t, page, "")
	}
	for later, size := range map[int]int{64: 1, 3: 3 << 20} {
		_, ours = keep(list, "text/html", "Soak overnight")
		for range later {
			keep(list, "text/html", strings.Repeat("x", size))
		}
		want(t, shows(ours), false)
	}
}
