// Package harness runs the real crow binary for end-to-end tests, on Linux.
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestStore(t *testing.T) {
//		home := harness.NewHome(t)
//		home.Stdio("memory").Call("crow_store_memory", harness.Args{"content": "Bees swarm in May"})
//		harness.Contains(t, home.Run("call", "search_memories", "query=bees"), "May")
//	}
//
// Whatever goes wrong fails the test, unless a method returns an error.
// Processes are ended when the test ends.
package harness

import (
	"bytes"
	"context"
	"database/sql"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // for Home.DB
)

var binary string

// Main builds crow from this checkout and runs the tests.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "crow-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "crow")
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		log.Panicf("find the checkout: %v", err)
	}
	build := exec.Command("go", "build", "-ldflags=-w", "-o", binary, "./cmd/crow")
	build.Dir = filepath.Dir(strings.TrimSpace(string(module)))
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("build crow: %v\n%s", err, out)
	}
	m.Run()
}

// A Home is one person's Crow: a CROW_HOME and the way to start programs in it.
// A change to a field applies to the processes that start afterwards.
type Home struct {
	// Dir is CROW_HOME. It does not exist until Crow makes it.
	Dir string
	// Binary is the path of crow.
	Binary string
	// Env is the whole environment. Of two entries for a name, the later wins.
	Env []string

	t     testing.TB
	token string
}

// NewHome returns a Home in which Crow has never run, with the given NAME=value
// settings. Unless they say otherwise, there is no embedding model and no Nostr relay.
func NewHome(t testing.TB, settings ...string) *Home {
	user := t.TempDir()
	dir := filepath.Join(user, "crow")
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + user, "CROW_HOME=" + dir, "CROW_MODEL=off", "CROW_NOSTR_RELAYS=none", "TZ=UTC",
		"NODE_COMPILE_CACHE=" + filepath.Join(filepath.Dir(binary), "node"), // the same few programs start again and again
	}
	return &Home{Dir: dir, Binary: binary, Env: append(env, settings...), t: t}
}

// Command prepares any program to run with the Home's environment.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	return h.command(context.Background(), program, args...)
}

func (h *Home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = h.Env
	cmd.WaitDelay = 5 * time.Second // a grandchild may hold the pipes open
	return cmd
}

// Exec runs any program to its end, or for [Patience] at most.
func (h *Home) Exec(program string, args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	var out, errs bytes.Buffer
	cmd := h.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// Run runs a crow command that must succeed, and returns its standard output.
func (h *Home) Run(args ...string) string {
	h.t.Helper()
	stdout, stderr, err := h.Exec(h.Binary, args...)
	if err != nil {
		h.t.Fatalf("crow %q: %v\n%s%s", args, err, stdout, stderr)
	}
	return stdout
}

// Fail runs a crow command that must fail, and returns all that it printed.
func (h *Home) Fail(args ...string) string {
	h.t.Helper()
	stdout, stderr, err := h.Exec(h.Binary, args...)
	if err == nil {
		h.t.Errorf("crow %q succeeded, want failure\n%s%s", args, stdout, stderr)
	}
	return stdout + stderr
}

// DBPath returns the database's default place.
func (h *Home) DBPath() string { return filepath.Join(h.Dir, "data", "crow.db") }

// DB opens the database behind Crow's back, with one connection.
func (h *Home) DB() *sql.DB {
	h.t.Helper()
	db, err := sql.Open("sqlite", h.DBPath()+"?_pragma=busy_timeout(30000)")
	Must(h.t, err)
	db.SetMaxOpenConns(1)
	h.t.Cleanup(func() { db.Close() })
	return db
}

// CheckIntegrity fails the test if SQLite finds the database damaged.
func (h *Home) CheckIntegrity() {
	h.t.Helper()
	db := h.DB()
	defer db.Close()
	var verdict string
	Must(h.t, db.QueryRow("PRAGMA integrity_check").Scan(&verdict))
	if verdict != "ok" {
		h.t.Errorf("integrity check: %s", verdict)
	}
}
