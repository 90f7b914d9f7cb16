package outside

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
)

// An endpoint that is accepted has one stored form, and no password in its address.
func FuzzEndpoint(f *testing.F) {
	f.Add(`{"url":"https://a.test/mcp","headers":{"Authorization":"Bearer ${TOKEN}","X":"${A}${A}"}}`)
	f.Add(`{"url":"https://ann:sesame@a.test"}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseEndpoint(text)
		if err != nil {
			return
		}
		if again, err := parseEndpoint(c.text); len(c.text) <= maxEndpoint && (err != nil || again.text != c.text) {
			t.Fatalf("%s became %s, %v", c.text, again.text, err)
		}
		if address, _ := url.Parse(c.endpoint.URL); address.User != nil || !strings.HasPrefix(address.Scheme, "http") {
			t.Fatalf("%s was accepted", text)
		}
	})
}

// Whatever a server lists, a tool that is taken has an object for its input, and pins as itself.
func FuzzTool(f *testing.F) {
	f.Add(`{"name":"a","inputSchema":{"type":"array"},"annotations":{"readOnlyHint":true}}`)
	f.Add(`{"name":"a","description":"<b>","inputSchema":null,"outputSchema":{"maximum":1e400}}`)
	f.Fuzz(func(t *testing.T, entry string) {
		tool, err := readTool(json.RawMessage(entry))
		if err != nil {
			return
		}
		var schema map[string]json.RawMessage
		if json.Unmarshal(tool.InputSchema, &schema) != nil || string(schema["type"]) != `"object"` {
			t.Fatalf("%s has the input %s", entry, tool.InputSchema)
		}
		if stored, err := readTool(json.RawMessage(encode(tool))); err != nil || !sameTool(stored, tool) {
			t.Fatalf("%s was stored as %s, %v", entry, encode(stored), err)
		}
	})
}

func TestLastWords(t *testing.T) {
	for log, want := range map[string]string{
		"":                            "",
		"starting\nfatal: no key\n\n": "fatal: no key",
		"  indented":                  "indented",
		"Traceback:\n  File \"a.py\"\nKeyError: 'KEY'":                           "KeyError: 'KEY'",
		"  ^\n\nError: no zod\n    at load {\n  code: 'X'\n}\n\nNode.js v22.1.0": "Error: no zod",
	} {
		if got := lastWords(strings.Split(log, "\n")); got != want {
			t.Errorf("%q gave %q, want %q", log, got, want)
		}
	}
}
