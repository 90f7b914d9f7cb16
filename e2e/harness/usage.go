package harness

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Usage is what a process holds.
type Usage struct {
	// MemoryMB is resident memory, without mapped files.
	MemoryMB             int
	Descriptors, Threads int
}

// Usage returns what the process holds now.
func (p *Process) Usage() Usage {
	p.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid()))
	Must(p.t, err)
	field := func(name string) int {
		n, err := strconv.Atoi(Match(p.t, string(status), name+`:\s*(\d+)`))
		Must(p.t, err)
		return n
	}
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.Pid()))
	Must(p.t, err)
	return Usage{MemoryMB: field("RssAnon") >> 10, Descriptors: len(descriptors), Threads: field("Threads")}
}

// QuitAndCountGoroutines ends a Go program with SIGQUIT, and counts the stacks that it prints.
func (p *Process) QuitAndCountGoroutines() int {
	p.t.Helper()
	Must(p.t, p.cmd.Process.Signal(syscall.SIGQUIT))
	p.Wait()
	n := strings.Count(p.Log(), "\ngoroutine ")
	if n == 0 {
		p.t.Fatalf("%q printed no stacks", p.cmd.Args)
	}
	return n
}
