package e2e

import (
	"database/sql"
	"encoding/base64"
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crow-mcp/crow/e2e/harness"
)

var soakFor = flag.Duration("soak", 4*time.Second, "how long TestSoak keeps up its load")

const idleSessions = 256 // that a gateway keeps in memory

// A chore is one server's share of the load: a write that holds a mark, the
// query that lists the marks written, and a read.
type chore struct {
	write  string
	params func(mark string) args
	marks  string
	read   string
	asks   args
}

const soakDataset = "SELECT mark FROM marks" // the one query that is not for Crow's own database

func chores() []chore {
	prose := strings.Repeat("The ferry waits for the tide. ", 10)
	return []chore{
		{"store_memory", func(m string) args { return args{"content": m, "context": prose} },
			"SELECT content FROM memories", "search_memories", args{"query": "ferry tide"}},
		{"add_note", func(m string) args { return args{"title": m, "content": prose, "project_id": 1} },
			"SELECT title FROM research_notes", "deep_recall", args{"topic": "ferry"}},
		{"consulting_promote", func(m string) args { return args{"tea_id": m, "name": m} },
			"SELECT name FROM prospects", "consulting_stats", args{}},
		{"create_post", func(m string) args { return args{"title": m, "content": prose} },
			"SELECT title FROM blog_posts", "list_posts", args{}},
		{"upload_file", func(m string) args {
			return args{"file_name": m + ".txt", "data_base64": base64.StdEncoding.EncodeToString([]byte(m + prose))}
		}, "SELECT replace(original_name, '.txt', '') FROM storage_files", "list_files", args{}},
		{"create_message_group", func(m string) args { return args{"name": m, "members": []string{"Ferryman"}} },
			"SELECT name FROM message_groups", "inbox", args{}},
		{"media_playlist", func(m string) args { return args{"action": "create", "name": m} },
			"SELECT name FROM media_playlists", "media_feed", args{}},
		{"data_write", func(m string) args { return args{"backend_id": 1, "sql": "INSERT INTO marks VALUES ('" + m + "')"} },
			soakDataset, "data_query", args{"backend_id": 1, "sql": "SELECT count(*) FROM marks"}},
	}
}

// A soak is a load on one Crow, and the record of what it acknowledged.
type soak struct {
	t             *testing.T
	chores        []chore
	serial, calls atomic.Int64

	mu           sync.Mutex
	acknowledged map[string][]string // marks, by the query that lists them
}

// A caller runs an action in some process.
type caller func(action string, params args) error

// work does chores until stopped says so. Only after that may a call fail.
func (s *soak) work(call caller, pause time.Duration, stopped func() bool) {
	for !stopped() {
		n := s.serial.Add(1)
		chore, mark := s.chores[n%int64(len(s.chores))], fmt.Sprintf("%06d", n)
		err := call(chore.write, chore.params(mark))
		if err == nil {
			s.mu.Lock()
			s.acknowledged[chore.marks] = append(s.acknowledged[chore.marks], mark)
			s.mu.Unlock()
			err = call(chore.read, chore.asks)
		}
		if err != nil {
			if !stopped() {
				s.t.Errorf("%s and %s: %v", chore.write, chore.read, err)
			}
			return
		}
		s.calls.Add(2)
		time.Sleep(pause)
	}
}

// doom gives a process work for a while, and ends it in the middle of a burst of calls.
func (s *soak) doom(call caller, life time.Duration, end func()) {
	var ending atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer end()
	defer ending.Store(true)
	group.Go(func() { s.work(call, 150*time.Millisecond, ending.Load) })
	time.Sleep(life)
	for range 3 {
		group.Go(func() { s.work(call, 0, ending.Load) })
	}
	time.Sleep(time.Duration(5+s.serial.Load()%20) * time.Millisecond)
}

