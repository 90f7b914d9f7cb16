package backup_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/sharing"
	"github.com/crow-mcp/crow/servers/storage"
)

func TestARestoreReachesOthersAndCanBeUndone(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	client := h.Another()
	h.Create("store_memory", args{"content": "Quinces ripen in October"})
	h.write("skills/jam.md", "old")
	h.write(".env", "A=1\n")
	fruit := h.dataset("data/datasets/fruit.db", "PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (1)")
	file := h.save()

	later := h.Create("store_memory", args{"content": "Medlars need a frost"})
	client.Want(client.Call("search_memories", args{"query": "medlars"}), "frost")
	h.write("skills/jam.md", "new")
	h.write("skills/jelly.md", "added")
	h.write(".env", "A=2\n")
	_, err := fruit.Exec("INSERT INTO t VALUES (2)")
	must(t, err)

	out := h.restore(file)
	if id := h.Create("store_memory", args{"content": "Sloes go in gin"}); id <= later {
		t.Errorf("id %d was given again", id)
	}
	for query, want := range map[string]string{"quinces": "October", "sloes": "gin", "medlars": "No memories match"} {
		h.Want(client.Call("search_memories", args{"query": query}), want)
	}
	h.wantFiles(map[string]string{"skills/jam.md": "old", "skills/jelly.md": "", ".env": "A=2\n", ".env.from-backup": "A=1\n"})
	var sum int
	if err := fruit.QueryRow("SELECT sum(n) FROM t").Scan(&sum); err != nil || sum != 1 {
		t.Errorf("the open dataset sums to %d, %v", sum, err)
	}

	h.restore(out.Replaced)
	h.Want(client.Call("search_memories", args{"query": "medlars"}), "frost")
	h.wantFiles(map[string]string{"skills/jam.md": "new", "skills/jelly.md": "added"})
}

func TestAnyCutOrAlterationIsRefused(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write("skills/jam.md", "Boil it")
	file := h.save()
	whole, err := os.ReadFile(file)
	must(t, err)
	property.Check(t, func(r *rapid.T) {
		at := rapid.OneOf(rapid.IntRange(0, 2048), rapid.IntRange(len(whole)-4096, len(whole)-1), rapid.IntRange(0, len(whole)-1)).Draw(r, "at")
		bad := bytes.Clone(whole)
		if bad[at] ^= rapid.ByteRange(1, 255).Draw(r, "bits"); rapid.Bool().Draw(r, "cut") {
			bad = bad[:at]
		}
		must(t, os.WriteFile(file, bad, 0o600))
		if checked, err := apptest.Of(h).Backups.Check(t.Context(), file, backup.Options{}); crow.KindOf(err) != crow.Invalid {
			if err == nil {
				checked.Close()
			}
			r.Fatalf("the error is %v", err)
		}
	})
}

func TestABackupOfANewerCrowIsRefused(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.exec("UPDATE crow_migrations SET version = version + 1 WHERE owner = 'memory'")
	h.refuse(h.save(), "the backup's database was written by a newer Crow")
}

