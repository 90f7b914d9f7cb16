package surface_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/apptest"
)

func TestListsFollowLimits(t *testing.T) {
	c, set := newSet(t)
	c.Setenv("MOTTO", "Write it down.")
	for _, tc := range []struct {
		name, mode string
		caller     crow.Caller
		tools      string
		documents  bool
	}{
		{"read-only router", "router", crow.Caller{ReadOnly: true}, "notes garden discover", true},
		{"read-only server", "garden", crow.Caller{ReadOnly: true}, "list_beds", false},
		{"read-only tools", "tools", crow.Caller{ReadOnly: true}, "", false},
		{"one action", "notes", crow.Caller{Only: []string{"notes/add_note"}}, "add_note", false},
		{"another server", "notes", crow.Caller{Only: []string{"garden"}}, "", false},
		{"add-on", "router", crow.Caller{Only: []string{"clock"}}, "discover tools", false},
		{"core", "core", crow.Caller{Only: []string{"clock", "garden/list_beds"}}, "list_beds set_alarm", false},
		{"no server declares projects", "router", crow.Caller{Projects: []crow.ID{1}}, "discover", false},
		{"empty limit", "router", crow.Caller{Only: []string{}}, "discover", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			bothRevisions(t, func(t *testing.T, revision string) {
				client := connectAs(crow.WithCaller(t.Context(), tc.caller), t, set, tc.mode, revision, "bot")
				client.wantTools(tc.tools)
				_, promptErr := client.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "greet"})
				_, resourceErr := client.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "notes://me"})
				for what, got := range map[string]bool{
					"list prompts":   len(must(client.ListPrompts(t.Context(), nil)).Prompts) > 0,
					"list resources": len(must(client.ListResources(t.Context(), nil)).Resources) > 0,
					"get a prompt":   promptErr == nil, "read a resource": resourceErr == nil,
				} {
					if got != tc.documents {
						t.Errorf("can %s: %t", what, got)
					}
				}
				if !tc.caller.ReadOnly {
					c.In(t).WantNo(client.InitializeResult().Instructions, "Write it down.")
				}
			})
		})
	}
}

func TestRouterNamesOnlyWhatIsAllowed(t *testing.T) {
	c, set := newSet(t)
	client := connectAs(crow.WithCaller(t.Context(), crow.Caller{Only: []string{"notes/add_note"}}), t, set, "router", handshake, "bot")
	client.want("crow_notes", `{"action":"add_note","text":"x"}`, "add_note ran")
	client.want("crow_notes", `{"action":"add_nte"}`, "error:", "Did you mean notes/add_note")
	client.want("crow_notes", `{"action":"drop_note","text":"x"}`, "error: This token is limited")
	client.want("crow_set_alarm", `{"text":"x"}`, "error: This token is limited")
	client.want("crow_discover", `{"action":"drop_note"}`, "error: This token is limited")
	for _, text := range []string{
		must(client.ListTools(t.Context(), nil)).Tools[0].Description,
		client.call("crow_notes", `{"action":"drop_nte"}`), client.call("crow_notes", `{"action":"zzzzzzzz"}`),
		client.call("crow_tools", `{"action":"set_alarn"}`), client.call("crow_gardn", `{}`),
		client.call("crow_discover", `{}`), client.call("crow_discover", `{"category":"notes"}`),
		client.call("crow_discover", `{"category":"tools"}`), client.call("crow_discover", `{"category":"gardn"}`),
		client.call("crow_discover", `{"query":"drop_note"}`), client.call("crow_discover", `{"query":"list the beds"}`),
	} {
		c.WantNo(text, "drop_note", "set_alarm", "list_beds", "garden", "clock")
	}
}

func TestRoutesFollowLimits(t *testing.T) {
	c, _ := newSet(t, func(*crow.Env) crow.Server {
		return crow.Server{Name: "feed", Summary: "A feed.", Tools: []crow.Tool{echo("peek", crow.Reads)},
			Routes: []crow.Route{{Pattern: "/feed", Serve: func(http.ResponseWriter, *http.Request) error { return nil }}}}
	})
	for _, tc := range []struct {
		caller crow.Caller
		method string
		want   crow.Kind
	}{
		{crow.Caller{Only: []string{"feed"}}, http.MethodPost, ""},
		{crow.Caller{ReadOnly: true}, http.MethodGet, ""},
		{crow.Caller{ReadOnly: true}, http.MethodPost, crow.Denied},
		{crow.Caller{Only: []string{"feed/peek"}}, http.MethodGet, crow.Denied},
		{crow.Caller{Projects: []crow.ID{1}}, http.MethodGet, crow.Denied},
	} {
		r := httptest.NewRequestWithContext(crow.WithCaller(context.Background(), tc.caller), tc.method, "/feed", nil)
		if got := crow.KindOf(c.Server("feed").Routes[0].Serve(httptest.NewRecorder(), r)); got != tc.want {
			t.Errorf("%s as %+v: got %q, want %q", tc.method, tc.caller, got, tc.want)
		}
	}
}

func TestCheckLimits(t *testing.T) {
	c, _ := newSet(t)
	got := must(apptest.Of(c).Catalog.CheckLimits([]string{"Yard, crow_add_note", "garden/listBeds", "notes/add_note clock/*"}))
	c.Want(crow.JSONList(got), `["clock","garden","notes/add_note"]`)
	for typed, want := range map[string]string{"gardn": "garden", "add_nte": "add_note", " , ": "at least one"} {
		if _, err := apptest.Of(c).Catalog.CheckLimits([]string{typed}); crow.KindOf(err) != crow.Invalid {
			t.Errorf("%q: got %v", typed, err)
		} else {
			c.Want(err.Error(), want)
		}
	}
}
