// Package surface offers the catalog as MCP servers, in several modes: the
// router, crow-core, each server by itself, and "tools".
//
//	server, err := surface.New(cat, options).ServerFor(ctx, "router")
//
// A mode only decides which tools are listed and which action a name means.
// Every call then takes the catalog's path.
package surface

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/discovery"
	"github.com/crow-mcp/crow/internal/skills"
)

// The modes that are not a server's name.
const (
	Router = "router"       // a tool for each category, crow_tools and crow_discover
	Core   = "core"         // one server's tools, and others on demand
	Tools  = catalog.Others // every tool of the servers that are not categories, outside ones too
)

// maxText is where clients cut a tool's description and a server's instructions.
const maxText = 2048

// Options are the settings of a [Set]. Each but Finder may be left out.
type Options struct {
	// Finder answers the queries of crow_discover.
	Finder *discovery.Finder
	// Skills are served as prompts, and by crow_discover.
	Skills *skills.Library
	// Version is reported to clients.
	Version string
	// Getenv returns a setting, such as CROW_DEFAULT_SERVER.
	Getenv func(string) string
	// Home is the folder that holds clients.json.
	Home string
	// Log receives the SDK's warnings and errors.
	Log *slog.Logger
}

// A Set makes the MCP servers of one catalog. It is safe for concurrent use.
type Set struct {
	cat      *catalog.Catalog
	options  Options
	narrowed bool // cat is a limited caller's view
	watcher  *watcher
	limited  sync.Map // the modes of callers with limits

	mu      sync.Mutex
	servers map[string]*mcp.Server // by the mode's own name
}

// New returns the surfaces of cat. Each is built when it is first asked for.
func New(cat *catalog.Catalog, o Options) *Set {
	if o.Getenv == nil {
		o.Getenv = func(string) string { return "" }
	}
	if o.Version == "" {
		o.Version = "dev"
	}
	return &Set{cat: cat.Ready(), options: o, watcher: &watcher{}, servers: map[string]*mcp.Server{}}
}

// A mode is one way to offer the catalog.
type mode struct {
	// tools are listed at start.
	tools []*mcp.Tool
	// servers lend their prompts and resources.
	servers []*catalog.Server
	// call runs a tool, listed or not.
	call callFunc
	// attach is set by a mode whose list of tools changes.
	attach func(*mcp.Server)
	// more, if set, returns further tools for ctx's caller, as things stand.
	more func(ctx context.Context) ([]*mcp.Tool, error)
	// list, if set, returns what to list in place of the tools that were added since.
	list func(req mcp.Request, added []*mcp.Tool) []*mcp.Tool
}

// ServerFor returns the MCP server of a mode: [Router], [Core], [Tools], a
// declared or outside server's name or alias, or "tools-NAME" for an entry of clients.json.
// It returns the same one each time, except for Core,
// which is new each time and meant for one client. It fails if the mode, or
// Core's CROW_DEFAULT_SERVER, names no server or one that lacks a variable.
// An outside server that ctx's caller may not use is unknown.
func (s *Set) ServerFor(ctx context.Context, mode string) (*mcp.Server, error) {
	name, err := s.NameOf(ctx, mode)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if server := s.servers[name]; server != nil {
		return server, nil
	}
	m, err := s.mode(name)
	if err != nil {
		return nil, err
	}
	server := s.newServer(name, m)
	server.AddReceivingMiddleware(s.serveSkills(name))
	if name != Core {
		s.servers[name] = server
	}
	return server, nil
}

// Tools returns what a mode lists at start. It fails as [Set.ServerFor] does, but
// gives no tools for a server that lacks a variable.
func (s *Set) Tools(mode string) ([]*mcp.Tool, error) {
	if mode != Router && mode != Core && mode != Tools && !IsFilter(mode) {
		switch server, err := s.cat.Lookup(context.Background(), mode); {
		case crow.KindOf(err) == crow.Unavailable:
			return nil, nil
		case err != nil:
			return nil, err
		case server.Outside != nil:
			return s.ownTools(server), nil
		}
	}
	m, err := s.mode(mode)
	return m.tools, err
}

// Instructions returns what a client of the mode is told as it connects.
func (s *Set) Instructions(ctx context.Context, mode string) string {
	var hint string
	switch {
	case mode == Router:
		hint = "Call a category's tool with action and params; crow_discover gives any action's parameters."
	case mode == Core && !crow.CallerOf(ctx).Limited():
		hint = "crow_server_status lists more servers; crow_activate_server adds their tools."
	default:
		return fmt.Sprintf("%.*s", maxText, s.cat.Instructions(ctx))
	}
	if text := s.cat.Instructions(ctx); text != "" {
		return fmt.Sprintf("%.*s\n%s", maxText-len(hint)-1, text, hint)
	}
	return hint
}

// NameOf returns a mode's own name, in place of an alias. It fails as [Set.ServerFor] does.
func (s *Set) NameOf(ctx context.Context, mode string) (string, error) {
	if mode == Router || mode == Core || mode == Tools {
		return mode, nil
	}
	server, err := s.cat.Lookup(ctx, mode)
	if crow.KindOf(err) == crow.NotFound && IsFilter(mode) {
		_, err := s.filter(mode)
		return mode, err
	}
	if err != nil {
		return "", err
	}
	return server.Name, nil
}

func (s *Set) mode(name string) (mode, error) {
	switch name {
	case Router:
		return s.router()
	case Core:
		return s.core()
	case Tools:
		return s.tools(name), nil
	}
	server, err := s.cat.Server(name)
	if err != nil && IsFilter(name) {
		return s.tools(name), nil
	} else if err != nil {
		return s.single(name), nil
	}
	return s.direct(server), nil
}

// allOthers returns all that crow_tools reaches for ctx's caller.
func (s *Set) allOthers(ctx context.Context) ([]*catalog.Server, error) {
	outside, err := s.cat.Outside(ctx)
	return append(s.others(), outside...), err
}

// others returns the declared servers that are not categories.
func (s *Set) others() []*catalog.Server {
	return slices.DeleteFunc(slices.Clone(s.cat.Servers()), func(server *catalog.Server) bool { return server.Category })
}
