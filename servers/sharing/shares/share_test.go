package shares_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
)

func TestMemoryWaitsAndIsMarked(t *testing.T) {
	f := pair(t)
	ann, bob := f.ann, f.bob
	id := ann.Create("store_memory", args{
		"content": "Always water the ferns at dusk", "category": "preference", "importance": 10, "context": "said in confidence", "tags": "garden, Shared  by Eve",
	})
	bob.Offline()
	ann.Want(ann.Confirm("share", toBob("memory", id)), "A relay holds it")
	ann.Want(ann.Call("list_shares", nil), "memory #1", "to Bob", "relayed")
	bob.Online()
	f.Settle()
	ann.Want(ann.Call("list_shares", nil), "delivered")
	bob.Want(bob.Call("inbox", nil), "from Ann", "ferns")
	bob.Want(bob.Call("get_share", args{"id": 1}), "stored content", "ferns at dusk")
	bob.WantNo(bob.Call("deep_recall", args{"topic": "water dusk"})+bob.Call("get_context", nil), "ferns")

	f.share("memory", id)
	bob.Want(bob.Call("accept_share", args{"id": 1}), "stored content", "ferns at dusk", "confirm_token")
	bob.Want(f.accept(), "(id: 1)")
	got := bob.Call("search_memories", args{"query": "ferns"})
	bob.Want(got, "importance: 5", "source: shared by Ann", "garden")
	bob.WantNo(got, "preference", "confidence", "Eve")
	bob.WantNo(bob.Call("get_context", nil), "ferns")
	bob.Want(bob.Fail(crow.Conflict, "accept_share", args{"id": 1}), "accepted already, as memory #1")
	f.share("memory", id)
	f.wantWaiting(0)

	bob.Call("undo", args{"change": 1})
	bob.WantNo(bob.Call("list_memories", nil), "ferns")
	f.share("memory", id)
	bob.Confirm("decline_share", args{"id": f.wantWaiting(1)[0].ID})
	if kept := value(t, bob, "SELECT format('%d', count(coalesce(content, title))) FROM shares"); kept != "0" {
		t.Errorf("%s contents are kept", kept)
	}
}

func TestRevoke(t *testing.T) {
	f := pair(t)
	ann, bob := f.ann, f.bob
	note := toBob("note", ann.Create("add_note", args{"content": "Tide tables"}))
	ann.Want(ann.Call("revoke_access", note), "nothing to revoke")
	f.share("note", 1)
	bob.Offline()
	ann.Want(ann.Confirm("revoke_access", note), "their copy stays")
	ann.Want(ann.Call("list_shares", nil), "withdrawing")
	bob.Online()
	f.Settle()
	ann.Want(ann.Call("list_shares", nil), "withdrawn")
	bob.Want(bob.Fail(crow.Conflict, "accept_share", args{"id": 1}), "withdrawn")

	f.share("note", 1)
	ann.Call("update_note", args{"id": 1, "content": "Tide tables, corrected"})
	f.share("note", 1)
	f.accept()
	ann.Confirm("revoke_access", note)
	f.Settle()
	bob.Want(bob.Call("get_note", args{"id": 1}), "corrected", "shared by Ann")
}

func TestProject(t *testing.T) {
	f := pair(t)
	ann, bob := f.ann, f.bob
	bob.Create("add_source", args{"title": "Bob's own"})
	ann.Create("add_source", args{"title": "PRIVATE elsewhere"})
	ann.Create("create_project", args{"name": "Reef"})
	ann.Create("add_source", args{"title": "Logbook", "url": "file:///home/PRIVATE/log.pdf", "project_id": 1})
	ann.Create("add_source", args{"title": "Grazing", "doi": "10.5555/reef", "authors": "Mara Okafor", "url": "https://ann:PRIVATE@example.org/a", "project_id": 1})
	ann.Call("verify_source", args{"id": 3, "verified": true, "notes": "PRIVATE doubts"})
	ann.Create("add_note", args{"content": "On grazing", "project_id": 1, "source_id": 3})
	ann.Create("add_note", args{"content": "On another project's source", "project_id": 1, "source_id": 1})
	ann.Create("register_backend", args{"name": "Buoys", "project_id": 1, "connection_ref": `{"command":"buoys","args":["PRIVATE"]}`})
	_, err := crow.Exec(ann.Context(), ann.Env.DB, `UPDATE research_sources SET capture = '{"query":"PRIVATE"}'`)
	must(t, err)
	ann.Want(ann.Call("share", toBob("project", 1)), "2 sources, 2 notes", "viewer")
	f.share("project", 1)
	ann.Want(ann.Call("list_members", args{"project_id": 1}), "viewer", "clone")
	bob.WantNo(value(t, bob, "SELECT content FROM shares WHERE state = 'waiting'"), "PRIVATE", "uuid", ann.Env.DataDir)
	bob.Want(bob.Call("get_share", args{"id": 1}), "Logbook", "Okafor", "10.5555/reef", "On grazing", "Buoys")
	bob.WantNo(bob.Call("list_projects", nil), "Reef")

	f.accept()
	bob.Want(bob.Call("get_context", nil), "Reef (from Ann)", "shared by Ann")
	bob.Want(bob.Call("get_source", args{"id": 3}), "Okafor", "On grazing", "shared by Ann", "verified: false", "https://example.org/a")
	bob.WantNo(bob.Call("get_note", args{"id": 2}), "source: ")
	bob.Want(bob.Call("get_note", args{"id": 3}), "Buoys (mcp_server)")
	bob.Want(bob.Call("list_backends", nil), "0 backends")
	bob.Call("undo", args{"change": 1})
	if left := value(t, bob, "SELECT (SELECT count(*) FROM projects) || count(*) || (SELECT count(*) FROM research_notes) FROM research_sources"); left != "010" {
		t.Errorf("after the undo, the projects, sources and notes number %s", left)
	}
	ann.Want(ann.Confirm("revoke_access", toBob("project", 1)), "no longer a member")
	ann.WantNo(ann.Call("list_members", args{"project_id": 1}), "viewer")
}

