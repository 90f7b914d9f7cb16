package crow

import (
	"context"
	"encoding/json"
	"strings"
)

// Outside keeps what Crow reaches beyond itself: other MCP servers, and
// databases. Nothing is run or reached until the owner has approved it, which
// no server can do for them. An unknown name is [NotFound]. Only a server that
// lets a model register such things needs it, as projects does for its backends.
type Outside interface {
	// Register records one, or changes it, as part of tx. It runs nothing. A
	// new one waits for approval, and any change sends it back to waiting. A
	// Connection that could never be approved is [Invalid]. The kind
	// [OutsideURL], and a name that the owner has taken, are [Denied].
	Register(ctx context.Context, tx Tx, r Registration) error
	// Remove forgets what Register recorded, as part of tx, and every process
	// stops it. It is no error if there is none.
	Remove(ctx context.Context, tx Tx, name string) error
	// Status says how one stands. It starts nothing.
	Status(ctx context.Context, name string) (OutsideStatus, error)
	// Tools returns the tools that the owner's approval covers. It starts
	// nothing. The error is [Denied] while the server waits for approval.
	Tools(ctx context.Context, name string) ([]OutsideTool, error)
	// Call runs a tool, starting its server if need be. A tool that reports
	// its own failure is a result, not an error. The error is [Denied] without
	// approval or access, and [Unavailable] if the server is at fault.
	Call(ctx context.Context, call OutsideCall) (OutsideResult, error)
	// Secret returns the value of the variable that an [OutsideDatabase]
	// names. It fails as Call does.
	Secret(ctx context.Context, name string) (string, error)
	// Report notes for Status how connecting to an [OutsideDatabase] went.
	Report(name string, failure error)
	// Guard has check decide who may use those whose names start with prefix,
	// however they are reached, beyond the [Caller]'s own Projects. Call it in
	// the [Factory].
	Guard(prefix string, check func(ctx context.Context, r Registration, access OutsideAccess) error)
}

// An OutsideAccess says why a guard is asked.
type OutsideAccess int

// The reasons.
const (
	// OutsideListing decides what a caller is shown. A refusal only leaves it out.
	OutsideListing OutsideAccess = iota
	// OutsideUse comes before [Outside.Call] and [Outside.Secret].
	OutsideUse
)

// An OutsideKind says how something outside is reached.
type OutsideKind string

// The kinds, each with the form of its [Registration.Connection].
const (
	// OutsideCommand is an MCP server on standard input and output:
	// {"command":"npx","args":["-y","a-server"],"envVars":["TOKEN"]}.
	OutsideCommand OutsideKind = "command"
	// OutsideURL is an MCP server on Streamable HTTP:
	// {"url":"https://example.org/mcp","headers":{"Authorization":"Bearer ${TOKEN}"}}.
	OutsideURL OutsideKind = "url"
	// OutsideDatabase is the name of the variable that holds a database's address.
	OutsideDatabase OutsideKind = "database"
)

// A Registration describes something outside.
type Registration struct {
	// Name is its address, such as "backend-7": letters, digits, "-", "_" and ".".
	Name string `json:"name"`
	// Title is what people call it.
	Title string      `json:"title"`
	Kind  OutsideKind `json:"kind"`
	// Connection is kept in a canonical form, which is what Status returns.
	Connection string `json:"connection"`
	// Project is the project that it belongs to, if any.
	Project ID `json:"project_id,omitzero"`
	// Page is the path in the Nest where the owner reviews it.
	Page string `json:"page"`
}

// An OutsideState is how something outside stands.
type OutsideState string

// The states.
const (
	OutsidePending      OutsideState = "pending_approval"
	OutsideDisconnected OutsideState = "disconnected" // approved, and starts on use
	OutsideConnected    OutsideState = "connected"    // its last start worked
	OutsideFailed       OutsideState = "error"
)

// An OutsideStatus is a [Registration] and how it stands. It holds no secret.
type OutsideStatus struct {
	Registration
	State OutsideState `json:"status"`
	// Target is the command line or the URL, for a list.
	Target string `json:"target,omitempty"`
	// Variables are the names that it declares, and Unset those without a value.
	Variables     []string `json:"variables,omitempty"`
	Unset         []string `json:"unset,omitempty"`
	LastError     string   `json:"last_error,omitempty"`
	LastConnected Time     `json:"last_connected,omitzero"`
	// Tools counts those that can be called, and Withheld those that are new
	// or changed and wait for the owner.
	Tools    int `json:"tools"`
	Withheld int `json:"withheld,omitempty"`
	// ByOwner tells an integration from what [Outside.Register] recorded.
	ByOwner bool `json:"by_owner,omitempty"`
}

// An OutsideTool is a tool as its server described it. InputSchema is always a
// JSON object whose type is "object". Nothing else in it has been checked.
type OutsideTool struct {
	Name         string          `json:"name"`
	Title        string          `json:"title,omitempty"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"inputSchema"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	Annotations  json.RawMessage `json:"annotations,omitempty"`
}

// An OutsideCall asks for one tool. Ending its context cancels it in the server.
type OutsideCall struct {
	Server, Tool string
	// Args is a JSON object, or empty for none.
	Args json.RawMessage
	// Progress, if set, hears the server's reports, and none after Call returns.
	Progress func(Progress)
}

// Progress is how far a call has come. A Total of zero is unknown.
type Progress struct {
	Progress float64 `json:"progress"`
	Total    float64 `json:"total,omitempty"`
	Message  string  `json:"message,omitempty"`
}

// An OutsideResult is an MCP tool result, each part as its server wrote it.
type OutsideResult struct {
	Content    []json.RawMessage `json:"content"`
	Structured json.RawMessage   `json:"structuredContent,omitempty"`
	IsError    bool              `json:"isError,omitempty"`
	Meta       json.RawMessage   `json:"_meta,omitempty"`
}

// Text returns the texts of the content and of its embedded resources, a line
// apart, or else the structured result. Images and the like are left out.
func (r OutsideResult) Text() string {
	var texts []string
	for _, raw := range r.Content {
		var part struct {
			Text     string
			Resource struct{ Text string }
		}
		if json.Unmarshal(raw, &part) == nil && part.Text+part.Resource.Text != "" {
			texts = append(texts, part.Text+part.Resource.Text)
		}
	}
	if texts == nil {
		return string(r.Structured)
	}
	return strings.Join(texts, "\n")
}
