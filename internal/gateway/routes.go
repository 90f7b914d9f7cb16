package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/surface"
)

// routes returns every route. One that does not pass through withToken is
// open to anyone whom the door admits. ownLimit picks out the requests whose
// route limits the body itself.
func (g *Gateway) routes() (all http.Handler, ownLimit func(*http.Request) bool, err error) {
	defer func() { // ServeMux panics on a pattern that is malformed or taken
		if problem := recover(); problem != nil {
			err = fmt.Errorf("a server declares a bad route: %v", problem)
		}
	}()
	mux := http.NewServeMux()
	g.oauth = g.newOAuth()
	g.oauth.Mount(mux)
	mux.HandleFunc("GET /health", g.health())
	for prefix, mode := range g.prefixes() {
		g.mount(mux, prefix, mode)
	}
	if mode, ok := g.prefixes()[Prefix("blog")]; ok {
		// With no method, the pattern would clash with that of the site's posts.
		for _, method := range []string{"GET ", "POST ", "DELETE "} {
			mux.HandleFunc(method+blogMCP, g.withToken(g.streamable(mode)))
		}
	}
	declared := map[string]bool{}
	for _, server := range g.opts.Catalog.Servers() {
		for _, route := range server.Routes {
			declared[route.Pattern] = true
			if route.Public {
				mux.HandleFunc(route.Pattern, forStrangers("public", g.serverRoute(route)))
			} else {
				mux.HandleFunc(route.Pattern, g.withToken(g.serverRoute(route)))
			}
		}
	}
	return g.withNest(mux), func(r *http.Request) bool {
		_, pattern := mux.Handler(r)
		return declared[pattern]
	}, nil
}

func (g *Gateway) mount(mux *http.ServeMux, prefix, mode string) {
	mux.HandleFunc(prefix+"/mcp", g.withToken(g.streamable(mode)))
	mux.HandleFunc("GET "+prefix+"/sse", g.withToken(g.legacyStream(prefix, mode)))
	mux.HandleFunc("POST "+prefix+"/messages", g.withToken(g.legacyMessage(mode)))
}

// withChanging adds /NAME for outside servers and /tools-NAME for clients.json.
// The names come and go, so the routes are made for the request, whatever name
// it has: only a token holder learns which exist.
func (g *Gateway) withChanging(fixed *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mux := fixed
		if prefix, mode := g.changingMode(r.URL.Path); mode != "" {
			if _, pattern := fixed.Handler(r); pattern == "" {
				mux = http.NewServeMux()
				g.mount(mux, prefix, mode)
			}
		}
		mux.ServeHTTP(w, r)
	})
}

// changingMode returns the mode that a path could be an endpoint of, or "" if
// only a fixed route can serve it.
func (g *Gateway) changingMode(path string) (prefix, mode string) {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+"
	mode, end, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	prefix = "/" + mode
	if end != "mcp" && end != "sse" && end != "messages" || strings.Trim(mode, nameCharacters) != "" || strings.Trim(mode, ".") == "" || isPublic(prefix) {
		return "", ""
	}
	if short := strings.TrimSuffix(mode, "-mcp"); Prefix(short) == prefix {
		mode = short
	}
	if mode == surface.Router || mode == surface.Core {
		return "", ""
	}
	if _, err := g.opts.Catalog.Server(mode); err == nil {
		return "", ""
	}
	return prefix, mode
}

// Prefix returns the path under which the router or a server is served.
func Prefix(name string) string {
	if isPublic("/"+name) || "/"+name == nest.Root { // /blog is the site; its tools are under /blog-mcp
		name += "-mcp"
	}
	return "/" + name
}

// prefixes returns the mode that each path prefix serves.
func (g *Gateway) prefixes() map[string]string {
	modes := map[string]string{"/tools": "tools"}
	if !g.config.NoRouter {
		modes["/router"] = "router"
	}
	for _, server := range g.opts.Catalog.Ready().Servers() {
		for _, name := range append([]string{server.Name}, server.Aliases...) {
			modes[Prefix(name)] = server.Name
		}
	}
	if memory, ok := modes["/memory"]; ok {
		modes[""] = memory
	}
	return modes
}

// forStrangers is what withToken is to a route that needs no token.
func forStrangers(via string, next http.HandlerFunc) http.HandlerFunc {
	stranger := crow.Caller{Name: "stranger", Via: via, Contact: -1, Projects: []crow.ID{}, ReadOnly: true, Only: []string{}}
	return func(w http.ResponseWriter, r *http.Request) {
		reply := &replyWriter{ResponseWriter: w}
		defer reply.finish()
		next(reply, r.WithContext(crow.WithCaller(r.Context(), stranger)))
	}
}

func (g *Gateway) serverRoute(route crow.Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, no-cache")
		allowSlowBody(w, r)
		if route.MaxBody >= 0 && !limitBody(w, r, cmp.Or(route.MaxBody, maxBody)) {
			return
		}
		err := g.opts.Catalog.Guard(r.Context(), route.Pattern, func() error {
			err := route.Serve(w, r)
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				return &crow.Error{Kind: crow.Invalid, Err: err} // not a fault of Crow's
			}
			return err
		})
		if err == nil {
			return
		}
		if w.(*replyWriter).hasBegun() {
			panic(http.ErrAbortHandler) // so that half an answer cannot pass for a whole one
		}
		fail(w, err)
	}
}
