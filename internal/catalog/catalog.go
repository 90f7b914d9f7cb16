// Package catalog holds every server's tools, and the one path that each call
// takes from any surface: resolve the name, check the caller, coerce and
// validate, confirm, run, record, and fit the result to the budget.
package catalog

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/suggest"
)

// Files holds the migrations of the catalog's tables.
//
//go:embed migrations
var Files embed.FS

// A Catalog is the declared servers, which do not change, and a way to the
// outside ones, which do.
type Catalog struct {
	env       *crow.Env
	declared  []*Server
	servers   []*Server           // those of them that this view has
	resolvers map[string]resolver // by parameter
	byName    map[string]*Server  // by the key of each name and alias
	actions   map[string]*Action  // by the key of each short name
	reader    *Action
	reach     *reach
	narrowed  bool // to a limited caller's view
}

// A Server is a declared or an outside server, with its tools ready to call.
type Server struct {
	crow.Server
	Actions []*Action
	// Outside is nil for a declared server.
	Outside *crow.Registration

	unset    []string     // of a declared server's Needs
	needless *atomic.Bool // set once an outside server is known to declare no variable
}

// reserved are the names of modes and routes, which no server may take.
var reserved = []string{"router", "core", "tools", "discover", "instances", "dashboard", "health", "api", "mcp", "sse", "crow"}

// New checks the declarations and compiles their tools. It does no I/O.
func New(env *crow.Env, declared []crow.Server) (*Catalog, error) {
	c := &Catalog{env: env, byName: map[string]*Server{}, actions: map[string]*Action{}}
	c.resolvers, c.reach = map[string]resolver{}, &reach{}
	var err error
	if c.reader, err = Compile(ReaderTool(env)); err != nil {
		return nil, err
	}
	for _, declaration := range declared {
		if err := c.add(&Server{Server: declaration}); err != nil {
			return nil, fmt.Errorf("server %q: %w", declaration.Name, err)
		}
	}
	c.servers = c.declared
	return c, nil
}

func (c *Catalog) add(s *Server) error {
	if s.Summary == "" {
		return errors.New("it needs a summary")
	}
	if s.Instances != nil && c.Instances() != nil {
		return errors.New("another server has Instances already")
	}
	for _, name := range append([]string{s.Name}, s.Aliases...) {
		if !madeOf(name, "-", 32) {
			return fmt.Errorf("the name %q must be 1 to 32 lower-case letters, digits and hyphens", name)
		}
		if c.byName[suggest.Key(name)] != nil || slices.Contains(reserved, name) {
			return fmt.Errorf("the name %q is taken", name)
		}
		c.byName[suggest.Key(name)] = s
	}
	for _, tool := range s.Tools {
		a, err := Compile(tool)
		if err != nil {
			return err
		}
		a.Server = s
		key := suggest.Key(a.Short)
		if c.actions[key] != nil || key == readerKey {
			return fmt.Errorf("tool %s is declared twice", a.Name)
		}
		c.actions[key] = a
		s.Actions = append(s.Actions, a)
	}
	for _, job := range s.Jobs {
		if !madeOf(job.Name, "-", 32) || job.Every <= 0 || job.Run == nil {
			return fmt.Errorf("job %q needs a name like a server's, a pause and a function", job.Name)
		}
	}
	for parameter, resolve := range s.Resolvers {
		c.resolvers[parameter] = resolver{s, resolve}
	}
	c.env.Log.Debug("server", "names", strings.Join(append([]string{s.Name}, s.Aliases...), ","))
	c.declared = append(c.declared, s)
	defer c.holdBack(s)
	return c.guardDocuments(s)
}

// madeOf reports whether name has up to limit lower-case letters, digits and
// marks, and nothing else.
func madeOf(name, marks string, limit int) bool {
	return name != "" && len(name) <= limit && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789"+marks) == ""
}
