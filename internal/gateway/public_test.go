package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

// withRoutes is the blog with routes that say who called and how much they sent.
func withRoutes(env *crow.Env) crow.Server {
	tell := func(w http.ResponseWriter, r *http.Request) error {
		n, err := io.Copy(io.Discard, r.Body)
		if err != nil {
			return err
		}
		c := crow.CallerOf(r.Context())
		_, err = fmt.Fprintf(w, "via=%s rights=%v owner=%v bytes=%d", c.Via,
			c.Contact == 0 || c.Reaches(0) || c.Granted("blog") || !c.ReadOnly, !crow.CallerOf(crow.AsOwner(r.Context())).Limited(), n)
		return err
	}
	server := blog(env)
	server.Routes = []crow.Route{
		{Pattern: "GET /blog/{slug}", Public: true, Serve: tell},
		{Pattern: "GET /blog/private", Serve: tell},
		{Pattern: "PUT /put/usual", Public: true, Serve: tell},
		{Pattern: "PUT /put/more", MaxBody: 5 << 20, Serve: tell},
		{Pattern: "PUT /put/any", Public: true, MaxBody: -1, Serve: tell},
	}
	return server
}

func publicSite(t *testing.T, settings ...string) *site {
	s := &site{t: t, web: &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
	s.Crow = crowtest.New(t, withRoutes)
	s.Setenv("PORT", "0")
	for i := 0; i < len(settings); i += 2 {
		s.Setenv(settings[i], settings[i+1])
	}
	s.token = s.Token()
	s.start()
	return s
}

func TestAPublicRouteHasAStrangerAsItsCaller(t *testing.T) {
	s := publicSite(t)
	for _, token := range []string{"", "Bearer wrong", "Bearer " + s.token} {
		s.get("/blog/hello", "Authorization", token).want(200, "via=public rights=false owner=true")
	}
	s.get("/blog/private", "Authorization", "").want(401)
	s.get("/blog/mcp", "Authorization", "").want(401)
}

func TestFunnelReachesTheBlogButNotItsTools(t *testing.T) {
	s := publicSite(t, "GATEWAY_FUNNEL_PUBLIC_PREFIXES", "/blog")
	s.get("/blog/hello", "Tailscale-Funnel-Request", "?1").want(200)
	for _, path := range []string{"/blog/mcp", "/blog/%6dcp", "/blog-mcp/mcp"} {
		s.post(path, hello).want(200)
		s.post(path, hello, "Tailscale-Funnel-Request", "?1").want(403)
	}
}

func TestARouteSetsItsOwnLimitOnBodies(t *testing.T) {
	s := publicSite(t)
	for _, tc := range []struct {
		path         string
		size, status int
	}{{"usual", 4 << 20, 200}, {"usual", 4<<20 + 1, 413}, {"more", 5 << 20, 200}, {"more", 5<<20 + 1, 413}, {"any", 6 << 20, 200}} {
		r := s.request(http.MethodPut, "/put/"+tc.path, strings.Repeat("x", tc.size))
		r.ContentLength = -1
		s.send(r).want(tc.status)
	}
}

func TestTheBlogsAddressServesNothingElse(t *testing.T) {
	s := publicSite(t, "CROW_BLOG_ADDRESS", "127.0.0.1:0")
	ask := func(method, path string) answer {
		r := s.request(method, path, "")
		r.URL.Host, r.Host = strings.TrimSuffix(strings.TrimPrefix(s.gateway.BlogURL(), "http://"), "/blog"), "words.example"
		return s.send(r)
	}
	ask("GET", "/blog/hello").want(200, "via=site rights=false")
	ask("GET", "/blog/private").want(200, "rights=false") // the public route takes it as a slug
	ask("GET", "/").want(302, `"/blog"`)
	ask("GET", "/robots.txt").want(200, "User-agent")
	ask("POST", "/blog/mcp").want(405)
	for _, path := range []string{"/dashboard", "/dashboard/login", "/health", "/router/mcp", "/blog-mcp/mcp", "/token", "/put/any", "/.well-known/oauth-authorization-server"} {
		for _, method := range []string{"GET", "POST", "PUT"} {
			ask(method, path).want(404)
		}
	}
}

func TestGatewayURLNamesARunningGateway(t *testing.T) {
	c := crowtest.New(t, blog)
	other := c.Another()
	want := func(t *testing.T, url string) {
		t.Helper()
		if got := other.Env.GatewayURL(t.Context()); got != url {
			t.Errorf("got %q, want %q", got, url)
		}
	}
	t.Run("its own address", func(t *testing.T) {
		url, _ := c.In(t).Gateway()
		want(t, url)
	})
	c.Setenv("CROW_GATEWAY_URL", "https://crow.example/")
	want(t, "")
	c.Gateway()
	want(t, "https://crow.example")
}
