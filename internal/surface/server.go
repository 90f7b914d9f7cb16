package surface

import (
	"context"
	"log/slog"
	"math"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

// statelessRevision is the first protocol revision without a handshake.
const statelessRevision = "2026-07-28"

// newServer returns the MCP server crow-NAME. It declares neither logging nor
// completion, since it has nothing to offer by them.
//
// The mode's tools are listed and called here, not added to the SDK, which
// would decode each schema twice at every start and refuse an unlisted name
// with a protocol error.
func (s *Set) newServer(name string, m mode) *mcp.Server {
	options := &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{
			Tools:     &mcp.ToolCapabilities{ListChanged: m.attach != nil},
			Prompts:   &mcp.PromptCapabilities{},
			Resources: &mcp.ResourceCapabilities{},
		},
		PageSize:     math.MaxInt32 - 1, // every list is one page
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	}
	if s.options.Log != nil {
		options.Logger = slog.New(warnings{s.options.Log.Handler()})
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "crow-" + name, Version: s.options.Version}, options)
	for _, source := range m.servers {
		s.addDocuments(server, source)
	}
	if m.attach != nil {
		m.attach(server)
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			growStack(0)
			return s.serve(withToken(ctx, req), name, m, req, func(ctx context.Context) (mcp.Result, error) { return next(ctx, method, req) })
		}
	})
	return server
}

// serve answers a request within its caller's limits. It leaves to sdk all but calls.
func (s *Set) serve(ctx context.Context, name string, m mode, req mcp.Request, sdk func(context.Context) (mcp.Result, error)) (_ mcp.Result, err error) {
	caller := crow.CallerOf(ctx)
	if caller.Limited() {
		if m, err = s.limitedMode(name, caller); err != nil {
			return nil, err
		}
	}
	if call, ok := req.(*mcp.CallToolRequest); ok {
		return answer(ctx, call, m.call), nil
	}
	result, err := sdk(ctx)
	if err != nil {
		return nil, err
	}
	switch result := result.(type) {
	case *mcp.ListToolsResult:
		if m.list != nil {
			result.Tools = m.list(req, result.Tools)
		}
		result.Tools = append(slices.Clone(m.tools), result.Tools...)
	case *mcp.InitializeResult:
		result.Instructions = s.Instructions(ctx, name)
	case *mcp.DiscoverResult:
		result.Instructions = s.Instructions(ctx, name)
	}
	if caller.Limited() {
		m.narrow(caller, result)
	}
	if list, ok := result.(*mcp.ListToolsResult); ok && m.more != nil {
		more, err := m.more(ctx)
		if err != nil {
			return nil, err
		}
		list.Tools = append(list.Tools, more...)
	}
	return result, nil
}

// A callFunc runs the tool that a request names.
type callFunc = func(ctx context.Context, req *mcp.CallToolRequest) catalog.Reply

// stateless reports whether a request's _meta puts it under the stateless revision.
func stateless(meta mcp.Meta) bool {
	revision, _ := meta[mcp.MetaKeyProtocolVersion].(string)
	return revision >= statelessRevision
}

// warnings drops the SDK's account of every session.
type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
