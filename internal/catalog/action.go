package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/params"
)

// An Action is a tool that has been checked and is ready to call.
type Action struct {
	crow.Tool
	// Server is nil for a tool of the platform itself, such as crow_discover.
	Server *Server
	// Short is the name less "crow_", or an outside tool's whole name.
	Short string
	// Params describes what a caller sends, confirm_token included.
	Params *params.Param
	// Foreign is set, in place of Params, for the tool of an outside server.
	Foreign *Foreign

	input *params.Param
}

// maxName leaves room for the prefix that clients add to a tool's name.
const maxName = 48

// Compile checks a tool's declaration.
func Compile(tool crow.Tool) (*Action, error) {
	a := &Action{Tool: tool}
	if err := a.compile(); err != nil {
		return nil, fmt.Errorf("tool %s: %w", tool.Name, err)
	}
	return a, nil
}

func (a *Action) compile() (err error) {
	var prefixed bool
	a.Short, prefixed = strings.CutPrefix(a.Name, "crow_")
	switch own := a.Effect &^ crow.Reaches; {
	case !prefixed || !madeOf(a.Name, "_", maxName):
		return fmt.Errorf("its name must start with crow_ and be at most %d lower-case letters, digits and underscores", maxName)
	case a.Summary == "" || a.Run == nil:
		return errors.New("it needs a summary and a function")
	case own != crow.Reads && own != crow.Adds && own != crow.Changes:
		return errors.New("its effect must be one of Reads, Adds and Changes")
	}
	if a.input, err = params.Of(a.Input); err != nil {
		return err
	}
	a.input.NameTool(a.Short)
	a.Params = a.input
	if a.Preview != nil {
		a.Params = a.input.With(confirmParam)
	}
	return nil
}

// Schema returns the JSON Schema of the action's parameters.
func (a *Action) Schema() json.RawMessage {
	if a.Foreign != nil {
		return a.Foreign.InputSchema
	}
	return a.Params.Schema()
}

// Signature returns the action as in "store_memory(content, category?)".
func (a *Action) Signature() string {
	if a.Foreign != nil {
		return a.Foreign.signature(maxUsage, maxUsage)
	}
	return a.Short + "(" + a.Params.Signature() + ")"
}

// Line returns the action as discovery lists it:
// "- memory/store_memory(content, category?): Save a fact."
func (a *Action) Line() string {
	if a.Foreign != nil {
		return a.foreignLine()
	}
	return "- " + a.usage() + ": " + a.Summary
}

// Address returns the whole name of a server's action, which is always callable.
func (a *Action) Address() string { return a.Server.Name + "/" + a.Short }

// usage is the signature behind the server's name.
func (a *Action) usage() string {
	if a.Server == nil {
		return a.Signature()
	}
	return a.Server.Name + "/" + a.Signature()
}
