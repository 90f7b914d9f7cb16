package crow

import (
	"context"
	"encoding/json"
)

// ViaInstance is the [Caller.Via] of a call that a paired instance made. Such a
// caller always has an Only.
const ViaInstance = "instance"

// Instances is the way to the owner's other Crows. Crow uses it only for a
// caller who has no limits.
type Instances interface {
	// Call has the instance with that id or name answer a request, by its
	// [Actions.Serve], and returns that instance's name too. An error means that
	// no answer came, and says whether the action may have run.
	Call(ctx context.Context, instance string, request json.RawMessage) (name string, answer Answer, err error)
	// Paired returns the id of each paired instance, by its name.
	Paired(ctx context.Context) (map[string]ID, error)
	// Describe returns a line for each paired instance, with what it exposes.
	Describe(ctx context.Context) ([]string, error)
}

// Actions is every action of this Crow, for the server that has [Instances].
type Actions interface {
	// Serve runs a request such as {"action": "list_memories", "params": {}} for
	// ctx's caller, by the path that every call takes. It never passes one on.
	Serve(ctx context.Context, request json.RawMessage) Answer
	// Only turns servers and actions, as a person typed them, into a
	// [Caller.Only]. An unknown name is [Invalid].
	Only(typed []string) ([]string, error)
	// List returns each server that has actions, outside ones too.
	List(ctx context.Context) ([]ServerActions, error)
}

// ServerActions names a server and its actions.
type ServerActions struct {
	Server  string
	Actions []string
}

// An Answer is the outcome of a call, as it travels between instances.
type Answer struct {
	// Text is the answer for a model, or the message of a failure.
	Text string `json:"text"`
	// Failure is empty if the call succeeded.
	Failure Kind `json:"failure,omitempty"`
	// Passed is the whole answer of an outside tool.
	Passed *OutsideResult `json:"passed,omitempty"`
}
