package surface_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
)

// withSkills starts garden and clock, each with a skill, and notes; the owner has written "greet".
func withSkills(t *testing.T) *crowtest.Crow {
	skilled := func(factory crow.Factory, text string) crow.Factory {
		return func(env *crow.Env) crow.Server {
			s := factory(env)
			s.Files = fstest.MapFS{"skill.md": {Data: []byte(text)}}
			return s
		}
	}
	c := crowtest.New(t, notes, skilled(garden, "---\nname: digging\ntriggers: beds\n---\nDig deep."), skilled(clock, "Wind it."))
	must(apptest.Of(c).Skills.Create("greet", "Wave."))
	return c
}

func (c *client) prompts() string {
	return strings.Join(crow.Map(must(c.ListPrompts(c.t.Context(), nil)).Prompts, func(p *mcp.Prompt) string { return p.Name }), " ")
}

func TestSkillsArePromptsInEveryMode(t *testing.T) {
	c := withSkills(t)
	bothRevisions(t, func(t *testing.T, revision string) {
		for mode, want := range map[string]string{
			"router": "greet clock digging skill_greet superpowers", "core": "greet clock digging skill_greet superpowers",
			"yard": "digging skill_greet superpowers", "tools": "clock skill_greet superpowers",
		} {
			client := connect(t, apptest.Of(c).Surfaces, mode, revision)
			if got := client.prompts(); got != want {
				t.Errorf("%s lists %s", mode, got)
			}
			got := must(client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "skill_greet"}))
			c.In(t).Want(got.Messages[0].Content.(*mcp.TextContent).Text, "Wave.")
			if marked := strings.Contains(string(must(got.MarshalJSON())), `"resultType":"complete"`); marked == (revision == handshake) {
				t.Errorf("%s: resultType is there: %t", mode, marked)
			}
		}
	})
}

func TestDiscoverFindsAndReadsSkills(t *testing.T) {
	c := withSkills(t)
	client := connect(t, apptest.Of(c).Surfaces, "router", handshake)
	actions, hint, _ := strings.Cut(client.call("crow_discover", `{"query":"list the beds"}`), "\n\n")
	c.Want(actions, "- garden/list_beds(")
	c.Want(hint, `"skill:digging"`)
	c.WantNo(hint+client.call("crow_discover", `{"query":"beds","category":"notes"}`), "- ", "\n")
	client.want("crow_discover", `{"action":"skill:digging"}`, "Dig deep.")
	client.want("crow_discover", `{"category":"skills"}`, "| digging | Dig deep. | beds |")
	client.want("crow_discover", `{"category":"skills","action":"diging"}`, "error:", "digging")

	must(apptest.Of(c).Skills.Create("pruning", strings.Repeat("Snip. ", 2000)+"Done."))
	c.Want(client.prompts(), "pruning")
	client.want("crow_discover", `{"action":"skill:pruning"}`, "offset")
	client.want("crow_discover", `{"action":"skill:pruning","offset":9000}`, "Done.")
}

func TestSkillsFollowLimits(t *testing.T) {
	c := withSkills(t)
	client := connectAs(crow.WithCaller(t.Context(), crow.Caller{Only: []string{"garden"}}), t, apptest.Of(c).Surfaces, "router", handshake, "bot")
	if got := client.prompts(); got != "digging superpowers" {
		t.Errorf("it lists %s", got)
	}
	for _, name := range []string{"clock", "skill_greet"} {
		if _, err := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name}); err == nil {
			t.Errorf("it got %s", name)
		}
	}
	client.want("crow_discover", `{"action":"skill:greet"}`, "error:")
	c.WantNo(client.call("crow_discover", `{"category":"skills"}`), "greet", "clock")
}

func TestABundlesSkillGoesWithItsServer(t *testing.T) {
	c := withSkills(t)
	for _, id := range []string{"north", "south"} {
		must(0, os.CopyFS(filepath.Join(apptest.Of(c).Config.Home, "bundles", id), fstest.MapFS{
			"manifest.json": {Data: fmt.Appendf(nil, `{"id":%q,"name":"A","description":"B","category":"c","type":"bundle","skills":["skill.md"]}`, id)},
			"skill.md":      {Data: []byte("Look it up.")},
		}))
		c.Integrate(id, offering(t, "lookup"))
	}
	for _, tc := range []struct {
		mode, want string
		only       []string
	}{
		{"north", "skill_greet north superpowers", nil},
		{"tools", "clock skill_greet north south superpowers", nil},
		{"router", "south superpowers", []string{"south", "north/lookup"}},
	} {
		client := connectAs(crow.WithCaller(t.Context(), crow.Caller{Only: tc.only}), t, apptest.Of(c).Surfaces, tc.mode, handshake, "bot")
		if got := client.prompts(); got != tc.want {
			t.Errorf("%s lists %s", tc.mode, got)
		}
	}
}
