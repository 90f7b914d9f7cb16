package gateway

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/oauth"
)

// A door makes the checks that come before any route: where a request was
// sent, which page sent it, how it arrived and how large it is.
type door struct {
	config Config
	// names are the gateway's host names, besides the loopback ones.
	names []string
	// exposed admits any IP address as a host. DNS rebinding needs a name, and
	// behind NAT or in a container we cannot know our own address.
	exposed bool
	// ownLimit, if set, picks out the requests whose route limits the body itself.
	ownLimit func(*http.Request) bool
	next     http.Handler
}

func newDoor(config Config, exposed bool, next http.Handler) *door {
	d := &door{config: config, names: []string{hostName(config.Bind)}, exposed: exposed, next: next}
	if config.PublicURL != nil {
		d.names = append(d.names, hostName(config.PublicURL.Host))
	}
	if machine, err := os.Hostname(); err == nil && exposed {
		machine = hostName(machine)
		short, _, _ := strings.Cut(machine, ".")
		d.names = append(d.names, machine)
		for _, private := range []string{"", ".local", ".lan", ".home", ".home.arpa", ".internal"} {
			d.names = append(d.names, short+private)
		}
	}
	return d
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	origin := r.Header.Get("Origin")
	funnelled := len(r.Header.Values("Tailscale-Funnel-Request")) > 0
	switch {
	case funnelled && isUnder(r.URL.Path, blogMCP):
		refuse(w, http.StatusForbidden, "forbidden", "this path is closed to Tailscale Funnel: the blog's tools are also at "+Prefix("blog")+"/mcp")
	case funnelled && !isPublic(r.URL.Path) && !isUnder(r.URL.Path, d.config.FunnelPaths...):
		refuse(w, http.StatusForbidden, "forbidden",
			"this path is closed to Tailscale Funnel: reach it over the tailnet, or add it to GATEWAY_FUNNEL_PUBLIC_PREFIXES")
	case !d.admitsHost(hostName(r.Host)):
		refuse(w, http.StatusForbidden, "forbidden",
			fmt.Sprintf("the host %.60q is not one of this gateway's names: to use it, set CROW_GATEWAY_URL", r.Host))
	case oauth.AllowsAnyOrigin(r.URL.Path):
		if !answerCORS(w, r, "*") {
			d.admit(w, r)
		}
	case slices.Contains(d.config.Origins, origin) && !isUnder(r.URL.Path, nest.Root):
		if !answerCORS(w, r, origin) {
			d.admit(w, r)
		}
	case origin != "" && !d.isOwnOrigin(origin, r.Host):
		refuse(w, http.StatusForbidden, "forbidden",
			fmt.Sprintf("pages from %.60q may not call this gateway: CORS_ALLOWED_ORIGINS can open all but the Nest to them", origin))
	default:
		d.admit(w, r)
	}
}

func (d *door) admit(w http.ResponseWriter, r *http.Request) {
	// Each of the Nest's forms has a limit of its own, which an upload raises.
	if r.ContentLength == 0 || isUnder(r.URL.Path, nest.Root) || d.ownLimit != nil && d.ownLimit(r) || limitBody(w, r, maxBody) {
		d.next.ServeHTTP(w, r)
	}
}

func (d *door) admitsHost(name string) bool {
	if isLoopback(name) || slices.Contains(d.names, name) {
		return true
	}
	_, err := netip.ParseAddr(name)
	return d.exposed && err == nil
}

// isOwnOrigin reports whether a page comes from this gateway or from the
// client's own machine.
func (d *door) isOwnOrigin(origin, host string) bool {
	if d.config.PublicURL != nil && origin == oauth.Origin(d.config.PublicURL) {
		return true
	}
	u, err := url.Parse(origin)
	return err == nil && u.Host != "" && (strings.EqualFold(u.Host, host) || isLoopback(hostName(u.Host)))
}

// answerCORS lets an origin read the answer. It reports whether
// the request was a preflight, which needs no more.
func answerCORS(w http.ResponseWriter, r *http.Request, origin string) (done bool) {
	h := w.Header()
	h.Set("Vary", "Origin")
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After")
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	h.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	h.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// hostName returns the name or address in host, without a port.
func hostName(host string) string {
	if _, err := netip.ParseAddr(host); err != nil {
		host = (&url.URL{Host: host}).Hostname()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return name == "localhost" || (err == nil && address.IsLoopback())
}

// isPublic reports whether a path is meant for the whole internet.
func isPublic(p string) bool {
	return isUnder(p, blogRoot, "/.well-known", "/robots.txt", "/sitemap.xml", "/favicon.ico", "/manifest.json")
}

func isUnder(p string, prefixes ...string) bool {
	p = path.Clean(p) + "/"
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(p, strings.TrimSuffix(path.Join("/", prefix), "/")+"/")
	})
}
