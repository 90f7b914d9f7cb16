package surface_test

import (
	"fmt"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestAnOutsideServerIsAMode(t *testing.T) {
	bothRevisions(t, func(t *testing.T, revision string) {
		c, set := newSet(t)
		c.Integrate("south", offering(t, "lookup", "only_south"))
		c.Another().Integrate("north", offering(t, "crow_find_bird", "lookup", "crow_add_note", "a b"))
		north := connect(t, set, "north", revision)
		north.wantTools("find_bird lookup add_note north_a_b read_result")
		for _, name := range []string{"crow_find_bird", "find_bird", "crow_add_note", "north_a_b"} {
			north.want(name, `{"key":"k"}`, `{"key":"k"}`)
		}
		for _, name := range []string{"only_south", "south/lookup", "crow_drop_note"} {
			north.want(name, `{}`, "error:", "There is no tool")
		}
		router := connect(t, set, "router", revision)
		for _, name := range []string{"crow_find_bird", "find_bird", "north/find_bird", "north/add_note"} {
			router.want("crow_tools", fmt.Sprintf(`{"action":%q,"key":"k"}`, name), `{"key":"k"}`)
		}
		router.want("crow_notes", `{"action":"add_note","text":"x"}`, "add_note ran")

		bot := connectAs(crow.WithCaller(t.Context(), crow.Caller{Only: []string{"north/lookup"}}), t, set, "north", revision, "bot")
		bot.wantTools("lookup read_result")
		bot.want("crow_find_bird", `{}`, "error:", "limited to other actions")

		must(0, apptest.Of(c).Outside.Delete(t.Context(), "north"))
		north.want("lookup", `{}`, "error:", "Unknown server")
	})
}

func TestCoreActivatesAnOutsideServer(t *testing.T) {
	c, set := newSet(t)
	core := connect(t, set, "core", handshake)
	const start = "drop_note add_note whoami activate_server deactivate_server server_status"
	c.Integrate("north", offering(t, "crow_find_bird", "crow_add_note", "crow_server_status"))
	core.want("crow_server_status", `{}`, "- north: inactive, 3 tools")
	core.want("crow_find_bird", `{}`, "error:", "not active", `"north"`)
	core.want("crow_activate_server", `{"server":"north"}`, "3 tools added")
	core.wantTools(start + " find_bird read_result north_crow_add_note north_crow_server_status")
	core.want("crow_find_bird", `{"key":"k"}`, `{"key":"k"}`)
	core.want("north_crow_add_note", `{"key":"k"}`, `{"key":"k"}`)
	core.want("crow_add_note", `{"text":"x"}`, "add_note ran")
	core.want("crow_server_status", `{}`, "- north: active, 3 tools", "Active: 9 tools")
	core.want("crow_deactivate_server", `{"server":"north"}`, "3 tools removed")
	core.wantTools(start)

	fixed := connect(t, set, "core", stateless)
	fixed.want("crow_activate_server", `{"server":"north"}`, "north/crow_find_bird(")
	fixed.want("crow_call", `{"action":"find_bird","key":"k"}`, `{"key":"k"}`)
}

func TestADeclaredServerWaitsForItsVariables(t *testing.T) {
	needy := func(env *crow.Env) crow.Server {
		s := garden(env)
		s.Needs = []string{"MOTTO", "GARDEN_KEY"}
		return s
	}
	const why = "garden is left out until you set GARDEN_KEY in"
	set := apptest.Of(crowtest.NewWith(t, map[string]string{"MOTTO": "x"}, notes, needy)).Surfaces
	router, core := connect(t, set, "router", handshake), connect(t, set, "core", handshake)
	router.wantTools("notes tools discover")
	router.want("crow_discover", `{"query":"list beds","category":"garden"}`, "error:", why)
	router.want("crow_tools", `{"action":"list_beds","text":"x"}`, "error:", why)
	router.want("crow_garden", `{"action":"list_beds","text":"x"}`, "error:", why)
	core.want("crow_activate_server", `{"server":"yard"}`, "error:", why)
	core.want("crow_list_beds", `{"text":"x"}`, "error:", why)
	core.want("crow_server_status", `{}`, why)
	if _, err := set.ServerFor(t.Context(), "garden"); crow.KindOf(err) != crow.Unavailable {
		t.Errorf("its own mode gives %v", err)
	}
	set = apptest.Of(crowtest.NewWith(t, map[string]string{"MOTTO": "x", "GARDEN_KEY": "y"}, notes, needy)).Surfaces
	connect(t, set, "garden", handshake).want("crow_list_beds", `{"text":"x"}`, "list_beds ran")
}

func TestAnOutsideServerWaitsForItsVariables(t *testing.T) {
	c, set := newSet(t)
	reg := crow.Registration{Name: "north", Title: "north", Kind: crow.OutsideCommand, Connection: outsidetest.New(t).Connection("MOCK_SECRET")}
	if err := apptest.Of(c).Outside.Add(t.Context(), reg, must(apptest.Of(c).Outside.Preview(reg)).Digest); crow.KindOf(err) != crow.Unavailable {
		t.Fatalf("it started without its variable: %v", err)
	}
	router, core := connect(t, set, "router", handshake), connect(t, set, "core", handshake)
	leftOut := func() {
		t.Helper()
		c.WantNo(router.call("crow_discover", `{}`), "north")
		router.want("crow_tools", `{"action":"north/lookup","key":"k"}`, "error:", "MOCK_SECRET")
		core.want("crow_activate_server", `{"server":"north"}`, "error:", "north is left out until you set MOCK_SECRET")
	}
	leftOut()
	c.SetSecret("MOCK_SECRET", "sesame")
	router.want("crow_discover", `{"category":"north"}`, "north/lookup(")
	c.SetSecret("MOCK_SECRET", "")
	leftOut()
	c.SetSecret("MOCK_SECRET", "sesame")
	connect(t, set, "north", handshake).want("lookup", `{"key":"k"}`, "found k")
}
