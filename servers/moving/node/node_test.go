package node_test

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/servers"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestALateFolderComesInWhole(t *testing.T) {
	t.Parallel()
	c, dir := start(t), lateFolder(t)
	before := fingerprint(t, dir)
	rehearsal := bring(t, c, dir, true)
	wantRows(t, c, map[string]string{"SELECT content FROM memories UNION SELECT name FROM tokens UNION SELECT name FROM projects": ""})
	for _, name := range []string{"identity.json", "datasets", "projects"} {
		if _, err := os.Stat(filepath.Join(c.Env.DataDir, name)); err == nil {
			t.Errorf("the dry run made %s", name)
		}
	}
	account := bring(t, c, dir, false)
	t.Log(account)
	if strings.Replace(rehearsal, "Dry run: nothing was changed. Would import", "Imported", 1) != account {
		t.Errorf("the dry run said otherwise:\n%s", rehearsal)
	}
	if fingerprint(t, dir) != before {
		t.Error("the source was changed")
	}
	c.Want(account, "memories #42: content is missing", "crow_context #10: its project_id", "project_members #3: its contact_id", "data_backends #3: connection_ref",
		"blog_comments (2 rows)", "oauth_clients (1 row), oauth_tokens (1 row)", "storage_files (2 rows)", "S3_ENDPOINT", "setting password_hash",
		"importance became the nearest whole number that is allowed (2 rows)")
	c.WantNo(account, "secret-of", "ids were taken", "_fts", "Already there")
	wantRows(t, c, map[string]string{
		"SELECT concat_ws(' ', id, importance, project_id) FROM memories":                         "1 7 2|2 6|41 10|43 5",
		"SELECT concat_ws(' ', created_at, updated_at) FROM memories WHERE id < 3 ORDER BY id":    "1772353800000 1775121300250|1772445600000 1772445600000",
		"SELECT content FROM memories WHERE id = 43":                                              "Contact: The bee inspector\nphone: 555 0100",
		"SELECT concat_ws(' ', section_key, enabled) FROM context_sections WHERE content NOTNULL": "node_writing_style 0|apiary 1",
		"SELECT concat_ws(' ', id, cron_expression, enabled) FROM schedules":                      "1 0 0 9 * * MON 1|2 @daily 1|3 @yearly 0",
		"SELECT concat_ws(' ', id, schedule_id, metadata) FROM notifications":                     `5 1 {"text":"{\"cut"}`,
		"SELECT types_enabled FROM notification_settings":                                         `["reminder"]`,
		"SELECT concat_ws(' ', id, name, state) FROM contacts":                                    "3 Märta accepted|5 blocked",
		"SELECT concat_ws(' ', body, unread, state) FROM messages":                                "Did they swarm?\n\nAttachment: swarm.txt (1-swarm.txt) 1|Not yet 0 abandoned",
		"SELECT concat_ws(' ', group_id, contact_id) FROM message_group_members":                  "1 3",
		"SELECT concat_ws(' ', id, slug, status) FROM projects":                                   "2 apiary-2 active|3 mead-3 archived",
		"SELECT concat_ws(' ', project_id, contact_id, role) FROM project_members":                "2 0 owner|2 3 editor|3 0 owner",
		"SELECT target FROM project_audit_log":                                                    "source:1",
		"SELECT connection FROM data_backends WHERE id = 1":                                       `{"command":"echo","args":["weather"],"envVars":["WEATHER_KEY"]}`,
		"SELECT concat_ws(' ', id, source_type, backend_id, page_text) FROM research_sources":     "1 academic_paper 1 They shiver.|2 other |3 academic_paper ",
		"SELECT concat_ws(' ', id, source_id, tags) FROM research_notes":                          "1 1 |2 withdrawn",
		"SELECT slug FROM blog_public_posts":                                                      "first-honey",
		"SELECT concat_ws(' ', id, visibility) FROM blog_posts ORDER BY id":                       "1 public|2 private|3 peers",
		"SELECT concat_ws(' ', name, value) FROM blog_settings":                                   `theme_serif false|title "Hive notes"`,
		"SELECT concat_ws(' ', setlist_id, post_id, key_override) FROM blog_setlist_songs":        "1 3 A",
		"SELECT concat_ws(' ', tea_id, total_students, stage) FROM prospects":                     "007901 310 contacted",
		"SELECT id FROM oauth_clients":                                                            "",
	})
	c.Settle()
	c.Want(c.Call("search_memories", crowtest.Args{"query": "smoker"}), "Märta")
	c.Want(c.Call("get_source", crowtest.Args{"id": 2}), "A talk on wax.", "sixties")
	c.Want(c.Call("list_backends", crowtest.Args{"status": "pending_approval"}), "1 backend", "Weather")
	c.Want(c.Call("data_query", crowtest.Args{"backend_id": 2, "sql": "SELECT kg FROM weights"}), "41.5")
	c.Want(read(t, filepath.Join(c.Env.DataDir, "projects", "apiary-2", "workspace", "plan.md")), "Split in May.")
	c.Want(read(t, filepath.Join(c.Env.DataDir, "identity.json")), identityOf(1))
	_, err := auth.NewTokens(c.Env).Inspect(c.Context(), localToken)
	must(t, err)
}

