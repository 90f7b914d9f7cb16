// Package site serves the public blog: its pages, songbook, feeds and media.
//
// It reads posts through [posts.Public] alone, so that no route can show a
// draft, a private post or one for peers. Rendered answers are kept in memory
// until the blog changes, in any process.
package site

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/storage/backgrounds"
)

type site struct {
	*crow.Env
	posts posts.Public
	cache *cache
}

// Routes returns the routes of the public site. It does no I/O.
func Routes(env *crow.Env) []crow.Route {
	s := &site{Env: env, posts: posts.PublicOf(env), cache: newCache(cacheBytes, env.Now)}
	get := func(path string, serve func(http.ResponseWriter, *http.Request) error) crow.Route {
		return crow.Route{Pattern: "GET " + path, Serve: serve, Public: true}
	}
	return []crow.Route{
		get("/blog", s.cached(visit.index, "page")),
		get("/blog/{slug}", s.cached(visit.post)),
		get("/blog/tag/{tag}", s.cached(visit.tag, "page")),
		get("/blog/songbook", s.cached(visit.songbook, "page")),
		get("/blog/songbook/{slug}", s.cached(visit.song, "key", "instrument")),
		get("/blog/songbook/setlist/{id}", s.cached(visit.setlist)),
		get("/blog/feed.xml", s.cached(visit.rss)),
		get("/blog/feed.atom", s.cached(visit.atom)),
		get("/blog/podcast.xml", s.cached(visit.podcast)),
		get("/blog/sitemap.xml", s.cached(visit.sitemap, "page")),
		get("/blog/discover.json", s.cached(visit.discover)),
		get("/blog/registry.json", s.cached(visit.registry)),
		get("/robots.txt", s.cached(visit.robots)),
		get("/blog/media/{key...}", s.media),
		get("/blog/assets/custom.css", s.cached(visit.customSheet)),
		get("/blog/assets/site.css", s.asset(builtInSheet)),
		get("/blog/assets/icon.svg", s.asset(icon)),
		get("/blog/{rest...}", s.cached(visit.elsewhere)),
	}
}

// A visit is all that a renderer may depend on. Whatever it has of the request
// is part of the key under which the answer is kept.
type visit struct {
	*site
	ctx context.Context
	// origin is what absolute links start with: "https://example.org".
	origin string
	// path is escaped, and pathValue gives its wildcards.
	path      string
	pathValue func(name string) string
	query     url.Values
	settings  posts.Settings
	edition
}

// A renderer makes an answer. A [crow.NotFound] error gives the one page that
// stands for everything missing or hidden.
type renderer func(visit) (*document, error)

// cached serves what render makes of the path and the named query parameters.
func (s *site) cached(render renderer, parameters ...string) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		v := visit{path: r.URL.EscapedPath(), pathValue: r.PathValue, query: url.Values{}}
		for _, name := range parameters {
			v.query.Set(name, r.URL.Query().Get(name))
		}
		doc, err := s.answer(r, v, render)
		if crow.KindOf(err) == crow.NotFound {
			return s.notFound(w, r)
		} else if err == nil {
			doc.send(w, r)
		}
		return err
	}
}

func (s *site) notFound(w http.ResponseWriter, r *http.Request) error {
	doc, err := s.answer(r, visit{}, visit.missing)
	if err == nil {
		doc.send(w, r)
	}
	return err
}

// answer returns the kept answer to a visit, or else completes the visit and renders it.
func (s *site) answer(r *http.Request, v visit, render renderer) (*document, error) {
	// Other requests may come to wait for this rendering, so it outlasts its own.
	v.site, v.ctx, v.origin = s, context.WithoutCancel(r.Context()), claimedOrigin(r)
	var err error
	if v.version, err = s.posts.Version(v.ctx); err != nil {
		return nil, err
	}
	if v.backdrop, err = backgrounds.Current(v.ctx, s.Env); err != nil {
		return nil, err
	}
	return s.cache.get(v.origin+" "+v.path+"?"+v.query.Encode(), acceptsGzip(r), v.edition, func() (doc *document, err error) {
		if v.origin == "" {
			v.origin = s.ownOrigin(v.ctx)
		}
		if v.settings, err = s.posts.Settings(v.ctx); err != nil {
			return nil, err
		}
		return render(v)
	})
}

var errNoPage = crow.Errorf(crow.NotFound, "there is no such page")

// elsewhere answers for the paths that no other route has.
func (v visit) elsewhere() (*document, error) {
	if path, ok := strings.CutSuffix(v.path, "/"); ok {
		return redirect(path), nil
	}
	return nil, errNoPage
}
