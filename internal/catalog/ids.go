package catalog

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/params"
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
	if r, ok := c.resolvers[parameter]; ok && (r.server == running || r.server.wholly(crow.CallerOf(ctx))) {
		return r.resolve(ctx, text)
	}
	return 0, crow.Errorf(crow.Invalid, "%s must be an integer, not %.40q", parameter, text)
}

// withIDs replaces each name that stands for an id.
func (c *Catalog) withIDs(ctx context.Context, a *Action, args params.Args) (params.Args, error) {
	for i, arg := range args {
		if arg.Value.Kind() != '"' || len(arg.Value) > maxNameText {
			continue
		}
		parameter := c.resolvable(a, arg.Name)
		if parameter == "" {
			continue
		}
		text, err := (&params.Args{arg}).TakeText(arg.Name)
		if _, notNumber := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || notNumber == nil {
			continue // decoding says what is wrong with it, if anything
		}
		id, err := c.resolveID(ctx, a.Server, parameter, text)
		if err != nil && !strings.HasPrefix(err.Error(), strings.TrimSuffix(parameter, "_id")) { // unless it names it already
			return nil, fmt.Errorf("%s: %w", arg.Name, err)
		} else if err != nil {
			return nil, err
		}
		args = slices.Clone(args)
		args[i].Value = jsontext.Value(strconv.FormatInt(int64(id), 10))
	}
	return args, nil
}

// resolvable returns the parameter whose resolver knows what an argument names, or
// "". It goes by the field that the argument is for, so project and, in
// update_project, id both take the names that project_id does.
func (c *Catalog) resolvable(a *Action, argument string) string {
	field := a.input.Meant(argument)
	if field == nil || field.Type != params.Integer {
		return ""
	}
	if _, ok := c.resolvers[field.Name]; ok {
		return field.Name
	}
	for parameter := range c.resolvers {
		if a.input.Meant(parameter) == field {
			return parameter
		}
	}
	return ""
}
