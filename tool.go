package crow

import (
	"context"
	"reflect"
)

// An Effect says what a tool does to the world. MCP annotations, token scopes
// and the activity log follow from it. A tool has exactly one of Reads, Adds
// and Changes, and may have Reaches as well.
type Effect uint8

// The effects.
const (
	Reads   Effect = 1 << iota // leaves the owner's data as it is
	Adds                       // makes something new, and alters nothing
	Changes                    // may alter or remove what exists
	Reaches                    // contacts something outside Crow
)

// The names in [Tool.Covers] of a server's Instructions and Briefing.
const (
	CoversInstructions = "(instructions)"
	CoversBriefing     = "(briefing)"
)

// A Tool is one thing that a model can do. Make it with [NewTool].
type Tool struct {
	Name    string
	Summary string
	Effect  Effect
	// Help is longer guidance. It costs no context until crow_discover shows it.
	// Its first line says what the tool is for, in the words that people use,
	// and is searched by meaning. Any further lines say how to call it.
	Help string
	// Common puts the tool's signature, not just its name, in the router's
	// description.
	Common bool
	// InProjects promises that the tool keeps to [Caller.Projects]. A caller with
	// that limit can use no other tool. If every tool of a server makes the
	// promise, it stands for the server's prompts, resources, routes,
	// instructions, briefing and resolvers too.
	InProjects bool
	// Covers names what else of its server gives no more than the tool does:
	// prompts by name, resources by URI, routes by pattern, [CoversInstructions]
	// and [CoversBriefing]. A caller who may use the tool may read them. Otherwise
	// they are only for a caller who has the whole server.
	Covers []string

	// Input is the struct type that Run and Preview are given a pointer to.
	Input   reflect.Type
	Run     func(ctx context.Context, in any) (Result, error)
	Preview func(ctx context.Context, in any) (string, error)
}

// NewTool declares a tool. Its name starts with "crow_". Its summary is one
// short sentence, paid for in every conversation that lists the tool.
//
// The fields of the struct In are its parameters, and run receives them
// decoded and checked. Embedded structs lend their fields. These tags apply:
//
//	json     the name; with ",omitempty" the parameter is optional
//	max      the most characters, the highest number, or the most items of a list
//	min      the fewest characters or the lowest number; 0 if absent
//	itemmax  max for each item of a list
//	enum     the allowed strings, separated by commas
//	default  the value of an absent parameter, which makes it optional
//	join     for a string, what joins the items of a list that is sent in its place
//	also     another name that models guess for it, which is taken but not shown
//	doc      help for the model
//
// A field is a string, bool, int, int64, float64, [ID], [Tags], [Object],
// struct, or a slice of these. A pointer is optional, and nil when absent.
// Each string, number and list needs max or enum, or Crow refuses to start.
// A required string is never blank. An optional value that is not a pointer
// and has no default may be sent as "" or 0, which mean absent.
func NewTool[In any](name, summary string, effect Effect, run func(context.Context, In) (Result, error)) Tool {
	return Tool{Name: name, Summary: summary, Effect: effect, Input: reflect.TypeFor[In](), Run: untyped(run)}
}

// NewGatedTool declares a tool that acts only when it is called twice. It
// gains the parameter confirm_token. The first call returns the text of
// preview and a token, which lasts a minute and works once, for the same
// arguments and preview, in any Crow process. The second call runs preview
// again, so that a missing target is reported as such, and then run.
//
// Where preview returns "", the call needs no confirmation.
func NewGatedTool[In any](name, summary string, effect Effect,
	preview func(context.Context, In) (string, error), run func(context.Context, In) (Result, error),
) Tool {
	t := NewTool(name, summary, effect, run)
	t.Preview = untyped(preview)
	return t
}

// WithHelp returns the tool with [Tool.Help] set.
func (t Tool) WithHelp(help string) Tool {
	t.Help = help
	return t
}

// AsCommon returns the tool with [Tool.Common] set.
func (t Tool) AsCommon() Tool {
	t.Common = true
	return t
}

// Covering returns the tool with [Tool.Covers] set.
func (t Tool) Covering(names ...string) Tool {
	t.Covers = names
	return t
}

// InProjects returns the tools with [Tool.InProjects] set.
func InProjects(tools ...Tool) []Tool {
	return Map(tools, func(t Tool) Tool {
		t.InProjects = true
		return t
	})
}

func untyped[In, Out any](f func(context.Context, In) (Out, error)) func(context.Context, any) (Out, error) {
	return func(ctx context.Context, in any) (Out, error) { return f(ctx, *in.(*In)) }
}
