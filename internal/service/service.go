// Package service keeps `crow serve` running for one user: as a systemd user
// unit on Linux, and as a launchd agent on macOS. It needs no root.
//
//	s, err := service.For(runtime.GOOS)
//	err = s.Install(ctx, service.Program{Path: "/usr/bin/crow"})
package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/atomicfile"
)

// marker tells a file that Crow may replace from one that somebody else wrote.
const marker = "Written by `crow service install`, which replaces it each time."

// A Program is the Crow that the service starts.
type Program struct {
	// Path is absolute.
	Path string
	// Env is added to what the system gives every service.
	Env map[string]string
}

// A Service is Crow's entry in the system's service manager, installed or not.
type Service struct {
	// File is the path of the unit or the property list.
	File string
	// Log is a shell command that shows the gateway's log.
	Log string

	manager manager
}

// A manager is systemd or launchd.
type manager interface {
	define(Program) string
	// state describes the service in the manager's words. It fails if the manager is out of reach.
	state(context.Context) (words string, running bool, err error)
	// start runs what the file now says, in place of what may be running.
	start(context.Context) error
	// remove stops the service for good, and deletes the file.
	remove(context.Context) error
	// lifetime says when the service runs.
	lifetime(context.Context) string
}

// For returns the current user's service on a system, named as in GOOS. It is
// [crow.Invalid] for any but linux and darwin.
func For(system string) (*Service, error) {
	switch system {
	case "linux":
		return newSystemd()
	case "darwin":
		return newLaunchd()
	}
	return nil, crow.Errorf(crow.Invalid, "a service needs Linux or macOS; on %s, have the system's scheduler run `crow serve` when you log in", system)
}

// Definition returns the text that [Service.Install] would write. A value with
// a control character, or that is not UTF-8, is [crow.Invalid].
func (s *Service) Definition(p Program) (string, error) {
	for _, value := range append(slices.Collect(maps.Values(p.Env)), p.Path) {
		if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return "", crow.Errorf(crow.Invalid, "a service cannot use %q, which has a control character or is not UTF-8", value)
		}
	}
	return s.manager.define(p), nil
}

// Install writes the file, and starts or restarts the service. Nothing changes
// if the manager is out of reach or the file is somebody else's.
func (s *Service) Install(ctx context.Context, p Program) error {
	text, err := s.Definition(p)
	if err != nil {
		return err
	}
	if _, err := s.installed(); err != nil {
		return err
	}
	if _, _, err := s.manager.state(ctx); err != nil {
		return err
	}
	if err := atomicfile.Write(s.File, strings.NewReader(text), 0o644); err != nil {
		return err
	}
	return s.manager.start(ctx)
}

// Uninstall stops the service and deletes its file, and reports whether there was one.
func (s *Service) Uninstall(ctx context.Context) (bool, error) {
	installed, err := s.installed()
	if !installed {
		return false, err
	}
	return true, s.manager.remove(ctx)
}

// A Status is how the service is doing.
type Status struct {
	Installed bool `json:"installed"`
	Running   bool `json:"running"`
	// State is in the manager's own words.
	State string `json:"state,omitempty"`
	// Lifetime says when the service starts and stops, and how to change that.
	Lifetime string `json:"lifetime,omitempty"`
	File     string `json:"file"`
	Log      string `json:"log"`
}

// Status asks the manager about the service, if it is installed.
func (s *Service) Status(ctx context.Context) (status Status, err error) {
	status = Status{File: s.File, Log: s.Log}
	if status.Installed, err = s.installed(); !status.Installed {
		return status, err
	}
	status.Lifetime = s.manager.lifetime(ctx)
	status.State, status.Running, err = s.manager.state(ctx)
	return status, err
}

func (s *Service) installed() (bool, error) {
	text, err := os.ReadFile(s.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !bytes.Contains(text, []byte(marker)):
		return false, crow.Errorf(crow.Invalid, "Crow did not write %s, and leaves it alone; move it away first", s.File)
	}
	return true, nil
}

// run returns what a manager's program prints. An error quotes its complaint.
func run(ctx context.Context, program string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %s (%w)", program, strings.Join(args, " "), bytes.TrimSpace(exit.Stderr), err)
	}
	return strings.TrimSpace(string(out)), err
}

// field returns the rest of the first line that starts with name, indentation aside.
func field(text, name string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name); ok {
			return value
		}
	}
	return ""
}

// Settled is [Service.Status] after the moment in which a gateway that cannot
// start, as when its port is taken, gives up.
func (s *Service) Settled(ctx context.Context) (Status, error) {
	if err := pause(ctx, time.Second); err != nil {
		return Status{}, err
	}
	return s.Status(ctx)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
