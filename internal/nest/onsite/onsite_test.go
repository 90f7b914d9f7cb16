package onsite_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/nest/onsite"
)

func TestUnder(t *testing.T) {
	for _, c := range []struct{ root, text, want string }{
		{"/nest", "/nest/a..b?q=1#top", "/nest/a..b?q=1#top"},
		{"/nest", `/nest#/../\other.test`, "/nest"},
		{"/nest", "/nested", ""},
		{"/nest", "/nest/%2e%2e/blog", ""},
		{"", "/blog", "/blog"},
		{"", "//other.test/blog", ""},
		{"", "/%2fother.test", ""},
		{"", `/\other.test`, ""},
		{"", "https://other.test/", ""},
	} {
		if got, ok := onsite.Under(c.root, c.text); got != c.want || ok != (c.want != "") {
			t.Errorf("%+v gave %q, %v", c, got, ok)
		}
	}
}

func FuzzUnder(f *testing.F) {
	for _, seed := range []string{"/nest/a?q=1#top", `/nest#/../\other.test`, "/nest/%2e%2e/blog", "/nest//./a", "/\t/other.test"} {
		f.Add(seed)
	}
	here := &url.URL{Scheme: "http", Host: "crow.test", Path: "/nest/page"}
	f.Fuzz(func(t *testing.T, text string) {
		for _, root := range []string{"", "/nest"} {
			page, ok := onsite.Under(root, text)
			if !ok {
				continue
			}
			w := httptest.NewRecorder()
			http.Redirect(w, &http.Request{URL: here}, page, http.StatusSeeOther)
			to, err := here.Parse(w.Header().Get("Location"))
			if err != nil || to.Host != here.Host || !strings.HasPrefix(to.Path+"/", root+"/") || strings.Contains(to.Path, `\`) {
				t.Errorf("%q leads out of %q, to %v (%v)", text, root, to, err)
			}
		}
	})
}
