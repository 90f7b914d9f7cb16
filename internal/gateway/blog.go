package gateway

import (
	"io"
	"net/http"
	"strings"
)

const (
	blogRoot = "/blog"
	// blogMCP is the one path under blogRoot that is not for the public.
	blogMCP = blogRoot + "/mcp"
)

// blogRoutes returns all that the blog's own address serves. Nothing there
// depends on a token or a cookie, so it answers for any host and origin.
func (g *Gateway) blogRoutes() http.Handler {
	site := http.NewServeMux()
	for _, server := range g.opts.Catalog.Servers() {
		for _, route := range server.Routes {
			if _, path, _ := strings.Cut(route.Pattern, "/"); route.Public && isUnder("/"+path, blogRoot, "/robots.txt") {
				site.HandleFunc(route.Pattern, forStrangers("site", g.serverRoute(route)))
			}
		}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch r.URL.Path {
		case "/":
			http.Redirect(w, r, blogRoot, http.StatusFound)
			return
		case "/robots.txt":
			if _, pattern := site.Handler(r); pattern == "" {
				_, _ = io.WriteString(w, "User-agent: *\nAllow: /\n")
				return
			}
		}
		site.ServeHTTP(w, r)
	})
}
