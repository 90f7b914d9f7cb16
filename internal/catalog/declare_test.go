package catalog_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
)

func taking[In any]() crow.Tool {
	return crow.NewTool("crow_try", "Try.", crow.Reads, func(context.Context, In) (crow.Result, error) { return crow.Result{}, nil })
}

func TestBadDeclarationsStopStartUp(t *testing.T) {
	one := func(tools ...crow.Tool) []crow.Server { return []crow.Server{{Name: "a", Summary: "A.", Tools: tools}} }
	good := taking[struct{}]()
	unprefixed, idle := good, good
	unprefixed.Name, idle.Effect = "try", crow.Reaches
	for want, servers := range map[string][]crow.Server{
		`parameter s: it is unbounded`: one(taking[struct {
			S string `json:"s"`
		}]()),
		`parameter n: it is unbounded`: one(taking[struct {
			N *int `json:"n" min:"1"`
		}]()),
		`parameter l: it is unbounded: give it a number in the tag "itemmax"`: one(taking[struct {
			L []string `json:"l" max:"5"`
		}]()),
		`cannot be a parameter`: one(taking[struct {
			M map[string]any `json:"m"`
		}]()),
		`its default must be an integer from 0 to 5`: one(taking[struct {
			N int `json:"n" max:"5" default:"9"`
		}]()),
		`its also tag has the name of another`: one(taking[struct {
			A bool `json:"a"`
			B bool `json:"b" also:"a"`
		}]()),
		`needs a json tag`:        one(taking[struct{ B bool }]()),
		`must be a struct`:        one(taking[string]()),
		`must start with crow_`:   one(unprefixed),
		`its effect`:              one(idle),
		`declared twice`:          one(good, good),
		`needs a summary`:         {{Name: "a"}},
		`"router" is taken`:       {{Name: "router", Summary: "A."}},
		`"a" is taken`:            {{Name: "a", Summary: "A."}, {Name: "b", Aliases: []string{"a"}, Summary: "B."}},
		`"a/b" must be 1 to 32`:   {{Name: "a/b", Summary: "A."}},
		`job "tick" needs a name`: {{Name: "a", Summary: "A.", Jobs: []crow.Job{{Name: "tick"}}}},
	} {
		if _, err := catalog.New(&crow.Env{Log: slog.New(slog.DiscardHandler)}, servers); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestSchema(t *testing.T) {
	a, err := catalog.Compile(taking[struct {
		crow.Paging
		Steps []step      `json:"steps" max:"2" doc:"In \"order\""`
		Style string      `json:"style" enum:"a,b" default:"a"`
		Extra crow.Object `json:"extra,omitempty" max:"60"`
		Done  *bool       `json:"done"`
	}]())
	if err != nil {
		t.Fatal(err)
	}
	want := `{"type":"object","properties":{"offset":{"type":"integer","minimum":0,"maximum":999999999},` +
		`"steps":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string","maxLength":20},` +
		`"minutes":{"type":"integer","minimum":1,"maximum":600,"default":5}},"required":["name"]},"maxItems":2,"description":"In \"order\""},` +
		`"style":{"type":"string","enum":["a","b"],"default":"a"},"extra":{"type":"object","additionalProperties":true},` +
		`"done":{"type":"boolean"}},"required":["steps"]}`
	if got := string(a.Schema()); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
