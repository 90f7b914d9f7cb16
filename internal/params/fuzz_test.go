package params_test

import (
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/params"
)

// Any arguments are refused as invalid, or decoded within their limits.
func FuzzDecode(f *testing.F) {
	type input struct {
		Text  string    `json:"text,omitempty" max:"8"`
		Limit int       `json:"limit,omitempty" min:"1" max:"100"`
		On    bool      `json:"on,omitempty"`
		IDs   []crow.ID `json:"ids,omitempty" max:"3"`
		Tags  crow.Tags `json:"tags,omitempty" max:"100"`
		Parts []struct {
			Name string `json:"name" max:"8"`
		} `json:"parts,omitempty" max:"3"`
	}
	p, err := params.Of(reflect.TypeFor[input]())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`{"text":"é","limit":"7","on":"true","ids":"[1,\"2\"]","tags":["a b","c"],"parts":[{"name":"x"}]}`)
	f.Add(`"{\"limit\":1e2,\"ids\":3,\"tags\":\"a, b\",\"parts\":\"{\\\"name\\\":5}\"}"`)
	f.Fuzz(func(t *testing.T, text string) {
		args, err := params.Parse([]byte(text), "the input")
		var decoded any
		if err == nil {
			decoded, err = p.Decode(args)
		}
		if err != nil {
			if crow.KindOf(err) != crow.Invalid {
				t.Error(err)
			}
			return
		}
		in := reflect.Indirect(reflect.ValueOf(decoded)).Interface().(input)
		if !utf8.ValidString(in.Text) || utf8.RuneCountInString(in.Text) > 8 || in.Limit < 0 || in.Limit > 100 || len(in.IDs) > 3 || len(in.Parts) > 3 {
			t.Errorf("%+v is past a limit", in)
		}
	})
}
