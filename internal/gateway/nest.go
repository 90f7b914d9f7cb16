package gateway

import (
	"net/http"

	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/oauth"
	"github.com/crow-mcp/crow/internal/owner"
)

// withNest returns routes with the Nest added. No route can stand in for one of its pages.
func (g *Gateway) withNest(routes *http.ServeMux) http.Handler {
	routes.Handle("GET /{$}", http.RedirectHandler(nest.Root, http.StatusFound))
	routes.HandleFunc("GET /setup", func(w http.ResponseWriter, r *http.Request) {
		to := *r.URL
		to.Path = owner.SetupPath
		http.Redirect(w, r, to.RequestURI(), http.StatusFound)
	})
	pages := http.NewServeMux()
	pages.Handle("/", g.opts.Nest)
	pages.Handle(oauth.ConsentPattern, g.opts.Owner.Require(g.oauth.ConsentPage()))
	rest := g.withChanging(routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isUnder(r.URL.Path, nest.Root) {
			reply := &replyWriter{ResponseWriter: w}
			defer reply.finish()
			r = r.WithContext(r.Context()) // net/http must find its own body in the original
			allowSlowBody(w, r)
			pages.ServeHTTP(reply, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	})
}

func (g *Gateway) newOAuth() *oauth.Server {
	endpoints := map[string]string{}
	for prefix, mode := range g.prefixes() {
		endpoints[prefix+"/mcp"], endpoints[prefix+"/sse"] = mode, mode
	}
	if mode, ok := endpoints[Prefix("blog")+"/mcp"]; ok {
		endpoints[blogMCP] = mode
	}
	return oauth.New(oauth.Options{
		Env: g.opts.Env, Catalog: g.opts.Catalog, Tokens: g.tokens, Owner: g.opts.Owner,
		PublicURL: g.config.PublicURL, Endpoints: endpoints,
		Admit: func(r *http.Request) bool { return g.strangers.allow(r, g.opts.Env.Now()) },
	})
}
