// Package gateway serves Crow over HTTP: every MCP mode in every protocol
// revision, the servers' own routes, /health, OAuth and the Nest.
//
//	g, err := gateway.Listen(config, gateway.Options{...})
//	err = g.Serve(ctx) // until ctx ends
package gateway

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/oauth"
	"github.com/crow-mcp/crow/internal/owner"
	"github.com/crow-mcp/crow/internal/surface"
)

// The gateway's limits. docs/reference/limits.md states them too.
const (
	maxBody   = 4 << 20
	maxHeader = 64 << 10
	// maxKept bounds each kind of thing that a client can walk away from: idle
	// sessions, open streams and idle connections.
	maxKept = 256

	headerTimeout = 10 * time.Second
	readTimeout   = 2 * time.Minute // for each stride of a route's or a page's body
	writeTimeout  = time.Minute     // for each write, so that a stream can last
	idleTimeout   = 2 * time.Minute
)

// Options are the parts that a gateway serves.
type Options struct {
	Env      *crow.Env
	Catalog  *catalog.Catalog
	Surfaces *surface.Set
	// Owner guards the consent page.
	Owner *owner.Owner
	// Nest serves everything else under /dashboard, and guards itself.
	Nest http.Handler
	// Health returns the damage that the database has met, if any.
	Health func() error
	// Leases is the folder in which [Running] finds this gateway, if any.
	Leases string
}

// A Gateway is an HTTP server on its open ports.
type Gateway struct {
	opts      Options
	config    Config
	main      *port
	blog      *port // nil unless the blog has its own address
	withdraw  func()
	tokens    *auth.Tokens
	oauth     *oauth.Server
	failures  throttle // of wrong tokens
	strangers throttle // of registrations and requests for consent
	sessions  sessions
	legacy    sync.Map // sessionKey to *legacySession
	streams   queue[*stream]

	// closing ends as a shutdown begins.
	closing      context.Context
	beginClosing context.CancelFunc
}

// Listen opens the ports. If it cannot, the [crow.Unavailable] error names the
// cause and the way out. The caller must go on to [Gateway.Serve].
func Listen(config Config, opts Options) (*Gateway, error) {
	g := &Gateway{opts: opts, config: config, tokens: auth.NewTokens(opts.Env)}
	routes, ownLimit, err := g.routes()
	if err != nil {
		return nil, err
	}
	if g.main, err = openPort(net.JoinHostPort(config.Bind, strconv.Itoa(config.Port)), "--bind or --port", opts.Env.Log); err != nil {
		return nil, err
	}
	door := newDoor(config, g.Exposed(), routes)
	door.ownLimit = ownLimit
	g.main.server.Handler = door
	if config.BlogAddress != "" {
		if g.blog, err = openPort(config.BlogAddress, "--blog-address", opts.Env.Log); err != nil {
			_ = g.main.listener.Close()
			return nil, err
		}
		g.blog.server.Handler = g.blogRoutes()
	}
	g.closing, g.beginClosing = context.WithCancel(context.Background())
	g.withdraw = func() {}
	if opts.Leases != "" {
		if withdraw, err := announce(opts.Leases, g.BaseURL()); err != nil {
			opts.Env.Log.Warn("links to files will not lead to this gateway", "error", err)
		} else {
			g.withdraw = withdraw
		}
	}
	return g, nil
}

// URL returns the gateway's address for a client on this machine, such as
// "http://127.0.0.1:3001".
func (g *Gateway) URL() string { return g.main.url() }

// BaseURL returns the address at which the owner reaches the gateway.
func (g *Gateway) BaseURL() string {
	if g.config.PublicURL != nil {
		return g.config.PublicURL.String()
	}
	return g.URL()
}

// BlogURL returns the blog's own address, or "" if it has none.
func (g *Gateway) BlogURL() string {
	if g.blog == nil {
		return ""
	}
	return g.blog.url() + blogRoot
}

// Exposed reports whether other machines can reach the main port.
func (g *Gateway) Exposed() bool { return !g.main.listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

// Serve answers requests until ctx ends. It then closes the ports and the open
// streams, gives calls that are under way [Config.Drain] to finish, cancels
// the rest, and returns nil.
func (g *Gateway) Serve(ctx context.Context) (err error) {
	defer reserveHeadroom()()
	ports := []*port{g.main}
	if g.blog != nil {
		ports = append(ports, g.blog)
	}
	var running sync.WaitGroup
	stopped := make(chan error, len(ports))
	for _, p := range ports {
		running.Go(func() { stopped <- p.server.Serve(p.listener) })
	}
	select {
	case <-ctx.Done():
	case err = <-stopped:
		err = fmt.Errorf("accept connections: %w", err)
	}
	g.withdraw()
	g.beginClosing()
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), g.config.Drain)
	defer cancel()
	for _, p := range ports {
		running.Go(func() {
			if !p.close(drain) {
				g.opts.Env.Log.Warn("stopped before every call had finished", "waited", g.config.Drain)
			}
		})
	}
	running.Wait()
	g.sessions.closeAll()
	return err
}
