package catalog

import (
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/suggest"
)

// Resolve finds the declared action that a caller means. The name may be in any letter
// case or style, with or without "crow_", with "server/" before it, and without
// the server's name where the tool's name repeats it. The category is a hint,
// and may be empty or wrong. The error for an unknown name gives the nearest.
func (c *Catalog) Resolve(category, name string) (*Action, error) {
	if a := c.lookUp(category, name); a != nil {
		return a, nil
	}
	return nil, c.unknown(c.home(category, name), name)
}

// home returns the declared server that a name or else its category points to, or nil.
func (c *Catalog) home(category, name string) *Server {
	if before, _, ok := strings.Cut(name, "/"); ok && c.server(before) != nil {
		return c.server(before)
	}
	return c.server(category)
}

func (c *Catalog) lookUp(category, name string) *Action {
	if len(name) > 4*maxName {
		return nil
	}
	home := c.home(category, name)
	if before, after, ok := strings.Cut(name, "/"); ok && c.server(before) != nil {
		name = after
	}
	key := suggest.Key(name)
	keys := []string{key, strings.TrimPrefix(key, "crow")}
	if home != nil {
		// Within media, add_source means media_add_source, whoever else has an add_source.
		keys = append(keys, suggest.Key(home.Name)+keys[1])
	}
	var elsewhere *Action
	for _, key := range keys {
		if a := c.actions[key]; a != nil && a.Server == home {
			return a
		} else if elsewhere == nil {
			elsewhere = a
		}
	}
	if elsewhere == nil && home == nil {
		return c.only(keys[1])
	}
	return elsewhere
}

// only returns the action that is named by its server and key, such as media_feed
// for feed, unless the name of another action holds the key too.
func (c *Catalog) only(key string) (found *Action) {
	for _, s := range c.servers {
		for _, a := range s.Actions {
			switch short := suggest.Key(a.Short); {
			case !strings.Contains(short, key):
			case found != nil || short != suggest.Key(s.Name)+key:
				return nil
			default:
				found = a
			}
		}
	}
	return found
}

// maxNamed is the most outside tools that an error lists.
const maxNamed = 30

func (c *Catalog) unknown(home *Server, name string) error {
	var actions []*Action
	if before, after, ok := strings.Cut(name, "/"); ok && home != nil && (home.Outside != nil || c.server(before) != nil) {
		name = after
	}
	home = c.inView(home)
	if home != nil {
		actions = append(actions, home.Actions...) // first, so that they win a tie
	}
	for _, s := range c.servers {
		if s != home {
			actions = append(actions, s.Actions...)
		}
	}
	if i := suggest.Nearest(strings.TrimPrefix(name, "crow_"), shortNames(actions)); i >= 0 {
		return crow.Errorf(crow.NotFound, "Unknown action %.60q. Did you mean %s?", name, actions[i].usage())
	}
	if home != nil {
		return crow.Errorf(crow.NotFound, "Unknown action %.60q. The actions of %s are: %s.", name, home.Name, clipBytes(oneLine(strings.Join(shortNames(home.Actions), ", ")), maxUsage))
	}
	return crow.Errorf(crow.NotFound, "Unknown action %.60q.", name)
}

func shortNames(actions []*Action) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.Short
	}
	return names
}
