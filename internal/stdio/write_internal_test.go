package stdio

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAResultIsEncodedAsTheSDKWouldOnOneLine(t *testing.T) {
	var results []*mcp.CallToolResult
	for _, text := range []string{"", "plain", "a\r\nb\u2028c\u2029\x00", `<"\&>`, "cut \xf0\x9f short \xff", "🐦"} {
		only := []mcp.Content{&mcp.TextContent{Text: text}}
		results = append(results,
			&mcp.CallToolResult{Content: only},
			&mcp.CallToolResult{Content: only, IsError: true},
			&mcp.CallToolResult{Content: only, StructuredContent: map[string]any{"text": text}},
			&mcp.CallToolResult{Content: only, Meta: mcp.Meta{"text": text}},
			&mcp.CallToolResult{Content: append(only, only...)},
			&mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text, Annotations: &mcp.Annotations{Priority: 1}}}},
			&mcp.CallToolResult{Content: []mcp.Content{&mcp.ImageContent{Data: []byte(text), MIMEType: "image/png"}}},
		)
	}
	for _, result := range results {
		ours, _ := encodeResult(result)
		theirs, _ := result.MarshalJSON()
		var got, want any
		if json.Unmarshal(ours, &got) != nil || json.Unmarshal(theirs, &want) != nil || !reflect.DeepEqual(got, want) || bytes.ContainsAny(ours, "\r\n\u2028\u2029") {
			t.Errorf("got %s, want %s", ours, theirs)
		}
	}
}
