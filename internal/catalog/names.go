package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/params"
	"github.com/crow-mcp/crow/internal/suggest"
)

// maxNameText is the longest JSON string that is taken for a name.
const maxNameText = 2000

// A resolver is one of a server's Resolvers.
type resolver struct {
	server  *Server
	resolve func(ctx context.Context, name string) (crow.ID, error)
}

// ResolveID returns the id that text stands for in a parameter: the number
// that it is, or else the item that a server's resolver knows by that name.
func (c *Catalog) ResolveID(ctx context.Context, parameter, text string) (crow.ID, error) {
	return c.resolveID(ctx, nil, parameter, text)
}

// resolveID uses another server's resolver only for a caller who has all of
// that server, since its errors name what it holds.
func (c *Catalog) resolveID(ctx context.Context, running *Server, parameter, text string) (crow.ID, error) {
	id, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "#"), 10, 31)
	if err == nil || text == "" {
		return crow.ID(id), nil
	}
	if r, ok := c.resolvers[suggest.Key(parameter)]; ok && (r.server == running || r.server.wholly(crow.CallerOf(ctx))) {
		return r.resolve(ctx, text)
	}
	return 0, crow.Errorf(crow.Invalid, "%s must be an integer, not %.40q", parameter, text)
}

// withIDs replaces each name that stands for an id.
func (c *Catalog) withIDs(ctx context.Context, a *Action, args params.Args) (params.Args, error) {
	for i, arg := range args {
		if arg.Value.Kind() != '"' || len(arg.Value) > maxNameText || c.resolvers[suggest.Key(arg.Name)].server == nil || !a.Params.Takes(arg.Name) {
			continue
		}
		text, err := (&params.Args{arg}).TakeText(arg.Name)
		if _, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || notNumber == nil {
			continue // decoding says what is wrong with it, if anything
		}
		id, err := c.resolveID(ctx, a.Server, arg.Name, text)
		if err != nil {
			return nil, err
		}
		args = slices.Clone(args)
		args[i].Value = jsontext.Value(strconv.FormatInt(int64(id), 10))
	}
	return args, nil
}
