package stdio

import (
	"context"
	"encoding/json"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A bridge is the SDK's view of a conn: its [mcp.Transport] and [mcp.Connection].
type bridge struct{ *conn }

func (b bridge) Connect(context.Context) (mcp.Connection, error) { return b, nil }

func (bridge) SessionID() string { return "" }

func (bridge) Close() error { return nil }

func (b bridge) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-b.inbox:
		return message, nil
	case <-b.closed:
		return nil, io.EOF
	}
}

func (b bridge) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if r := b.find(response.ID); r != nil {
			b.finish(r, response.Result, response.Error)
		}
		return nil
	}
	data, err := jsonrpc.EncodeMessage(message)
	b.deliver(nil, data)
	return err
}

// send gives a message to the SDK.
func (c *conn) send(message jsonrpc.Message) {
	select {
	case c.inbox <- message:
	case <-c.closed:
	}
}

// forward has the SDK answer r, and passes on its cancellation.
func (c *conn) forward(r *request) {
	r.answered = make(chan struct{})
	c.send(&r.Request)
	context.AfterFunc(r.ctx, func() {
		if c.find(r.ID) == r {
			c.send(&jsonrpc.Request{Method: methodCancelled, Params: json.RawMessage(`{"requestId":` + string(r.rawID) + `}`)})
		}
	})
}

// callTool answers a tool call, and returns when it has.
//
// After a handshake it goes straight to the server's handlers: the SDK's
// JSON-RPC layer would add three goroutine switches and 64 kB of garbage. What
// that layer has to judge is forwarded: a call before the handshake, one with
// bad params, and one that names its own protocol revision.
func (c *conn) callTool(r *request) {
	if err := r.ctx.Err(); err != nil {
		c.finish(r, nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the server is closing; the call was not run"})
		return
	}
	var params *mcp.CallToolParamsRaw
	if c.session.InitializeParams() == nil || decode(r.Params, &params) != nil ||
		params == nil || params.Meta[mcp.MetaKeyProtocolVersion] != nil {
		c.forward(r)
		select {
		case <-r.answered:
		case <-c.closed:
		}
		return
	}
	result, err := c.handle(r.ctx, methodCallTool, &mcp.CallToolRequest{Session: c.session, Params: params})
	var encoded []byte
	if err == nil {
		encoded, err = encodeResult(result.(*mcp.CallToolResult))
	}
	c.finish(r, encoded, err)
}
