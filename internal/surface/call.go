package surface

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/params"
	"github.com/crow-mcp/crow/internal/stdio"
	"github.com/crow-mcp/crow/internal/suggest"
)

// prefix starts the name of every tool of Crow's own.
const prefix = "crow_"

// readerTool pages and searches a result that was kept.
const readerTool = prefix + "read_result"

// completeResult is an empty result marked as complete, as the stateless
// revision asks. The SDK lets that mark be set only by decoding.
var completeResult = sync.OnceValue(func() (result mcp.CallToolResult) {
	_ = result.UnmarshalJSON([]byte(`{"resultType":"complete"}`))
	return result
})

// answer runs a tool for the request's caller. A failure is a result too, so
// that the model reads it.
func answer(ctx context.Context, req *mcp.CallToolRequest, call callFunc) *mcp.CallToolResult {
	reply := call(withProgress(withCaller(ctx, req), req), req)
	var result mcp.CallToolResult
	if stateless(req.Params.Meta) {
		result = completeResult()
	}
	if reply.Passed != nil {
		passOn(&result, reply.Passed)
	} else {
		result.Content = []mcp.Content{&mcp.TextContent{Text: reply.Text}}
	}
	result.IsError = reply.Err != nil
	return &result
}

// call runs an action, in its turn.
func (s *Set) call(ctx context.Context, a *catalog.Action, args []byte) catalog.Reply {
	return inTurn(ctx, writeOf(a), func() catalog.Reply { return s.cat.Call(ctx, a, args) })
}

// dispatch runs the action that an envelope names, in its turn.
func (s *Set) dispatch(ctx context.Context, category string, envelope []byte) catalog.Reply {
	a, args, err := s.cat.Open(ctx, category, envelope)
	if crow.KindOf(err) == crow.NotFound {
		err = crow.Errorf(crow.NotFound, "%w%s", err, s.alternatives(ctx, category, envelope))
	}
	if err != nil {
		return catalog.Failure(err)
	}
	return s.callWith(ctx, a, args)
}

// callWith is call for arguments that are already split.
func (s *Set) callWith(ctx context.Context, a *catalog.Action, args params.Args) catalog.Reply {
	return inTurn(ctx, writeOf(a), func() catalog.Reply { return s.cat.CallWith(ctx, a, args) })
}

// writeOf returns what a call of the action writes, or nil. An outside tool may
// take minutes, so like a read it holds up nothing.
func writeOf(a *catalog.Action) *stdio.Write {
	if a.Effect&crow.Reads != 0 || a.Foreign != nil {
		return nil
	}
	write := &stdio.Write{Reaches: a.Effect&crow.Reaches != 0}
	if a.Server != nil {
		write.Server = a.Server.Name
	}
	return write
}

// inTurn keeps a stdio client's writes in order.
func inTurn(ctx context.Context, write *stdio.Write, run func() catalog.Reply) catalog.Reply {
	done, err := stdio.Turn(ctx, write)
	if err != nil {
		return catalog.Failure(crow.Errorf(crow.Unavailable, "The call was cancelled before it ran."))
	}
	defer done()
	return run()
}

// unknownTool refuses a name, and suggests the nearest of the tools.
func unknownTool(name string, tools ...[]*mcp.Tool) catalog.Reply {
	all := slices.Concat(tools...)
	names := crow.Map(all, func(tool *mcp.Tool) string { return strings.TrimPrefix(tool.Name, prefix) })
	var hint string
	if i := suggest.Nearest(strings.TrimPrefix(name, prefix), names); i >= 0 {
		hint = " Did you mean " + all[i].Name + "?"
	}
	return catalog.Failure(crow.Errorf(crow.NotFound, "There is no tool %.60q.%s", name, hint))
}
