package shape_test

import (
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow/internal/catalog/shape"
	"github.com/crow-mcp/crow/internal/params"
)

// Any schema gives JSON for clients, and any arguments that it accepts are JSON too.
func FuzzSchema(f *testing.F) {
	f.Add(`{"type":"object","required":["a"],"$defs":{"n":{"type":["integer","null"]}},"properties":{"a":{"$ref":"#/$defs/n"},
		"b":{"anyOf":[{"type":"array","items":{"$ref":"#"}},{"enum":["x",1]}]},"c":{"allOf":[true,{"type":"boolean"}]}}}`, `{"a":"7","b":"[{}]","c":"true"}`)
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		s := shape.Of([]byte(schema))
		if portable := s.Portable(); !json.Valid(portable) {
			t.Errorf("the schema became %s", portable)
		}
		if args, err := params.Parse([]byte(arguments), "the input"); err == nil {
			if sent, err := s.Arguments(args); err == nil && !json.Valid(sent) {
				t.Errorf("the arguments became %s", sent)
			}
		}
	})
}