// requireAcknowledged returns the number of acknowledged writes, each of which must be on disk.
func (s *soak) requireAcknowledged(home *harness.Home) (writes int) {
	files, err := filepath.Glob(filepath.Join(home.Dir, "data", "projects", "1", "databases", "*.db"))
	if err != nil || len(files) != 1 {
		s.t.Fatalf("the project's databases are %q (%v), want one", files, err)
	}
	dataset, err := sql.Open("sqlite", files[0])
	harness.Must(s.t, err)
	defer dataset.Close()
	for _, chore := range s.chores {
		db := dataset
		if chore.marks != soakDataset {
			db = home.DB()
		}
		var all string
		harness.Must(s.t, db.QueryRow("WITH found(mark) AS ("+chore.marks+") SELECT group_concat(mark, ' ') FROM found").Scan(&all))
		copies := map[string]int{}
		for mark := range strings.FieldsSeq(all) {
			copies[mark]++
		}
		for _, mark := range s.acknowledged[chore.marks] {
			if writes++; copies[mark] != 1 {
				s.t.Errorf("%s acknowledged %s, which is there %d times", chore.write, mark, copies[mark])
			}
		}
	}
	home.CheckIntegrity()
	return writes
}

// TestSoak loads one gateway throughout, while stdio servers and other gateways
// share its data and are killed. For ten minutes: -run Soak -v -soak 10m.
func TestSoak(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	home.Run("call", "create_project", "name=Harbour")
	home.Run("call", "data_create_database", "project_id=1", "name=log")
	home.Run("call", "data_write", "backend_id=1", "sql=CREATE TABLE marks (mark TEXT)")
	home.Run("call", "add_contact", "crow_id=crow:aaaaaaaaaa", "display_name=Ferryman",
		"secp256k1_pubkey=79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798")
	s := &soak{t: t, chores: chores(), acknowledged: map[string][]string{}}

	gateway := home.Serve()
	var over atomic.Bool
	var load sync.WaitGroup
	finish := func() { over.Store(true); load.Wait() }
	defer finish()
	for range 2 {
		load.Go(func() { s.work(overHTTP(gateway), 150*time.Millisecond, over.Load) })
	}
	harness.Await(t, "every chore", func() bool { return t.Failed() || s.calls.Load() >= int64(2*len(s.chores)) })

	var usage []harness.Usage
	life := min(*soakFor/8, 2*time.Second)
	for start := time.Now(); !t.Failed() && (time.Since(start) < *soakFor || len(usage) < 4); {
		if len(usage)%4 == 3 {
			other := home.Serve()
			s.doom(overHTTP(other), life, other.Kill)
		} else {
			c := home.Stdio("router")
			s.doom(overStdio(c), life, c.Kill)
		}
		for _, path := range []string{"/health", "/crow.md", "/blog"} {
			if page := gateway.Get(path); page.Status != http.StatusOK {
				t.Errorf("%s: %d %.200s", path, page.Status, page.Body)
			}
		}
		usage = append(usage, gateway.Usage())
	}
	finish()
	if t.Failed() {
		return
	}
	requireLevel(t, usage)
	used, fresh := gateway.QuitAndCountGoroutines(), home.Serve().QuitAndCountGoroutines()
	// Each session that is still in memory has one, and so has each connection.
	if sessions := min(int(s.calls.Load())/sessionCalls, idleSessions); used > fresh+sessions+30 {
		t.Errorf("the gateway ended with %d goroutines, and a new one has %d", used, fresh)
	}
	t.Logf("%d calls, %d kills, %d acknowledged writes; %d goroutines at the end, %d in a new gateway",
		s.calls.Load(), len(usage), s.requireAcknowledged(home), used, fresh)
}

// requireLevel compares the last quarter of the samples with the second, by when caches have begun to fill.
func requireLevel(t *testing.T, samples []harness.Usage) {
	t.Helper()
	var peaks [4]harness.Usage
	for i, u := range samples {
		p := &peaks[i*len(peaks)/len(samples)]
		*p = harness.Usage{MemoryMB: max(p.MemoryMB, u.MemoryMB), Descriptors: max(p.Descriptors, u.Descriptors), Threads: max(p.Threads, u.Threads)}
	}
	t.Logf("the gateway's peaks in each quarter: %+v", peaks)
	if early, late := peaks[1], peaks[3]; late.MemoryMB > early.MemoryMB+20 || late.Descriptors > early.Descriptors+20 || late.Threads > early.Threads+10 {
		t.Errorf("the gateway grew from %+v to %+v", early, late)
	}
}
