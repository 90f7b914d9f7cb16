package service

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const unit = "crow.service"

// KillMode=mixed lets Crow finish its calls before the programs that it started are stopped.
const unitText = `# %s
# Settings belong in the .env file in Crow's home.
[Unit]
Description=Crow gateway

[Service]
ExecStart=%s
%sRestart=on-failure
RestartSec=5
KillMode=mixed
SyslogIdentifier=crow

[Install]
WantedBy=default.target
`

type systemd struct{ file string }

func newSystemd() (*Service, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("find the folder of your systemd units: %w", err)
	}
	file := filepath.Join(config, "systemd", "user", unit)
	return &Service{File: file, Log: "journalctl --user-unit " + unit, manager: systemd{file}}, nil
}

func (systemd) define(p Program) string {
	// The colon keeps a $ from naming a variable.
	command := unitWord(":"+p.Path) + " serve"
	if strings.ContainsAny(p.Path, `"'\`) { // systemd takes these in an argument, but not in a program's path
		command = `:/bin/sh -c 'exec "$0" serve' ` + unitWord(p.Path)
	}
	var env strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		fmt.Fprintf(&env, "Environment=%s\n", unitWord(name+"="+p.Env[name]))
	}
	return fmt.Sprintf(unitText, marker, command, &env)
}

// unitWord quotes text as systemd.syntax(7) asks, and keeps a % from being a specifier.
func unitWord(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
}

func (systemd) state(ctx context.Context) (string, bool, error) {
	out, err := run(ctx, "systemctl", "--user", "show", "--property=ActiveState,SubState", unit)
	if err != nil {
		return "", false, fmt.Errorf("cannot reach your systemd: %w\n"+
			"Run this from your own login, not through sudo or su. Without systemd, have your init system run `crow serve`", err)
	}
	active := field(out, "ActiveState=")
	return active + ", " + field(out, "SubState="), active == "active", nil
}

func (systemd) start(ctx context.Context) error {
	for _, args := range [][]string{{"daemon-reload"}, {"enable", unit}, {"restart", unit}} {
		if err := systemctl(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (s systemd) remove(ctx context.Context) error {
	if err := systemctl(ctx, "disable", "--now", unit); err != nil {
		return err
	}
	if err := os.Remove(s.file); err != nil {
		return err
	}
	return systemctl(ctx, "daemon-reload")
}

func (systemd) lifetime(ctx context.Context) string {
	// loginctl fails for a user who neither lingers nor is logged in.
	if out, _ := run(ctx, "loginctl", "show-user", strconv.Itoa(os.Getuid()), "--property=Linger"); field(out, "Linger=") == "yes" {
		return "It starts with the machine, whether or not you log in."
	}
	return "It runs only while you are logged in. To start it with the machine and keep it running, run: loginctl enable-linger"
}

func systemctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}
