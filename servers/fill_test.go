package servers_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/servers"
)

type args = crowtest.Args

const feedPassword = "hunter2"

// arrive adds a row that a tool could only get from the network.
func arrive(t *testing.T, c *crowtest.Crow, table string, r crow.Record) (id crow.ID) {
	t.Helper()
	p, _ := c.Env.Mover.Portable(table)
	must(t, c.Env.DB.Write(c.Context(), func(tx crow.Tx) (err error) {
		id, err = p.Insert(c.Context(), tx, r)
		return err
	}))
	return id
}

func put(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func one[T any](t *testing.T, c *crowtest.Crow, query string, values ...any) T {
	t.Helper()
	row, err := crow.One[T](c.Context(), c.Env.DB, query, values...)
	must(t, err)
	return row
}

// filled returns a Crow with something in every table that travels. Whatever
// has a name has the word in it.
func filled(t *testing.T, word string) *crowtest.Crow {
	t.Helper()
	c := crowtest.New(t, servers.All()...)
	contact := fillSharing(t, c, word)
	project, source := fillProjects(t, c, word, contact)
	fillMemory(t, c, word, project)
	fillBlog(t, c, word, source)
	fillMedia(t, c, word)
	c.Call("consulting_promote", args{"tea_id": fmt.Sprint(len(word)), "name": word + " Academy"})
	c.Call("consulting_write_prospectus", args{"tea_id": fmt.Sprint(len(word)), "markdown": strings.Repeat("For "+word+". ", 30)})
	arrive(t, c, "conversations", crow.Record{"title": word + " chat", "transcript": "You: where do " + word + " nest?"})
	put(t, filepath.Join(apptest.Of(c).Config.Home, "skills", "survey.md"), "# Survey\nCount every "+word+".")
	return c
}

func fillSharing(t *testing.T, c *crowtest.Crow, word string) crow.ID {
	keys := map[string]string{ // the x of the first two points of secp256k1
		"rook":    "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
		"jackdaw": "c6047f9441ed7d6d3045406e95c07cd85c778e4b8cef3ca7abac09b95c709ee5",
	}
	contact := arrive(t, c, "contacts", crow.Record{"key": keys[word], "name": word + " watcher"})
	group := arrive(t, c, "message_groups", crow.Record{"name": word + " club"})
	arrive(t, c, "message_group_members", crow.Record{"group_id": int64(group), "contact_id": int64(contact)})
	arrive(t, c, "messages", crow.Record{"contact_id": int64(contact), "body": "Seen a " + word + "?"})
	arrive(t, c, "sharing_profile", crow.Record{"name": word + " keeper"})
	arrive(t, c, "shares", crow.Record{
		"contact_id": int64(contact), "thread": word, "turn": int64(1), "share_type": "memory", "state": "waiting", "content": `{"content": "Offered ` + word + `"}`,
	})
	c.Call("add_relay", args{"url": "wss://" + word + ".example", "type": "nostr"})
	c.Call("add_relay", args{"url": "https://" + word + ".example", "type": "peer"})
	c.Call("identity_attest", args{"app": "gotosocial", "external_handle": "@" + word + "@example.org", "confirm": "yes"})
	return contact
}

func fillProjects(t *testing.T, c *crowtest.Crow, word string, contact crow.ID) (project, source crow.ID) {
	project = c.Create("create_project", args{"name": "Survey", "description": word})
	c.Call("update_project", args{"id": project, "name": word + " survey"})
	put(t, filepath.Join(c.Env.DataDir, "projects", fmt.Sprint("survey-", project), "workspace", "plan.txt"), word+" plan")
	backend := c.Create("data_create_database", args{"project_id": project, "name": "counts"})
	c.Call("data_write", args{"backend_id": backend, "sql": "CREATE TABLE birds AS SELECT '" + word + "' AS kind, 3 AS seen"})
	arrive(t, c, "project_members", crow.Record{
		"project_id": int64(project), "contact_id": int64(contact), "overrides": fmt.Sprintf(`{"query_backend:%d":true}`, backend),
	})
	const sql = "SELECT kind, seen FROM birds"
	c.Call("data_save_query", args{"backend_id": backend, "name": word + " count", "item_type": "query", "sql": sql})
	c.Call("data_case_study_create", args{"project_id": project, "title": word + " study", "sections": []args{
		{"section_type": "chart", "sql": sql, "config": fmt.Sprintf(`{"backend_id": %d}`, backend)},
	}})
	source = c.Create("add_source", args{"project_id": project, "title": "The " + word, "source_type": "book"})
	c.Call("add_note", args{"project_id": project, "source_id": source, "content": word + " calls at dusk"})
	draft := c.Create("add_note", args{"project_id": project, "content": word + " draft"})
	c.Confirm("delete_research", args{"kind": "note", "id": draft})
	return project, source
}

func fillMemory(t *testing.T, c *crowtest.Crow, word string, project crow.ID) {
	first := c.Create("store_memory", args{"content": "A " + word + " nests in the elm", "project_id": project, "tags": "Birds"})
	c.Call("update_memory", args{"id": first, "content": "A " + word + " nests in the <oak> & \"ash\"\u2028\n鴉"})
	old := c.Create("store_memory", args{"content": word + " feeder is blue"})
	c.Call("store_memory", args{"content": word + " feeder is red now", "supersedes": old})
	c.Confirm("delete_memory", args{"id": c.Create("store_memory", args{"content": "Trashed " + word + " rumour"})})
	c.Call("update_context_section", args{"section_key": "identity", "content": "I watch the " + word})
	c.Call("add_context_section", args{"section_key": "field", "project_id": project, "section_title": "Field", "content": word + " rules"})
	c.Call("create_schedule", args{"task": "Count each " + word, "cron_expression": "0 9 * * *"})
	c.Call("create_notification", args{"title": word + " seen"})
	c.Call("notification_settings", args{"action": "set", "types_enabled": []string{"reminder", "system"}})
}

func fillBlog(t *testing.T, c *crowtest.Crow, word string, source crow.ID) {
	post := c.Create("create_post", args{"title": "First notes", "content": fmt.Sprintf("The %s is clever [@%d, p. 4].", word, source)})
	c.Call("edit_post", args{"id": post, "slug": "field-notes"})
	c.Call("blog_settings", args{"action": "set", "title": word + " blog"})
	c.Call("upload_file", args{
		"file_name": word + ".txt", "mime_type": "text/plain", "data_base64": base64.StdEncoding.EncodeToString([]byte(word + " sketch")),
		"reference_type": "blog_post", "reference_id": post,
	})
	arrive(t, c, "backgrounds", crow.Record{
		"name": "dusk", "file_key": one[string](t, c, "SELECT s3_key FROM storage_files"), "prompt": word, "size_bytes": int64(1), "chosen": int64(1),
	})
	setlist := arrive(t, c, "blog_setlists", crow.Record{"name": word + " songs"})
	arrive(t, c, "blog_setlist_songs", crow.Record{"setlist_id": int64(setlist), "post_id": int64(post)})
}

func fillMedia(t *testing.T, c *crowtest.Crow, word string) {
	add := func(table string, r crow.Record) int64 {
		r.Default(crow.Record{"uuid": fmt.Sprintf("%x", sha256.Sum256([]byte(table+word)))[:32], "updated_at": int64(c.Env.Stamp())})
		if table != "media_signals" && table != "media_playlist_items" {
			r["created_at"] = r["updated_at"]
		}
		return int64(arrive(t, c, table, r))
	}
	site := "https://me:" + feedPassword + "@" + word + ".example"
	feed := add("media_sources", crow.Record{"url": site + "/feed", "type": "rss", "name": word + " news", "enabled": int64(0)})
	article := add("media_articles", crow.Record{"source_id": feed, "title": word + " returns", "url": site + "/1", "saved": int64(1)})
	add("media_signals", crow.Record{"article_id": article, "source_id": feed, "kind": "save", "category": "", "topics": ""})
	add("media_briefings", crow.Record{
		"title": word + " today", "topic": "", "scheduled": int64(0), "script": word,
		"stories": fmt.Sprintf(`[{"title":"","summary":"","reports":[{"article_id":%d,"source":"","title":"","url":"","published_at":null}]}]`, article),
	})
	playlist := add("media_playlists", crow.Record{"name": word + " list", "description": ""})
	add("media_playlist_items", crow.Record{"playlist_id": playlist, "article_id": article, "title": word, "position": int64(1)})
	add("media_folders", crow.Record{"name": word + " folder", "description": "", "query": fmt.Sprintf(`{"source_id":%d}`, feed), "source_id": feed})
	arrive(t, c, "media_briefing_schedule", crow.Record{
		"cron": "0 8 * * *", "topic": word, "max_articles": int64(5), "voice": "", "updated_at": int64(c.Env.Stamp()),
	})
	_, err := crow.Exec(c.Context(), c.Env.DB, "UPDATE media_digest SET custom_instructions = ?, updated_at = ?", word, c.Env.Stamp())
	must(t, err)
	_, err = c.Env.Journal.Change(c.Context(), "Renamed", func(tx crow.Edit) error {
		_, err := tx.Exec(c.Context(), "UPDATE media_folders SET description = 'new'; UPDATE media_playlist_items SET position = 2")
		return err
	})
	must(t, err)
}
