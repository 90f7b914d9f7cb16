package crowtest

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/catalog"
)

// Args are the arguments of a call.
type Args = crow.Args

// Context returns a context that carries the caller, for a server's prompts,
// resources and routes.
func (c *Crow) Context() context.Context {
	return crow.WithCaller(apptest.With(c.t.Context(), c.app), c.caller)
}

// Server returns the declaration of the server with that name.
func (c *Crow) Server(name string) crow.Server {
	c.t.Helper()
	s, err := c.app.Catalog.Server(name)
	c.must(err)
	return s.Server
}

func (c *Crow) reply(action string, args Args) catalog.Reply {
	envelope, err := json.Marshal(Args{"action": action, "params": args})
	if err != nil {
		return catalog.Failure(err)
	}
	return c.app.Catalog.Dispatch(c.Context(), "", envelope)
}

func (c *Crow) success(action string, args Args) catalog.Reply {
	c.t.Helper()
	reply := c.reply(action, args)
	if reply.Err != nil {
		c.t.Fatalf("%s failed: %v", action, reply.Err)
	}
	return reply
}

// Try calls an action, and returns its text and its error. Unlike the other
// methods, it may be used from any goroutine.
func (c *Crow) Try(action string, args Args) (string, error) {
	reply := c.reply(action, args)
	return reply.Text, reply.Err
}

// Call calls an action that must succeed, and returns the text for a model.
func (c *Crow) Call(action string, args Args) string {
	c.t.Helper()
	return c.success(action, args).Text
}

// Data calls an action that must succeed, and decodes its JSON form into out.
func (c *Crow) Data(action string, args Args, out any) {
	c.t.Helper()
	encoded, err := json.Marshal(c.success(action, args).Data)
	c.must(err)
	c.must(json.Unmarshal(encoded, out))
}

// Fail calls an action that must fail with that kind of error, and returns the
// message.
func (c *Crow) Fail(kind crow.Kind, action string, args Args) string {
	c.t.Helper()
	text, err := c.Try(action, args)
	if got := crow.KindOf(err); got != kind {
		c.t.Fatalf("%s: got the error kind %q, want %q: %s", action, got, kind, text)
	}
	return text
}

// Confirm calls a gated action, which must ask for confirmation, gives it, and
// returns the text of the second call.
func (c *Crow) Confirm(action string, args Args) string {
	c.t.Helper()
	first := c.success(action, args)
	question, asked := first.Data.(*catalog.Question)
	if !asked {
		c.t.Fatalf("%s did not ask for confirmation: %s", action, first.Text)
	}
	confirmed := Args{}
	maps.Copy(confirmed, args)
	confirmed["confirm_token"] = question.Token
	return c.Call(action, confirmed)
}

var (
	createdID = regexp.MustCompile(`\(id: (\d+)`)
	listedID  = regexp.MustCompile(`(?m)^\[(?:\w+ )?#(\d+)\]`)
)

// Create calls an action whose answer says "(id: N", and returns N.
func (c *Crow) Create(action string, args Args) crow.ID {
	c.t.Helper()
	text := c.Call(action, args)
	found := ids(createdID, text)
	if found == nil {
		c.t.Fatalf("%s gave no id: %s", action, text)
	}
	return found[0]
}

// IDs returns the ids of the items that an answer lists, in their order.
func IDs(text string) []crow.ID { return ids(listedID, text) }

func ids(pattern *regexp.Regexp, text string) (found []crow.ID) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		id, _ := strconv.ParseInt(match[1], 10, 64)
		found = append(found, crow.ID(id))
	}
	return found
}

// Want marks the test as failed unless text contains each of parts.
func (c *Crow) Want(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			c.t.Errorf("missing %q in:\n%.2000s", part, text)
		}
	}
}

// WantNo marks the test as failed if text contains any of parts.
func (c *Crow) WantNo(text string, parts ...string) {
	c.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			c.t.Errorf("unwanted %q in:\n%.2000s", part, text)
		}
	}
}
