package servers_test

import (
	"encoding/json"
	"flag"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/cost"
	"github.com/crow-mcp/crow/internal/reference"
	"github.com/crow-mcp/crow/internal/surface"
	"github.com/crow-mcp/crow/servers"
)

var update = flag.Bool("update", false, "rewrite docs/reference/tools.md")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReferenceIsFresh(t *testing.T) {
	const path = "../docs/reference/tools.md"
	want := reference.Markdown(apptest.Of(crowtest.New(t, servers.All()...)).Catalog.Servers())
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	must(t, err)
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("docs/reference/tools.md is stale: run go test ./servers -update")
	}
}

func start(t *testing.T) (*crowtest.Crow, *surface.Set) {
	c := crowtest.New(t, servers.All()...)
	return c, apptest.Of(c).Surfaces
}

func TestContextBudgets(t *testing.T) {
	_, set := start(t)
	o200k := codec.NewO200kBase()
	for modes, budget := range map[string]int{"router": 1500, "core": 2700, "memory projects blog sharing storage consulting": 12500} {
		var all []*mcp.Tool
		for mode := range strings.FieldsSeq(modes) {
			tools, err := set.Tools(mode)
			must(t, err)
			all = append(all, tools...)
			instructions, err := o200k.Count(set.Instructions(t.Context(), mode))
			must(t, err)
			if len(tools) == 0 || instructions > 250 {
				t.Errorf("%s has %d tools, and instructions of %d tokens; want some, and at most 250", mode, len(tools), instructions)
			}
		}
		text, err := cost.Text(all)
		must(t, err)
		tokens, err := o200k.Count(text)
		must(t, err)
		t.Logf("%s: %d tokens (estimated %d)", modes, tokens, cost.Estimate(text))
		if tokens > budget {
			t.Errorf("%s: %d tokens, over the budget of %d", modes, tokens, budget)
		}
		if math.Abs(float64(cost.Estimate(text)-tokens)) > float64(tokens)/10 {
			t.Errorf("the estimate for %s is off by more than a tenth", modes)
		}
	}
}

func TestRouterNamesEveryActionInNineTools(t *testing.T) {
	c, set := start(t)
	tools, err := set.Tools("router")
	must(t, err)
	named := map[string][]string{}
	for _, tool := range tools {
		for word := range strings.FieldsSeq(tool.Description) {
			name, _, _ := strings.Cut(word, "(")
			named[tool.Name] = append(named[tool.Name], name)
		}
	}
	want := strings.Fields("crow_blog crow_consulting crow_discover crow_media crow_memory crow_projects crow_sharing crow_storage crow_tools")
	if got := slices.Sorted(maps.Keys(named)); len(tools) != len(want) || !slices.Equal(got, want) {
		t.Errorf("the router has %d tools: %v", len(tools), got)
	}
	for _, s := range apptest.Of(c).Catalog.Servers() {
		tool := "crow_tools"
		if s.Category {
			tool = "crow_" + s.Name
		}
		for _, a := range s.Actions {
			if !slices.Contains(named[tool], a.Short) {
				t.Errorf("%s does not name %s", tool, a.Short)
			}
		}
	}
}

func TestSchemasSuitEveryClient(t *testing.T) {
	c, set := start(t)
	modes := []string{"router", "core"}
	for _, s := range apptest.Of(c).Catalog.Servers() {
		modes = append(modes, s.Name)
	}
	for _, mode := range modes {
		tools, err := set.Tools(mode)
		must(t, err)
		for _, tool := range tools {
			encoded, err := json.Marshal(tool.InputSchema)
			must(t, err)
			var s schema
			decoder := json.NewDecoder(strings.NewReader(string(encoded)))
			decoder.DisallowUnknownFields() // such as $ref and anyOf
			must(t, decoder.Decode(&s))
			if s.Properties == nil || len(tool.Description) > 2048 || !s.bounded() {
				t.Errorf("%s in %s: %s", tool.Name, mode, encoded)
			}
		}
	}
}

// schema is all of JSON Schema that every client accepts.
type schema struct {
	Type, Description                                string
	Enum, Required                                   []string
	Minimum, Maximum, MinLength, MaxLength, MaxItems *float64
	Default                                          any
	Items                                            *schema
	Properties                                       map[string]schema
	AdditionalProperties                             bool
}

func (s schema) bounded() bool {
	switch s.Type {
	case "string":
		return s.MaxLength != nil || s.Enum != nil
	case "integer", "number":
		return s.Minimum != nil && s.Maximum != nil
	case "array":
		return s.MaxItems != nil && s.Items != nil && s.Items.bounded()
	case "object":
		for _, property := range s.Properties {
			if !property.bounded() {
				return false
			}
		}
		return s.Properties != nil || s.AdditionalProperties
	}
	return s.Type == "boolean"
}
