package servers_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
	"github.com/crow-mcp/crow/servers/moving/notes"
)

func export(t *testing.T, c *crowtest.Crow) (path string) {
	t.Helper()
	c.Settle() // or the audit of a read could land between two exports
	var archive bytes.Buffer
	_, err := c.Env.Mover.Export(c.Context(), &archive)
	must(t, err)
	path = filepath.Join(t.TempDir(), "export.zip")
	put(t, path, archive.String())
	return path
}

// bring imports an archive, of which nothing may be skipped.
func bring(t *testing.T, c *crowtest.Crow, path string, dryRun bool) crow.Result {
	t.Helper()
	result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: path, DryRun: dryRun})
	must(t, err)
	c.WantNo(result.Text, "Skipped")
	return result
}

// entries returns what an archive holds, apart from its manifest.
func entries(t *testing.T, path string) map[string]string {
	t.Helper()
	z, err := zip.OpenReader(path)
	must(t, err)
	defer z.Close()
	all := map[string]string{}
	for _, f := range z.File {
		if text, err := fs.ReadFile(z, f.Name); !strings.HasPrefix(f.Name, "crow-export.") {
			must(t, err)
			all[f.Name] = string(text)
		}
	}
	return all
}

func wantSameEntries(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name := range want {
		if got[name] != want[name] && !strings.HasSuffix(name, ".db") { // whose header counts its copies
			t.Errorf("%s is\n%s\nwant\n%s", name, got[name], want[name])
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d entries, want %d", len(got), len(want))
	}
}

// wantWhole checks, as a user would, that all that [filled] made is there and linked.
func wantWhole(t *testing.T, c *crowtest.Crow, word string) {
	t.Helper()
	id := func(query string) crow.ID { return one[crow.ID](t, c, query, "%"+word+"%") }
	project, source := id("SELECT id FROM projects WHERE name LIKE ?"), id("SELECT id FROM research_sources WHERE title LIKE ?")
	post, contact := id("SELECT id FROM blog_posts WHERE content LIKE ?"), id("SELECT id FROM contacts WHERE name LIKE ?")
	backend := one[crow.ID](t, c, "SELECT id FROM data_backends WHERE project_id = ? AND writable", project)
	article, feed := id("SELECT id FROM media_articles WHERE title LIKE ?"), id("SELECT id FROM media_sources WHERE name LIKE ?")
	for query, want := range map[string]crow.ID{
		"SELECT project_id FROM memories WHERE content LIKE ? AND tags = 'Birds'":                             project,
		"SELECT project_id FROM context_sections WHERE content LIKE ? AND section_key = 'field'":              project,
		"SELECT source_id FROM research_notes WHERE content LIKE ?":                                           source,
		"SELECT backend_id FROM data_saved WHERE name LIKE ?":                                                 backend,
		"SELECT sections ->> '$[0].config' ->> 'backend_id' FROM data_case_studies WHERE title LIKE ?":        backend,
		"SELECT reference_id FROM storage_files WHERE s3_key LIKE ?":                                          post,
		"SELECT post_id FROM blog_setlist_songs JOIN blog_setlists s ON s.id = setlist_id WHERE name LIKE ?":  post,
		"SELECT contact_id FROM messages WHERE body LIKE ?":                                                   contact,
		"SELECT contact_id FROM message_group_members JOIN message_groups ON id = group_id WHERE name LIKE ?": contact,
		"SELECT item_id FROM media_playlist_items WHERE title LIKE ?":                                         article,
		"SELECT stories ->> '$[0].reports[0].article_id' FROM media_briefings WHERE title LIKE ?":             article,
		"SELECT source_id FROM media_folders WHERE name LIKE ?":                                               feed,
	} {
		if got := id(query); got != want {
			t.Errorf("%s gives %d for %s, want %d", query, got, word, want)
		}
	}
	c.Want(one[string](t, c, "SELECT group_concat(contact_id || ' ' || role || overrides) FROM project_members WHERE project_id = ?", project),
		"0 owner", fmt.Sprintf(`%d viewer{"query_backend:%d":true}`, contact, backend))
	c.Want(c.Call("get_share", args{"id": one[crow.ID](t, c, "SELECT id FROM shares WHERE contact_id = ?", contact)}), "Offered "+word)
	c.Want(c.Call("discover_relays", nil), "wss://"+word, "https://"+word)
	c.Want(c.Call("audit_log", args{"project_id": project}), fmt.Sprint("source:", source))
	c.Want(c.Call("get_post", args{"id": post}), fmt.Sprintf("[@%d, p. 4]", source))
	c.Want(one[string](t, c, "SELECT slugs FROM blog_posts WHERE id = ?", post), "first-notes")
	c.Want(c.Call("data_query", args{"backend_id": backend, "sql": "SELECT * FROM birds"}), word)
	c.Want(c.Call("read_file", args{"s3_key": one[string](t, c, "SELECT s3_key FROM storage_files WHERE reference_id = ?", post)}), word+" sketch")
	c.Want(c.Call("search_memories", args{"query": word + " oak"}), word+" nests")
	for path, want := range map[string]string{
		"projects/" + one[string](t, c, "SELECT slug FROM projects WHERE id = ?", project) + "/workspace/plan.txt":          word + " plan",
		"consulting/prospectuses/" + one[string](t, c, "SELECT prospectus_file FROM prospects WHERE name LIKE ?", word+"%"): "For " + word,
	} {
		text, err := os.ReadFile(filepath.Join(c.Env.DataDir, path))
		must(t, err)
		c.Want(string(text), want)
	}
	wantPast(t, c, word)
}

// wantPast reads the history, and undoes every kind of change in it.
func wantPast(t *testing.T, c *crowtest.Crow, word string) {
	t.Helper()
	c.Want(c.Call("history", args{"id": one[crow.ID](t, c, "SELECT id FROM memories WHERE content = ?", word+" feeder is red now")}), word+" feeder is blue")
	for _, kind := range []string{"memory", "note"} {
		c.Call("undo", args{"kind": kind, "id": one[crow.ID](t, c,
			"SELECT item FROM crow_versions WHERE kind = ? AND after IS NULL AND successor IS NULL AND before LIKE ?", kind, "%"+word+"%")})
	}
	edited := one[crow.ID](t, c, "SELECT id FROM memories WHERE content LIKE ?", "A "+word+"%")
	c.Want(c.Call("undo", args{"id": edited}), fmt.Sprint("memory #", edited))
	c.Want(c.Call("list_memories", nil), word+" nests in the elm", "Trashed "+word)
	c.Call("undo", args{"change": one[crow.ID](t, c, "SELECT change FROM crow_versions WHERE kind = 'playlist_item' AND before LIKE ?", "%"+word+"%")})
}

func TestExportIntoAnEmptyHomeGivesTheSame(t *testing.T) {
	t.Parallel()
	from, to := filled(t, "rook"), crowtest.New(t, servers.All()...)
	token := from.Token()
	put(t, filepath.Join(from.Env.DataDir, "projects", "survey-1", "workspace", ".env"), "KEY="+feedPassword)
	archive, empty := export(t, from), entries(t, export(t, to))
	want := entries(t, archive)
	for name, text := range want {
		if to.WantNo(text, token, feedPassword, from.Env.DataDir); text == "" {
			t.Errorf("filled leaves %s empty", name)
		}
	}
	to.Want(want["tables/memories.jsonl"], `"created_at":"2027-03-10T12:00:00Z"`)
	to.Want(bring(t, from, archive, false).Text, "Imported nothing")

	dry := bring(t, to, archive, true)
	wantSameEntries(t, entries(t, export(t, to)), empty)
	wet := bring(t, to, archive, false)
	if got, want := dry.Data.(crow.Account).Kinds, wet.Data.(crow.Account).Kinds; !reflect.DeepEqual(got, want) {
		t.Errorf("the dry run counts %v, and the import %v", got, want)
	}
	wantSameEntries(t, entries(t, export(t, to)), want)
	to.Want(bring(t, to, archive, false).Text, "Imported nothing")
	wantWhole(t, to, "rook")
}

func TestExportIntoAHomeWithDataKeepsEveryLink(t *testing.T) {
	t.Parallel()
	from, to := filled(t, "rook"), filled(t, "jackdaw")
	archive := export(t, from)
	to.Want(bring(t, to, archive, false).Text, "Some ids were taken", "-imported")
	to.Want(to.Call("get_context", nil), "I watch the jackdaw")

	post := one[crow.ID](t, to, "SELECT id FROM blog_posts WHERE slug = 'field-notes-2'")
	to.Confirm("delete_post", args{"id": post})
	to.Want(bring(t, to, archive, false).Text, "Imported nothing")
	from.Call("store_memory", args{"content": "Made after the first export"})
	to.Want(bring(t, to, export(t, from), false).Text, "Imported:\n  memories: 1\nAlready there")
	to.Call("undo", args{"kind": "post", "id": post})

	wantWhole(t, to, "rook")
	wantWhole(t, to, "jackdaw")
}

func TestNoImportBringsBackWhatWasErased(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	c.Call("store_memory", args{"content": "zqsecret at first"})
	c.Call("store_memory", args{"content": "zqsecret in its place", "supersedes": 1})
	c.Call("update_memory", args{"id": 2, "content": "zqsecret edited"})
	project := c.Create("create_project", args{"name": "zqsecret survey"})
	c.Call("add_note", args{"project_id": project, "content": "zqsecret note"})
	contact := arrive(t, c, "contacts", crow.Record{"key": "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798", "name": "zqsecret"})
	arrive(t, c, "messages", crow.Record{"contact_id": int64(contact), "body": "zqsecret message"})
	c.Call("upload_file", args{"file_name": "zqsecret.txt", "mime_type": "text/plain", "data_base64": "enE="})
	c.Call("store_memory", args{"content": "Kept"})
	archive, vault := export(t, c), filepath.Join(t.TempDir(), "vault")
	_, err := notes.Write(c.Context(), c.Env, vault)
	must(t, err)
	c.Confirm("delete_file", args{"s3_key": one[string](t, c, "SELECT s3_key FROM storage_files")})
	c.Confirm("remove_contact", args{"contact": "zqsecret"})
	must(t, c.Env.Journal.Erase(c.Context(), crow.Ref{Kind: "memory", ID: 2}, crow.Ref{Kind: "note", ID: 1}, crow.Ref{Kind: "project", ID: project}))

	for source, why := range map[string]string{archive: "erased here for good", vault: "deleted in Crow"} {
		result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: source})
		must(t, err)
		c.Want(result.Text, "Imported nothing", why)
		c.WantNo(result.Text, "other ids")
	}
	for _, text := range entries(t, export(t, c)) {
		c.WantNo(text, "zqsecret")
	}
}
