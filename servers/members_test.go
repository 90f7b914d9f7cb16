package servers_test

import (
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

func TestAProjectShowsItsContactsAndStoredFiles(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	project := crowtest.Args{"project_id": c.Create("create_project", crowtest.Args{"name": "Orchard"})}
	c.Call("add_contact", crowtest.Args{
		"crow_id": "crow:aaaaaaaaaa", "display_name": "Ferryman", "secp256k1_pubkey": "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
	})
	c.Want(c.Fail(crow.NotFound, "add_member", crowtest.Args{"project_id": 1, "contact_id": 2, "role": "owner"}), "no contact #2")
	c.Want(c.Call("add_member", crowtest.Args{"project_id": 1, "contact_id": 1, "role": "editor"}), `"Ferryman" (contact #1) is now editor`)
	c.As(crow.Caller{Contact: 1}).Call("add_note", crowtest.Args{"project_id": 1, "content": "Pears"})

	c.Want(c.Call("audit_log", project), `by "Ferryman" (contact #1)`, `contact:1 | editor | "Ferryman"`)
	for _, action := range []string{"list_members", "project_get", "audit_log"} {
		c.Want(c.Call(action, project), "Ferryman")
		for _, caller := range []crow.Caller{{Only: []string{"projects"}}, {Projects: []crow.ID{1}}} {
			c.WantNo(c.As(caller).Call(action, project), "Ferryman")
		}
	}
	for _, tab := range []string{"members", "audit"} {
		text := c.Page("/dashboard/projects/1/" + tab).Text
		c.Want(text, "Ferryman (contact #1)") // or one who is called "You" would pass for the owner
		c.WantNo(text, "Contact #1")
	}

	c.Call("upload_file", crowtest.Args{"file_name": "map.txt", "mime_type": "text/plain", "data_base64": "bm9ydGg=", "project_id": 1})
	c.Want(c.Call("project_get", project), "stored files: 1\nworkspace files: 0")
}
