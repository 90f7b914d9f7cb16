package surface_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/stdio"
	"github.com/crow-mcp/crow/internal/surface"
)

const (
	handshake = "2025-11-25"
	stateless = "2026-07-28"
)

type note struct {
	Text string `json:"text" max:"100"`
	Pin  bool   `json:"pin,omitempty"`
}

// echo returns a tool that answers with its name and its text.
func echo(name string, effect crow.Effect) crow.Tool {
	return crow.NewTool("crow_"+name, "Does "+name+".", effect, func(_ context.Context, in note) (crow.Result, error) {
		return crow.Textf("%s ran with %s", name, in.Text), nil
	})
}

func notes(env *crow.Env) crow.Server {
	whoami := func(ctx context.Context) (string, error) {
		return fmt.Sprintf("{Name:%s Via:%s}", crow.CallerOf(ctx).Name, crow.CallerOf(ctx).Via), nil
	}
	return crow.Server{
		Name: "notes", Summary: "Keep notes.", Category: true,
		Tools: []crow.Tool{
			echo("drop_note", crow.Changes),
			echo("add_note", crow.Adds).AsCommon().WithHelp("Pinned notes come first."),
			crow.NewTool("crow_whoami", "Name the caller.", crow.Reads, func(ctx context.Context, _ struct{}) (crow.Result, error) {
				text, err := whoami(ctx)
				return crow.Result{Text: text}, err
			}),
		},
		Prompts: []crow.Prompt{{Name: "greet", Summary: "Say hello.", Args: []crow.PromptArg{{Name: "who"}},
			Get: func(_ context.Context, args map[string]string) (string, error) {
				switch args["who"] {
				case "nobody":
					return "", crow.Errorf(crow.Invalid, "who must be somebody")
				case "secret":
					return "", errors.New("the password is swordfish")
				case "panic":
					panic("swordfish")
				}
				return "Hello " + args["who"], nil
			}}},
		Resources:    []crow.Resource{{URI: "notes://me", Name: "me", MIME: "text/plain", Read: whoami}},
		Instructions: func(context.Context) (string, error) { return env.Getenv("MOTTO"), nil },
	}
}

func garden(*crow.Env) crow.Server {
	return crow.Server{Name: "garden", Aliases: []string{"yard"}, Summary: "Grow things.", Category: true,
		Tools: []crow.Tool{echo("list_beds", crow.Reads), echo("get_weather", crow.Reads|crow.Reaches)}}
}

func clock(*crow.Env) crow.Server {
	return crow.Server{Name: "clock", Summary: "Tell the time.", Tools: []crow.Tool{echo("set_alarm", crow.Adds)}}
}

// newSet offers the servers, or by default notes, garden and clock.
func newSet(t testing.TB, servers ...crow.Factory) (*crowtest.Crow, *surface.Set) {
	if servers == nil {
		servers = []crow.Factory{notes, garden, clock}
	}
	c := crowtest.New(t, servers...)
	return c, surface.New(apptest.Of(c).Catalog, surface.Options{Finder: apptest.Of(c).Finder, Version: "1.2.3", Getenv: c.Env.Getenv, Log: c.Env.Log, Home: apptest.Of(c).Config.Home})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A client is the SDK's client, connected over stdio.
type client struct {
	*mcp.ClientSession
	t        *testing.T
	changed  chan struct{}
	progress chan *mcp.ProgressNotificationParams
}

func connect(t *testing.T, set *surface.Set, mode, revision string) *client {
	return connectAs(t.Context(), t, set, mode, revision, "tester")
}

func connectAs(ctx context.Context, t *testing.T, set *surface.Set, mode, revision, name string) *client {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	served := make(chan error)
	server := must(set.ServerFor(t.Context(), mode))
	go func() { served <- stdio.Serve(ctx, server, inR, outW) }()
	c := &client{t: t, changed: make(chan struct{}, 10), progress: make(chan *mcp.ProgressNotificationParams, 10)}
	options := &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { c.changed <- struct{}{} }}
	options.ProgressNotificationHandler = func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { c.progress <- r.Params }
	c.ClientSession = must(mcp.NewClient(&mcp.Implementation{Name: name}, options).Connect(
		t.Context(), &mcp.IOTransport{Reader: outR, Writer: inW}, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	t.Cleanup(func() {
		<-served
		_, _ = inR.Close(), outW.Close() // as the server's exit would, or the client's last write blocks
		_ = c.Close()
	})
	return c
}

// call returns a tool's text, after "error: " if it failed.
func (c *client) call(tool, args string) string {
	result := must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: crow.Object(args)}))
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

// want calls a tool. It must fail if, and only if, the first part starts with "error:".
func (c *client) want(tool, args string, parts ...string) {
	c.t.Helper()
	text := c.call(tool, args)
	for _, part := range parts {
		if !strings.Contains(text, part) || strings.HasPrefix(text, "error:") != strings.HasPrefix(parts[0], "error:") {
			c.t.Errorf("%s %s: want %q, got: %s", tool, args, part, text)
		}
	}
}

// wantTools checks the list, with "crow_" left out of each name.
func (c *client) wantTools(want string) {
	c.t.Helper()
	var names []string
	for _, tool := range must(c.ListTools(c.t.Context(), nil)).Tools {
		names = append(names, strings.TrimPrefix(tool.Name, "crow_"))
	}
	if got := strings.Join(names, " "); got != want {
		c.t.Errorf("the tools are %q, want %q", got, want)
	}
}

func bothRevisions(t *testing.T, test func(t *testing.T, revision string)) {
	for _, revision := range []string{handshake, stateless} {
		t.Run(revision, func(t *testing.T) { test(t, revision) })
	}
}
