package backup_test

import (
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestATokenKeepsOnlyItsOwnProjects(t *testing.T) {
	t.Parallel()
	h, other := newHome(t, projects.New, storage.New), newHome(t, projects.New, storage.New)
	other.Create("create_project", args{"name": "Divorce"})
	other.exec("INSERT INTO storage_secret VALUES (1, 'theirs')")
	orchard := h.Create("create_project", args{"name": "Orchard"})
	file := h.save()
	later := h.Create("create_project", args{"name": "Hives"})
	for name, ids := range map[string][]crow.ID{"gardener": {orchard, later}, "laptop": nil} {
		_, err := auth.NewTokens(h.Env).Create(t.Context(), name, auth.Limits{Projects: ids})
		must(t, err)
	}
	_, err := h.Env.Journal.Change(t.Context(), "Deleted", func(tx crow.Edit) error {
		_, err := tx.Exec(t.Context(), "DELETE FROM projects WHERE id = ?", orchard)
		return err
	})
	must(t, err)

	const reach = "SELECT group_concat(limits -> 'projects', ' ' ORDER BY name) FROM tokens"
	notes := strings.Join(h.restore(file).Notes, "\n")
	h.Want(notes, `"gardener" no longer reaches`)
	h.WantNo(notes, "laptop")
	h.wantValue(reach, "[1] null")
	h.restore(other.save())
	h.wantValue(reach, "[] null")
	h.wantValue("SELECT secret FROM storage_secret", "")
	h.Want(auth.Limits{Projects: []crow.ID{}}.Describe(), "no project")
}

func TestARestorePublishesNothing(t *testing.T) {
	t.Parallel()
	all := []crow.Factory{projects.New, storage.New, blog.New}
	h := newHome(t, all...)
	for _, title := range []string{"Kept", "Unpublished", "Narrowed", "Erased"} {
		h.Create("create_post", args{"title": title, "content": "Quinces"})
	}
	h.exec(`UPDATE blog_posts SET status = 'published', visibility = 'public', published_at = 1;
		INSERT INTO blog_setlists VALUES (1, 'a', 'Kept', '', 'public', 1, 1), (2, 'b', 'Hidden', '', 'public', 1, 1), (3, 'c', 'Gone', '', 'public', 1, 1)`)
	file := h.save()
	h.exec(`UPDATE blog_posts SET status = 'draft' WHERE id = 2; UPDATE blog_posts SET visibility = 'peers' WHERE id = 3; DELETE FROM blog_posts WHERE id = 4;
		UPDATE blog_setlists SET visibility = 'private' WHERE id = 2; DELETE FROM blog_setlists WHERE id = 3`)

	const posts, setlists = "SELECT group_concat(title ORDER BY id) FROM blog_public_posts", "SELECT group_concat(name) FROM blog_setlists WHERE visibility = 'public'"
	h.Want(strings.Join(h.restore(file).Notes, "\n"), "stay hidden: #2, #3, #4.")
	h.wantValue(posts, "Kept")
	h.wantValue(setlists, "Kept")
	h.Want(h.Call("list_posts", args{"status": "draft", "search": "quinces"}), "Unpublished", "Erased")

	moved := newHome(t, all...)
	moved.Create("create_post", args{"title": "Trying it out", "content": "Hello"})
	moved.restore(file)
	moved.wantValue(posts, "Kept,Unpublished,Narrowed,Erased")
	moved.wantValue(setlists, "Kept,Hidden,Gone")
}

func TestRightsThatWereTakenAwayStayAway(t *testing.T) {
	t.Parallel()
	h := newHome(t, projects.New, storage.New, blog.New, sharing.New)
	project := h.Create("create_project", args{"name": "Orchard"})
	h.exec(`INSERT INTO contacts (id, uuid, key, crow_id, name, created_at, updated_at) VALUES (7, 'a', 'a', 'crow:a', 'Ada', 1, 1), (8, 'b', 'b', 'crow:b', 'Bo', 1, 1);
		INSERT INTO shares (uuid, contact_id, direction, thread, turn, letter, share_type, item_id, state, created_at, updated_at)
		VALUES ('s', 7, 'sent', 't', 1, 'l', 'memory', 1, 'delivered', 1, 1)`)
	for _, contact := range []int{7, 8} {
		h.Call("add_member", args{"project_id": project, "contact_id": contact, "role": "editor"})
	}
	file := h.save()
	h.Call("remove_member", args{"project_id": project, "contact_id": 7})
	h.Call("add_member", args{"project_id": project, "contact_id": 8, "role": "viewer"})
	h.exec("UPDATE shares SET turn = 2, revoked = 1")
	h.restore(file)
	h.wantValue("SELECT group_concat(contact_id || role) FROM project_members WHERE revoked_at IS NULL AND contact_id != 0", "8viewer")
	h.wantValue("SELECT turn || revoked FROM shares", "21")
}
