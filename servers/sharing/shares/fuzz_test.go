package shares_test

import (
	"encoding/json"
	"testing"

	"github.com/crow-mcp/crow"
)

// A share is refused as it arrives, or else it can be shown and accepted.
func FuzzContent(f *testing.F) {
	types := []string{"memory", "post", "note", "source", "project"}
	friends := pair(f)
	project := friends.ann.Create("create_project", args{"name": "Reef"})
	source := friends.ann.Create("add_source", args{"project_id": project, "title": "Corals", "source_type": "book", "authors": "Ines Reed"})
	for i, id := range []crow.ID{
		friends.ann.Create("store_memory", args{"content": "Tides turn at six", "tags": "sea"}),
		friends.ann.Create("create_post", args{"title": "Dive", "content": "Clear water [@1]."}),
		friends.ann.Create("add_note", args{"project_id": project, "source_id": source, "content": "Bleached"}), source, project,
	} {
		friends.share(types[i], id)
		f.Add(uint8(i), value(f, friends.bob, "SELECT content FROM shares ORDER BY id DESC"))
		f.Add(uint8(i), "null")
	}
	friends.ann.Offline()
	friends.bob.Offline()
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		if !json.Valid([]byte(content)) {
			content = "{}"
		}
		bob := friends.bob.In(t)
		friends.t, friends.bob.Crow = t, bob
		_, err := crow.Exec(bob.Context(), bob.Env.DB, "DELETE FROM shares; DELETE FROM research_sources")
		must(t, err)
		err = friends.deliver(letter("thread", 1, types[int(kind)%len(types)], json.RawMessage(content)))
		if crow.KindOf(err) == crow.Invalid {
			return
		}
		must(t, err)
		var waiting crow.Page[crow.ByID]
		bob.Data("list_shares", nil, &waiting)
		bob.Call("get_share", args{"id": waiting.Items[0].ID})
		bob.Confirm("accept_share", args{"id": waiting.Items[0].ID})
	})
}
