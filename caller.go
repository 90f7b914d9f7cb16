package crow

import (
	"context"
	"slices"
	"strings"
)

// A Caller is whoever made a request.
type Caller struct {
	// Name is the name of the caller's token or, over stdio, the name that the
	// client gave itself.
	Name string
	// Via is the way in: "stdio", "http", "cli", "nest" or [ViaInstance]. On a public
	// [Route] it is "public", or "site" if the request came to the blog's own address.
	Via string
	// Contact is the person on whose behalf the call is made. Zero is the owner.
	Contact ID
	// Projects, unless it is nil, lists the only projects that the caller may
	// see and change. What belongs to no project is then out of reach too.
	Projects []ID
	// ReadOnly keeps the caller to the tools whose effect is [Reads] alone.
	ReadOnly bool
	// Only, unless it is nil, lists all that the caller may use: whole servers,
	// as "memory", and single actions, as "projects/add_note".
	Only []string
	// Closed lists the tables that search and the journal keep from the caller.
	// Crow fills it in for each call, with those of every other server that the
	// caller does not have whole.
	Closed []string
}

// AsOwner returns a context whose caller has the same Name and Via, and all of
// the owner's rights. A public [Route] uses it for the one thing that it has
// found the request to have a right to: by a signature, or because the owner
// published it.
func AsOwner(ctx context.Context) context.Context {
	c := CallerOf(ctx)
	return WithCaller(ctx, Caller{Name: c.Name, Via: c.Via})
}

// Limited reports whether the caller has any of Projects, ReadOnly and Only.
func (c Caller) Limited() bool { return c.Projects != nil || c.ReadOnly || c.Only != nil }

// Granted reports whether the caller's Only covers a whole server, as "memory",
// or an action, as "memory/get_memory". Crow has checked that of the tool that
// runs. A tool asks before it does what is another action's job.
func (c Caller) Granted(name string) bool {
	server, _, _ := strings.Cut(name, "/")
	return c.Only == nil || slices.Contains(c.Only, name) || slices.Contains(c.Only, server)
}

// Sees reports whether a table is not Closed.
func (c Caller) Sees(table string) bool { return !slices.Contains(c.Closed, table) }

// Within returns the filter for the rows that the caller's Projects allow,
// where column holds a row's project.
func (c Caller) Within(column string) Filter {
	if c.Projects == nil {
		return Filter{}
	}
	return Filter{}.And(column+" IN (SELECT value FROM json_each(?))", JSONList(c.Projects))
}

// Reaches reports whether the caller's Projects allow a project, or for zero
// what belongs to none.
func (c Caller) Reaches(project ID) bool {
	return c.Projects == nil || slices.Contains(c.Projects, project)
}

type callerKey struct{}

// WithCaller returns a context whose calls are made by c.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerOf returns the caller of the request that ctx belongs to. In a job it
// is the zero Caller.
func CallerOf(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}
