package stdio

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxErrorText bounds an error's message, in which the SDK may quote a whole request.
const maxErrorText = 500

// oneLine writes any text, and escapes all that a client might take for the end of a line.
var oneLine = json.JoinOptions(lenient, jsontext.EscapeForJS(true))

// encodeResult writes the usual result, which is one text, in a single pass.
// The SDK takes three.
func encodeResult(r *mcp.CallToolResult) ([]byte, error) {
	type text struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	if len(r.Content) != 1 {
		return r.MarshalJSON()
	}
	only, ok := r.Content[0].(*mcp.TextContent)
	rest := *r
	rest.Content = nil
	if !ok || only.Meta != nil || only.Annotations != nil || !reflect.ValueOf(&rest).Elem().IsZero() {
		return r.MarshalJSON()
	}
	return json.Marshal(struct {
		Content [1]text `json:"content"`
	}{[1]text{{"text", only.Text}}}, oneLine)
}

// encodeAnswer returns a response that holds err, or else result. A nil id is null.
func encodeAnswer(id, result []byte, err error) []byte {
	member := `,"result":`
	if err != nil {
		wire := jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("%.*s", maxErrorText, err)}
		if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
			wire.Code, wire.Data = coded.Code, coded.Data
		}
		member = `,"error":`
		result, _ = json.Marshal(wire, oneLine) // its Data is JSON already
	}
	if id == nil {
		id = []byte("null")
	}
	const start = `{"jsonrpc":"2.0","id":`
	answer := make([]byte, 0, len(start)+len(id)+len(member)+len(result)+len("}\n"))
	answer = append(append(answer, start...), id...)
	answer = append(append(answer, member...), result...)
	return append(answer, '}')
}

// refuse answers a message that never became a pending request.
func (c *conn) refuse(b *batch, id []byte, code int64, message string) {
	b.expect()
	c.deliver(b, encodeAnswer(id, nil, &jsonrpc.Error{Code: code, Message: message}))
}

// deliver writes a message, if there is one, or adds it to its batch. A failed
// write ends the serving.
func (c *conn) deliver(b *batch, message []byte) {
	if b != nil {
		message = b.collect(message)
	}
	if message == nil {
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(message, '\n')); err != nil {
		c.abort(fmt.Errorf("write output: %w", err))
	}
}