func TestASecondImportUndoesNothingThatTheOwnerDid(t *testing.T) {
	t.Parallel()
	c, dir := start(t), lateFolder(t)
	bring(t, c, dir, false)
	c.Call("update_memory", crowtest.Args{"id": 1, "content": "The hives face east"})
	c.Confirm("delete_memory", crowtest.Args{"id": 2})
	_, err := crow.Exec(c.Context(), c.Env.DB, "DELETE FROM tokens")
	must(t, err)
	c.Want(bring(t, c, filepath.Join(dir, "crow.db"), false), "Imported nothing.")
	grown := lateFolder(t, "INSERT INTO memories (id, content, project_id) VALUES (43, 'Stored in the meantime', 2)")
	c.Want(bring(t, c, filepath.Dir(grown), false), "Imported:\n  memories: 1\nAlready there:")
	wantRows(t, c, map[string]string{"SELECT content FROM memories WHERE project_id = 2 OR id = 2 ORDER BY id": "The hives face east|Stored in the meantime", "SELECT name FROM tokens": ""})
}

func TestLinksFollowIdsThatWereTaken(t *testing.T) {
	t.Parallel()
	c := start(t)
	for _, name := range []string{"Ours", "Also ours"} {
		c.Call("store_memory", crowtest.Args{"content": name, "project_id": c.Create("create_project", crowtest.Args{"name": name})})
	}
	write(t, filepath.Join(c.Env.DataDir, "identity.json"), identityOf(3))
	database(t, filepath.Join(c.Env.DataDir, "datasets", "weights.db"), "CREATE TABLE weights (kg); INSERT INTO weights VALUES (7)")
	c.Want(bring(t, c, lateFolder(t), false), "ids were taken", "this Crow is "+keysOf(t, 3).CrowID+" already")
	c.Want(read(t, filepath.Join(c.Env.DataDir, "identity.json")), identityOf(3))
	wantRows(t, c, map[string]string{
		"SELECT m.content || ' in ' || p.slug FROM memories m JOIN projects p ON p.id = project_id ORDER BY m.id": "Ours in ours-1|Also ours in also-ours-2|The hives face south-east in apiary-4",
		"SELECT DISTINCT p.name FROM research_sources JOIN projects p ON p.id = project_id":                       "Apiary",
	})
	c.Want(read(t, filepath.Join(c.Env.DataDir, "projects", "apiary-4", "workspace", "plan.md")), "Split in May.")
	c.Want(c.Call("data_query", crowtest.Args{"backend_id": 2, "sql": "SELECT kg FROM weights"}), "41.5")
}

func TestAnEarlyDatabaseInAZip(t *testing.T) {
	t.Parallel()
	c, home := start(t), t.TempDir()
	database(t, filepath.Join(home, ".crow", "data", "crow.db"), read(t, "testdata/old.sql"))
	file, err := os.Create(filepath.Join(t.TempDir(), "home.zip"))
	must(t, err)
	z := zip.NewWriter(file)
	must(t, z.AddFS(os.DirFS(home)))
	must(t, z.Close())
	must(t, file.Close())
	c.Want(bring(t, c, file.Name(), false), "songbook_setlists (1 row): its columns are not")
	c.Want(c.Call("project_get", crowtest.Args{"project_id": 4}), "Glazes", "paused")
	wantRows(t, c, map[string]string{
		"SELECT concat_ws(' ', id, importance, content) FROM memories": "7 5 The kiln cools for two days",
		"SELECT concat_ws(' ', id, project_id) FROM research_notes":    "3 4",
		"SELECT visibility FROM blog_posts":                            "private",
	})
}

func TestWhatIsNotAWholeDatabaseOfNodeIsRefused(t *testing.T) {
	t.Parallel()
	c, dir := start(t), t.TempDir()
	database(t, filepath.Join(dir, "other.db"), "CREATE TABLE birds (name)")
	database(t, filepath.Join(dir, "whole.db"), read(t, "testdata/old.sql"))
	write(t, filepath.Join(dir, "damaged.db"), read(t, filepath.Join(dir, "whole.db"))[:100]+strings.Repeat("x", 3996))
	for name, want := range map[string]string{"other.db": "not one of Crow for Node", "damaged.db": "damaged or cut short"} {
		_, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: filepath.Join(dir, name)})
		c.Want(fmt.Sprint(err), want)
	}
}

func TestFilesKeepPointingAtTheirBytes(t *testing.T) {
	t.Parallel()
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("the import sent %s %s", r.Method, r.URL)
		} else if r.URL.Path == "/crow-files/1-swarm.txt" {
			http.ServeContent(w, r, "", time.Unix(1, 0), strings.NewReader("In the plum tree"))
		} else {
			http.Error(w, "<Error><Code>NoSuchKey</Code></Error>", http.StatusNotFound)
		}
	}))
	defer store.Close()
	c, dir := crowtest.NewWith(t, map[string]string{"S3_ENDPOINT": store.URL, "S3_SECRET_KEY": "k"}, servers.All()...), lateFolder(t)
	c.Create("create_project", crowtest.Args{"name": "Ours"})
	c.Want(bring(t, c, dir, false), "storage files: 1", "2-never-sent.png: its bytes are not in the bucket")
	c.Want(bring(t, c, dir, false), "Imported nothing.")
	wantRows(t, c, map[string]string{"SELECT concat_ws(' ', id, store, size_bytes, project_id, reference_id) FROM storage_files": "1 s3 16 3 1"})
	_, err := storage.FilesOf(c.Env).Stat(c.Context(), "1-swarm.txt")
	must(t, err)
}

func TestCrowListensOnlyForAnIdentityThatCameIn(t *testing.T) {
	t.Parallel()
	const started = "SELECT format('%d', count(*)) FROM courier_state"
	c, dir := start(t), lateFolder(t)
	bring(t, c, dir, true)
	wantRows(t, c, map[string]string{started: "0"})
	own := filepath.Join(c.Env.DataDir, "identity.json")
	write(t, own, identityOf(9))
	bring(t, c, dir, false)
	wantRows(t, c, map[string]string{started: "0"})
	must(t, os.Remove(own))
	c.Want(bring(t, c, dir, false), "listens for their messages")
	wantRows(t, c, map[string]string{started: "1"})
}
