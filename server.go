package crow

import (
	"context"
	"io/fs"
	"net/http"
	"time"
)

// A Factory declares a server. It must do no I/O: the services in env are
// ready by the time a tool, job or route runs, and not before.
type Factory func(env *Env) Server

// A Server is one area of Crow, such as memory or projects. An incomplete or
// clashing declaration stops the program at start.
type Server struct {
	// Name is the server's address: `crow stdio NAME`, /NAME/mcp. It consists
	// of lower-case letters, digits and hyphens.
	Name string
	// Aliases are other names that reach it on every surface.
	Aliases []string
	// Summary says in one sentence what the server is for.
	Summary string
	// Category gives the server a router tool of its own, crow_NAME. Other
	// servers are reached through crow_tools, and cost no context.
	Category bool
	// Needs names the variables, such as an API key, without which the server
	// cannot work. If one has no value as Crow starts, the server keeps its
	// tables and offers nothing else, and whoever asks for it is told which.
	Needs []string
	// Files holds migrations/*.sql. They run once each, in the order of their
	// names, and each commits together with its version number. It may also hold
	// pages/*.html, the templates of Panels, and skill.md, which tells a model
	// when and how to use the tools.
	Files fs.FS

	Tools       []Tool
	Collections []Collection
	Undoable    []Undoable
	Portable    []Portable
	Prompts     []Prompt
	Resources   []Resource
	Routes      []Route
	Panels      []Panel
	Importers   []Importer
	Jobs        []Job

	// Commands are tools that only the owner can run, and only at the command line:
	// crow_NAME_add is `crow NAME add`. Required parameters are its words, and the
	// others its flags.
	Commands []Tool

	// Resolvers let a parameter that is an [ID] take a name too, in the tools
	// of every server. The key is the parameter, such as "project_id". For an
	// unknown name the function returns a [NotFound] error with the nearest.
	Resolvers map[string]func(ctx context.Context, name string) (ID, error)
	// Briefing, if set, returns what a model should know of this server's data
	// as a conversation starts: a heading as Text, and a few Items. It is part
	// of crow.md, unless it has no Items.
	Briefing func(ctx context.Context) (Result, error)
	// Instructions, if set, returns text that every client is given as it
	// connects, whichever server it connects to. It must not write.
	Instructions func(ctx context.Context) (string, error)
	// Erased, if set, hears of what is erased from any server's tables.
	Erased ErasureListener
	// Instances, if set, serves the instance_id of crow_tools. At most one server has it.
	Instances Instances
}

// A Prompt is a message that a person can pick from their client's menu.
type Prompt struct {
	Name    string
	Summary string
	// Args are the prompt's arguments, all optional.
	Args []PromptArg
	Get  func(ctx context.Context, args map[string]string) (string, error)
}

// A PromptArg names and explains one argument of a [Prompt].
type PromptArg struct {
	Name string
	Doc  string
}

// A Resource is a document that a client can read by its URI.
type Resource struct {
	URI     string
	Name    string
	Summary string
	MIME    string
	Read    func(ctx context.Context) (string, error)
}

// A Route is an HTTP endpoint on the gateway. Unless it is Public, a request
// needs a bearer token. Its context carries the [Caller]. A transfer may take
// any time, as long as it makes progress.
type Route struct {
	// Pattern is a pattern of [http.ServeMux], such as "GET /crow.md".
	Pattern string
	// Serve answers the request. If it returns an error before writing, the
	// gateway answers with the status that fits the error's [Kind].
	Serve func(w http.ResponseWriter, r *http.Request) error
	// Public opens the route to anyone, and a token that is sent is ignored. The
	// caller is a stranger, with no project and no tool: Serve decides for itself
	// what the request has a right to, and reads that with [AsOwner]. Its own SQL
	// is not checked for it. Public routes under /blog are also served on the
	// blog's own address.
	Public bool
	// MaxBody is the most bytes that a request may send, by default 4 MiB. If it
	// is negative, Serve must set a limit itself.
	MaxBody int64
}

// A Job is background work. Of all the gateways and stdio servers that share
// a database, one at a time holds a job's lease and runs it: first soon after
// it takes the lease, then with a pause of Every between runs. An error is
// logged, and the job runs again.
type Job struct {
	Name  string
	Every time.Duration
	Run   func(ctx context.Context) error
}
