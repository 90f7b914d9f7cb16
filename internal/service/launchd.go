package service

import (
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	label = "io.github.crow-mcp.crow"
	logIn = "Library/Logs/crow.log" // from the user's home

	// Exit codes of launchctl.
	exitBusy     = 5 // "Input/output error"
	exitNotFound = 113
)

const plistText = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- %s -->
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array><string>%s</string><string>serve</string></array>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>StandardOutPath</key><string>%[5]s</string>
	<key>StandardErrorPath</key><string>%[5]s</string>
</dict>
</plist>
`

type launchd struct{ file, log, domain string }

func newLaunchd() (*Service, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the folder of your launch agents: %w", err)
	}
	l := launchd{
		file:   filepath.Join(home, "Library", "LaunchAgents", label+".plist"),
		log:    filepath.Join(home, logIn),
		domain: "gui/" + strconv.Itoa(os.Getuid()),
	}
	return &Service{File: l.file, Log: "tail ~/" + logIn, manager: l}, nil
}

func (l launchd) target() string { return l.domain + "/" + label }

func (l launchd) define(p Program) string {
	var env strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		fmt.Fprintf(&env, "\t\t<key>%s</key><string>%s</string>\n", html.EscapeString(name), html.EscapeString(p.Env[name]))
	}
	return fmt.Sprintf(plistText, marker, label, html.EscapeString(p.Path), &env, html.EscapeString(l.log))
}

const notLoaded = "not loaded"

func (l launchd) state(ctx context.Context) (string, bool, error) {
	out, err := run(ctx, "launchctl", "print", l.target())
	if exitedWith(err, exitNotFound) {
		return notLoaded, false, nil
	} else if err != nil {
		return "", false, fmt.Errorf("cannot reach your launchd: %w\nRun this without sudo, while you are logged in to the desktop", err)
	}
	state := field(out, "state = ")
	return state, state == "running", nil
}

func (l launchd) start(ctx context.Context) error {
	if err := l.unload(ctx); err != nil {
		return err
	}
	if _, err := run(ctx, "launchctl", "enable", l.target()); err != nil {
		return err
	}
	// launchd holds on to the label for some seconds after it has unloaded a service.
	for deadline := time.Now().Add(30 * time.Second); ; {
		_, err := run(ctx, "launchctl", "bootstrap", l.domain, l.file)
		if !exitedWith(err, exitBusy) || time.Now().After(deadline) || pause(ctx, 250*time.Millisecond) != nil {
			return err
		}
	}
}

func (l launchd) remove(ctx context.Context) error {
	if err := l.unload(ctx); err != nil {
		return err
	}
	return os.Remove(l.file)
}

func (l launchd) unload(ctx context.Context) error {
	state, _, err := l.state(ctx)
	if err == nil && state != notLoaded {
		_, err = run(ctx, "launchctl", "bootout", l.target())
	}
	return err
}

func (launchd) lifetime(context.Context) string {
	return "It runs while you are logged in to the desktop."
}

func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == code
}
