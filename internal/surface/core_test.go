package surface_test

import (
	"fmt"
	"testing"
)

func TestCore(t *testing.T) {
	const atStart = "drop_note add_note whoami activate_server deactivate_server server_status"
	_, set := newSet(t)
	c := connect(t, set, "core", handshake)
	c.wantTools(atStart)
	c.want("crow_add_note", `{"text":"x"}`, "ran with x")
	c.want("crow_list_beds", `{"text":"x"}`, "error:", `crow_activate_server with server "garden"`)
	c.want("crow_server_stats", `{}`, "error:", "Did you mean crow_server_status?")
	c.want("crow_activate_server", `{"server":"shed"}`, "error:", "notes, garden, clock")

	c.want("crow_activate_server", `{"server":"yard"}`, "Activated garden: 2 tools")
	<-c.changed
	c.wantTools(atStart + " get_weather list_beds")
	c.want("crow_activate_server", `{"server":"garden"}`, "already active")
	c.want("crow_list_beds", `{"text":"x"}`, "ran with x")
	c.want("crow_server_status", `{}`, "notes: active (default), 3 tools", "garden: active, 2 tools", "clock: inactive, 1 tool", "Active: 8 tools")
	connect(t, set, "core", handshake).wantTools(atStart)

	c.want("crow_deactivate_server", `{"server":"notes"}`, "stays active")
	c.want("crow_deactivate_server", `{"server":"clock"}`, "not active")
	c.want("crow_deactivate_server", `{"server":"garden"}`, "2 tools removed")
	<-c.changed
	c.wantTools(atStart)
	c.want("crow_list_beds", `{"text":"x"}`, "error:", "not active")
}

func TestCoreKeepsItsListUnderTheStatelessRevision(t *testing.T) {
	const list = "drop_note add_note whoami activate_server deactivate_server server_status call"
	_, set := newSet(t)
	c := connect(t, set, "core", stateless)
	c.wantTools(list)
	c.want("crow_call", `{"action":"list_beds","params":{"text":"x"}}`, "error:", "not active")
	for range 2 {
		c.want("crow_activate_server", `{"server":"garden"}`, "crow_call", "- garden/list_beds(text, pin?)")
	}
	c.wantTools(list)
	c.want("crow_call", `{"action":"list_beds","params":{"text":"x"}}`, "ran with x")
	c.want("crow_call", `{"action":"list_bed"}`, "error:", "list_beds(")
}

func TestCoreActivatesBeforeTheNextPipelinedCall(t *testing.T) {
	c, set := newSet(t)
	c.Want(exchange(t, set, "core", request(1, "crow_activate_server", `{"server":"garden"}`), request(2, "crow_list_beds", `{"text":"x"}`)), "ran with x")
}

func TestDefaultServer(t *testing.T) {
	c, set := newSet(t)
	c.Setenv("CROW_DEFAULT_SERVER", "yard")
	connect(t, set, "core", handshake).wantTools("list_beds get_weather activate_server deactivate_server server_status")
	c.Setenv("CROW_DEFAULT_SERVER", "shed")
	_, err := set.ServerFor(t.Context(), "core")
	c.Want(fmt.Sprint(err), "CROW_DEFAULT_SERVER", "notes, garden, clock")
}