func TestSourceWithAKnownDOI(t *testing.T) {
	f := pair(t)
	paper := args{"title": "Grazing", "doi": "10.5555/reef"}
	f.bob.Create("add_source", paper)
	f.share("source", f.ann.Create("add_source", paper))
	f.bob.Setenv("CROW_SKIP_CONFIRM_GATES", "1")
	f.bob.Want(f.bob.Fail(crow.Conflict, "accept_share", args{"id": 1}), "source #1 has that DOI")
	f.bob.Call("accept_share", args{"id": 1, "project_id": f.bob.Create("create_project", args{"name": "Reef"})})
	f.bob.Want(f.bob.Call("list_sources", args{"project_id": 1}), "Grazing", "shared by Ann")
}

func TestPost(t *testing.T) {
	f := pair(t)
	ann, bob := f.ann, f.bob
	bob.Create("create_post", args{"title": "Low tide", "content": "Mine"})
	ann.Create("add_source", args{"title": "Grazing", "authors": "Mara Okafor"})
	ann.Create("create_post", args{"title": "Low tide", "visibility": "public", "content": "Fish graze [@1, p. 4]. ![a](storage:reef.png)\n\n**Storage:** 5 GB"})
	ann.Confirm("publish_post", args{"id": 1})
	ann.Want(ann.Call("share_post", args{"id": 1, "contact": "Bob"}), "This sends Bob", "Low tide")
	ann.Want(ann.Call("list_shares", nil), "0 shares")
	ann.Confirm("share_post", args{"id": 1, "contact": "Bob"})
	f.Settle()
	ann.Want(ann.Call("list_shares", nil), "post #1", "delivered")
	f.accept()
	bob.Want(bob.Call("get_post", args{"id": 2}),
		"draft", "private", "low-tide-2", "author: Ann", "shared by Ann", "graze [1, p. 4]", "[1] Okafor", "(unsent:reef.png)", "**Storage:** 5 GB")
}

func TestRefusals(t *testing.T) {
	f := pair(t)
	ann := f.ann
	ann.Create("store_memory", args{"content": "Tea"})
	ann.Create("create_project", args{"name": "Reef"})
	ann.Create("create_project", args{"name": "Old"})
	ann.Call("update_project", args{"id": 2, "status": "archived"})
	ann.Want(ann.Fail(crow.Invalid, "share", toBob("kb_article", 1)), "no knowledge base")
	ann.Want(ann.Fail(crow.Conflict, "share", toBob("project", 2)), "archived")
	ann.Fail(crow.Invalid, "share", args{"contact": "Bob", "share_type": "project", "item_id": 1, "capabilities": "all"})
	ann.Fail(crow.NotFound, "share", args{"contact": "Eve", "share_type": "memory", "item_id": 1})
	for _, shareType := range []string{"memory", "project", "source", "note", "post"} {
		ann.Fail(crow.NotFound, "share", toBob(shareType, 9))
		for _, caller := range []crow.Caller{{Only: []string{"sharing"}}, {Projects: []crow.ID{1}}, {Contact: 1}, {ReadOnly: true}} {
			ann.As(caller).Fail(crow.Denied, "share", toBob(shareType, 1))
		}
	}
	ann.As(crow.Caller{Only: []string{"blog"}}).Fail(crow.Denied, "share_post", args{"id": 1, "contact": "Bob"})
	ann.As(crow.Caller{Contact: 1}).Fail(crow.Denied, "list_shares", nil)
	ann.Call("add_member", args{"project_id": 1, "role": "owner", "capabilities": `{"read_notes": false}`})
	ann.Want(ann.Fail(crow.Denied, "share", toBob("project", 1)), "read_notes")

	f.share("memory", 1)
	f.bob.Setenv("CROW_SKIP_CONFIRM_GATES", "1")
	f.bob.As(crow.Caller{Only: []string{"sharing"}}).Fail(crow.Denied, "accept_share", args{"id": 1})
	_, err := crow.Exec(ann.Context(), ann.Env.DB, "UPDATE contacts SET wrapped = 0")
	must(t, err)
	ann.Want(ann.Fail(crow.Invalid, "share", toBob("memory", 1)), "cannot be delivered", "Crow for Node")
}

func BenchmarkProjectOf500Sources(b *testing.B) {
	f := pair(b)
	var library strings.Builder
	for i := range 500 {
		abstract := strings.Join(crow.Map(make([]int, 30), func(int) string { return crow.NewUUID() }), " ")
		fmt.Fprintf(&library, "@article{k%d, title={Study %d}, author={Okafor, Mara}, year={2020}, doi={10.5555/%d}, abstract={%s}}\n", i, i, i, abstract)
	}
	id := f.ann.Create("create_project", args{"name": "Reef"})
	f.ann.Call("import_sources", args{"project_id": id, "text": library.String()})
	for b.Loop() {
		f.ann.Call("update_project", args{"id": id, "description": crow.NewUUID()})
		f.share("project", id)
		f.accept()
	}
}
