package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

// keepWriting has three processes store memories until stop is called. acknowledged
// returns those that have been so far.
func keepWriting(t *testing.T, home *harness.Home) (acknowledged func() []string, stop func()) {
	var (
		mu      sync.Mutex
		stored  []string
		writers sync.WaitGroup
		done    atomic.Bool
	)
	for w := range 3 {
		c := home.Stdio("memory")
		writers.Go(func() {
			for i := 0; !done.Load(); i++ {
				content := fmt.Sprintf("Crate c%d of picker p%d", i, w)
				if _, err := c.Begin("crow_store_memory", args{"content": content})(); err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				stored = append(stored, content)
				mu.Unlock()
			}
		})
	}
	stop = func() { done.Store(true); writers.Wait() }
	t.Cleanup(stop)
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return stored
	}, stop
}

// lacking returns those of the contents that no memory has.
func lacking(t *testing.T, home *harness.Home, contents []string) (missing []string) {
	var all string
	harness.Must(t, home.DB().QueryRow("SELECT ifnull(group_concat(content || '.'), '') FROM memories").Scan(&all))
	for _, content := range contents {
		if !strings.Contains(all, content+".") {
			missing = append(missing, content)
		}
	}
	return missing
}

func TestBackupAndRestoreUnderLoad(t *testing.T) {
	t.Parallel()
	home, file := harness.NewHome(t), filepath.Join(t.TempDir(), "one.crowbackup")
	acknowledged, stop := keepWriting(t, home)
	awaitMore := func() {
		goal := len(acknowledged()) + 60
		harness.Await(t, "more writes", func() bool { return len(acknowledged()) >= goal })
	}
	awaitMore()
	before := acknowledged()
	home.Run("backup", file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v, %v", info, err)
	}

	reader := home.Stdio("memory")
	reader.Call("crow_store_memory", args{"content": "The ladder is in the barn"})
	harness.Contains(t, reader.Call("crow_search_memories", args{"query": "ladder"}), "barn")
	harness.Contains(t, home.Fail("restore", file), "nothing was changed", "--yes")
	replaced := harness.Match(t, home.Run("restore", file, "--yes"), `\S+_before-restore\.crowbackup`)
	during := len(acknowledged()) + 3 // each writer may have had one answer on its way
	awaitMore()
	stop()
	if found := reader.Call("crow_search_memories", args{"query": "ladder"}); strings.Contains(found, "barn") {
		t.Errorf("a connected client still finds:\n%s", found)
	}
	if lost := append(lacking(t, home, before), lacking(t, home, acknowledged()[during:])...); lost != nil {
		t.Errorf("lost: %v", lost)
	}
	home.CheckIntegrity()

	other := harness.NewHome(t)
	other.Run("restore", replaced, "--yes")
	if lost := lacking(t, other, lacking(t, home, acknowledged())); lost != nil {
		t.Errorf("neither restored nor kept: %v", lost)
	}
}

func TestRestoreAfterAKillAndDamage(t *testing.T) {
	t.Parallel()
	home, file := harness.NewHome(t), filepath.Join(t.TempDir(), "one.crowbackup")
	home.Run("call", "store_memory", "content=Quinces ripen in October")
	home.Run("backup", file)
	whole, err := os.ReadFile(file)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(file+".cut", whole[:len(whole)/2], 0o600))
	harness.Must(t, os.WriteFile(file+".altered", bytes.ReplaceAll(whole, []byte("October"), []byte("January")), 0o600))
	harness.Contains(t, home.Fail("restore", file+".cut", "--yes"), "nothing was changed", "cut short")
	harness.Contains(t, home.Fail("restore", file+".altered", "--yes"), "nothing was changed", "altered")

	for name, damage := range map[string]func(db []byte) []byte{
		"none":      func(db []byte) []byte { return db },
		"pages":     func(db []byte) []byte { clear(db[4096:]); return db },
		"header":    func(db []byte) []byte { clear(db[:100]); return db },
		"cut short": func(db []byte) []byte { return db[:len(db)/2] },
		"emptied":   func([]byte) []byte { return nil },
	} {
		c := home.Stdio("memory")
		c.Call("crow_store_memory", args{"content": "Medlars need a frost"})
		c.Kill()
		c.Wait()
		db, err := os.ReadFile(home.DBPath())
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(home.DBPath(), damage(db), 0o600))
		t.Log(name, home.Run("restore", file, "--yes"))
		if found := home.Run("call", "list_memories"); !strings.Contains(found, "October") || strings.Contains(found, "frost") {
			t.Errorf("with damage %q:\n%s", name, found)
		}
		home.Run("doctor")
	}
}

func TestBackupsOnS3(t *testing.T) {
	t.Parallel()
	settings, key := harness.SeaweedFS(t).Settings("CROW_BACKUP_"), filepath.Join(t.TempDir(), "key.txt")
	home, other := harness.NewHome(t, settings...), harness.NewHome(t, settings...)
	home.Run("call", "store_memory", "content=Quinces ripen in October")
	skill := bytes.Repeat([]byte("Boil the quinces.\n"), 5000)
	harness.Must(t, os.MkdirAll(filepath.Join(home.Dir, "skills"), 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(home.Dir, "skills", "jam.md"), skill, 0o600))
	home.Run("backup")
	harness.Contains(t, other.Run("backup", "--list"), "no automatic backups") // there is no key yet

	recipient := harness.Match(t, home.Run("backup", "--new-key", key), `CROW_BACKUP_RECIPIENT=\S+`)
	home.Env, other.Env = append(home.Env, recipient), append(other.Env, recipient)
	address := harness.Match(t, home.Run("backup"), `s3:\S+`)
	harness.Contains(t, home.Run("doctor"), "the last is of")
	other.Run("backup") // must leave the first home's alone
	harness.Contains(t, other.Run("backup", "--list"), address)

	other.Run("backup", "--new-key", key+".wrong")
	harness.Contains(t, other.Fail("restore", address, "--yes", "--key", key+".wrong"), "does not open the backup")
	other.Run("restore", address, "--yes", "--key", key)
	harness.Contains(t, other.Run("call", "search_memories", "query=quinces"), "October")
	if got, _ := os.ReadFile(filepath.Join(other.Dir, "skills", "jam.md")); !bytes.Equal(got, skill) {
		t.Errorf("the skill has %d bytes", len(got))
	}
}