func TestWhatMustNotGoBack(t *testing.T) {
	t.Parallel()
	all := []crow.Factory{projects.New, storage.New, blog.New, media.New, sharing.New}
	h := newHome(t, all...)
	h.Token()
	h.write("data/machine.key", "mine")
	h.write("secrets/approval.key", "mine")
	h.dataset("data/datasets/fruit.db", "CREATE TABLE quinces (n)")
	connection, _ := json.Marshal(args{"path": h.path("data/datasets/fruit.db")})
	project := h.Create("create_project", args{"name": "Orchard"})
	backend := h.Create("register_backend", args{"project_id": project, "name": "fruit", "backend_type": "sqlite", "connection_ref": string(connection)})
	h.exec(`INSERT INTO crow_owner (id, password) VALUES (1, 'old');
		INSERT INTO courier_outbox (id, self, peer, kind, form, pieces, awaited, state, sent_at, due_at, expires_at) VALUES ('l', '', '', '', '', 1, 0, 'queued', 1, 1, 1);
		INSERT INTO crossposts (uuid, idempotency_key, source_app, source_post_id, target_app, body, status, created_at, updated_at, scheduled_at, due_at)
		VALUES ('u', '', '', '', '', '', 'queued', 1, 1, 1, 1);
		INSERT INTO replica_peers (peer) VALUES ('laptop');
		UPDATE media_digest SET enabled = 1, updated_at = 1`)
	file := h.save()

	h.exec(`DELETE FROM tokens; UPDATE crow_owner SET password = 'new'; UPDATE courier_outbox SET state = 'delivered', due_at = NULL;
		UPDATE crossposts SET status = 'published'; UPDATE media_digest SET not_before = 7; UPDATE blog_version SET version = 9e15`)
	h.Want(strings.Join(h.restore(file).Notes, " "), "stay as they were")
	for query, want := range map[string]string{
		"SELECT count(*) FROM token_secrets": "0", "SELECT password FROM crow_owner": "new", "SELECT state FROM courier_outbox": "delivered",
		"SELECT status FROM crossposts": "published", "SELECT not_before FROM media_digest": "7", "SELECT version > 9e15 FROM blog_version": "1",
	} {
		h.wantValue(query, want)
	}

	other := newHome(t, all...)
	other.restore(file)
	for query, want := range map[string]string{
		"SELECT count(*) FROM tokens": "0", "SELECT password FROM crow_owner": "", "SELECT state FROM courier_outbox": "",
		"SELECT status FROM crossposts": "cancelled", "SELECT not_before > 7 FROM media_digest": "1", "SELECT peer FROM replica_peers": "",
	} {
		other.wantValue(query, want)
	}
	other.wantFiles(map[string]string{"data/machine.key": "", "secrets/approval.key": ""})
	moved, err := filepath.EvalSymlinks(other.path("data/datasets/fruit.db"))
	must(t, err)
	other.wantValue("SELECT connection FROM data_backends", moved)
	other.Want(other.Call("backend_schema", args{"id": backend}), "quinces")
}

func TestSyncThatBeganAfterTheBackupGoesOn(t *testing.T) {
	t.Parallel()
	h := newHome(t, projects.New, storage.New, blog.New, sharing.New)
	h.Create("store_memory", args{"content": "Quinces ripen in October"})
	file := h.save()
	h.exec("INSERT INTO replica_peers (peer) VALUES ('laptop')")
	h.restore(file)
	for _, job := range h.Server("sharing").Jobs {
		if job.Name == "sync" {
			_ = job.Run(t.Context()) // no letter can go to such a key
		}
	}
	h.wantValue("SELECT count(*) FROM replica_items WHERE kind = 'memories'", "1")
}

func TestALostDatabaseWaitsForCrowToStop(t *testing.T) {
	t.Parallel()
	from := newHome(t)
	from.Create("store_memory", args{"content": "Quinces ripen in October"})
	file, dir := from.save(), t.TempDir()
	cfg, err := config.Load(func(name string) string { return map[string]string{"CROW_HOME": dir}[name] })
	must(t, err)
	a, err := app.New(cfg, database.New(cfg.DBPath, from.Env.Log), from.Env.Log, from.Env.Now, []crow.Factory{memory.New})
	must(t, err)
	defer a.Close()
	must(t, os.MkdirAll(a.Backups.Leases, 0o700))
	running := flock.New(filepath.Join(a.Backups.Leases, "crow.backup"))
	must(t, running.Lock())

	checked, err := a.Backups.Check(t.Context(), file, backup.Options{})
	must(t, err)
	defer checked.Close()
	if _, err := checked.Restore(t.Context()); crow.KindOf(err) != crow.Conflict {
		t.Fatalf("the error is %v", err)
	} else if _, err := os.Stat(cfg.DBPath); err == nil {
		t.Fatal("a database was made")
	}
	must(t, running.Close())
	_, err = checked.Restore(t.Context())
	must(t, err)
	must(t, a.Open(t.Context()))
	if n, err := crow.One[int](t.Context(), a.DB, "SELECT count(*) FROM memories"); n != 1 {
		t.Errorf("there are %d memories, %v", n, err)
	}
}

func TestImportsGoBackWithWhatTheyBrought(t *testing.T) {
	t.Parallel()
	c := intaketest.New(t)
	h := home{c.Crow, t}
	chat := func(word string) string {
		return c.Save("conversations.json", `[{"uuid":"`+word+`","name":"Chat","created_at":"2024-03-01T09:30:00Z","chat_messages":[{"sender":"human","text":"`+word+`"}]}]`)
	}
	c.Import(chat("levain"))
	file := h.save()
	c.Import(chat("kefir"))
	h.restore(file)
	h.Want(h.Call("find_conversations", args{"query": "levain"}), "levain")
	h.WantNo(c.Import(chat("levain")), "Imported:")
	h.Want(c.Import(chat("kefir")), "conversations: 1")
	h.wantValue("SELECT group_concat(id ORDER BY id) FROM conversations", "1,3")
}
