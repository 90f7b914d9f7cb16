package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/crow-mcp/crow"
)

// Bounds on what one server may list.
const (
	MaxTools     = 2000
	maxToolBytes = 8 << 20
)

// Initialize makes the handshake, as the given version of Crow.
func (s *Session) Initialize(ctx context.Context, version string) error {
	var result struct{ ProtocolVersion string }
	err := s.ask(ctx, request{method: "initialize", params: fixed(map[string]any{
		"protocolVersion": "2025-11-25",
		"capabilities":    struct{}{},
		"clientInfo":      map[string]string{"name": "crow", "version": version},
	})}, &result)
	if err != nil {
		return err
	}
	if s.agreed != nil {
		s.agreed(result.ProtocolVersion)
	}
	return s.transport.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized"})
}

// Tools returns the entries of every page of the server's list, unchecked.
func (s *Session) Tools(ctx context.Context) ([]json.RawMessage, error) {
	var tools []json.RawMessage
	params, size := map[string]string{}, 0
	for range MaxTools {
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		err := s.ask(ctx, request{method: "tools/list", params: fixed(params)}, &page)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
			return nil, errors.New("it offers no tools")
		} else if err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			size += len(tool)
		}
		if tools = append(tools, page.Tools...); len(tools) > MaxTools || size > maxToolBytes {
			break
		}
		if params["cursor"] = page.NextCursor; page.NextCursor == "" {
			return tools, nil
		}
	}
	return nil, fmt.Errorf("it lists more than %d tools, or more than %d MiB of them", MaxTools, maxToolBytes>>20)
}

// Call runs a tool, and gives up after the server has been silent for as long
// as patience. A server's refusal of the call is a result with IsError.
func (s *Session) Call(ctx context.Context, call crow.OutsideCall, patience time.Duration) (result crow.OutsideResult, err error) {
	name, _ := json.Marshal(call.Tool) // a string
	err = s.ask(ctx, request{method: "tools/call", patience: patience, progress: call.Progress, params: func(token int64) []byte {
		return fmt.Appendf(nil, `{"name":%s,"arguments":%s,"_meta":{"progressToken":%d}}`, name, call.Args, token)
	}}, &result)
	if refusal, ok := err.(*jsonrpc.Error); ok { //nolint:errorlint // the SDK wraps one of its own around a fault of the network
		text, _ := json.Marshal(map[string]string{"type": "text", "text": refusal.Message}) // strings
		return crow.OutsideResult{Content: []json.RawMessage{text}, IsError: true}, nil
	}
	if result.Content == nil {
		result.Content = []json.RawMessage{}
	}
	return result, err
}

// Answers reports whether the server answers a ping, in any way, within patience.
func (s *Session) Answers(patience time.Duration) bool {
	err := s.ask(s.life, request{method: "ping", params: fixed(struct{}{}), patience: patience}, new(any))
	return !errors.Is(err, ErrSilent)
}
