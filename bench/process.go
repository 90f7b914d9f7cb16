package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A home is a CROW_HOME, and the way to run Crow in it.
type home struct{ binary, dir, model string }

// command prepares a crow command that reaches no relay and asks for no confirmation.
func (h home) command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.binary, args...)
	cmd.Env = append(inherited("PATH", "HOME", "XDG_CACHE_HOME"), "CROW_HOME="+h.dir, "CROW_MODEL="+h.model,
		"CROW_NOSTR_RELAYS=none", "CROW_BACKUP=off", "CROW_SKIP_CONFIRM_GATES=1", "TZ=UTC")
	return cmd
}

func (h home) database() string { return filepath.Join(h.dir, "data", "crow.db") }

// inherited returns those of the named variables that are set, as NAME=value.
func inherited(names ...string) (env []string) {
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// output runs cmd to its end. A failure holds all that it printed.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%.100s: %w: %s%s", strings.Join(cmd.Args, " "), err, stdout, &stderr)
	}
	return string(stdout), nil
}

// A cost is what one call took: on the clock, and of the server's processor time.
type cost struct{ wall, cpu time.Duration }

// measure times a request to a running process. The processor time includes
// whatever the process does in the background meanwhile.
func measure(pid int, request func() (string, error)) (string, cost, error) {
	clock := int32(^pid<<3 | 2) // as clock_getcpuclockid(3) makes it
	var before, after unix.Timespec
	if err := unix.ClockGettime(clock, &before); err != nil {
		return "", cost{}, fmt.Errorf("read the server's processor time: %w", err)
	}
	began := time.Now()
	text, err := request()
	wall := time.Since(began)
	if err == nil {
		err = unix.ClockGettime(clock, &after)
	}
	return text, cost{wall, time.Duration(after.Nano() - before.Nano())}, err
}

// residentMB returns the memory that a process holds now, shared pages included.
func residentMB(pid int) (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	return float64(pages*os.Getpagesize()) / 1e6, err
}

// stop ends a process that was started, and waits for it.
func stop(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(unix.SIGTERM) // it may have ended by itself
	defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the signal is its usual outcome
}
