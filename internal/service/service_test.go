package service_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/internal/service"
)

// standIn plays all three programs. It records each change, and keeps its state in files beside itself.
const standIn = `#!/bin/sh
cd "${0%/*}"
if [ -e unreachable ]; then echo "no session here" >&2; exit 1; fi
case "$*" in
show-user*) [ -e lingers ] && echo Linger=yes || echo Linger=no; exit ;;
*show*) [ -s loaded ] && echo "SubState=running
ActiveState=active" || echo ActiveState=inactive; exit ;;
print*) [ -s loaded ] || exit 113; printf '\tstate = running\n\t\tstate = active\n'; exit ;;
bootstrap*) if [ -s busy ]; then : >busy; exit 5; fi; echo yes >loaded ;;
bootout*) : >loaded; echo yes >busy ;;
*restart*) echo yes >loaded ;;
*disable*) : >loaded ;;
esac
echo "$*" >>calls
`

var program = service.Program{Path: "/usr/bin/crow", Env: map[string]string{"CROW_HOME": "/srv/crow"}}

// setUp returns a service in an empty home, and the folder of the stand-ins, which is all of PATH.
func setUp(t *testing.T, system string) (*service.Service, string) {
	bin := t.TempDir()
	for _, name := range []string{"systemctl", "loginctl", "launchctl"} {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte(standIn), 0o700))
	}
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	s, err := service.For(system)
	must(t, err)
	return s, bin
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...))
	return string(text)
}

func TestInstallTwiceAndUninstall(t *testing.T) {
	for system, want := range map[string]string{
		"linux": strings.Repeat("--user daemon-reload\n--user enable crow.service\n--user restart crow.service\n", 2) +
			"--user disable --now crow.service\n--user daemon-reload\n",
		"darwin": strings.Repeat("enable DOMAIN/io.github.crow-mcp.crow\nbootstrap DOMAIN FILE\nbootout DOMAIN/io.github.crow-mcp.crow\n", 2),
	} {
		t.Run(system, func(t *testing.T) {
			s, bin := setUp(t, system)
			expect := func(running bool) {
				t.Helper()
				if status, err := s.Status(t.Context()); err != nil || status.Installed != running || status.Running != running {
					t.Fatalf("the status is %+v, %v; want running = %t", status, err, running)
				}
			}
			expect(false)
			must(t, s.Install(t.Context(), program))
			must(t, s.Install(t.Context(), service.Program{Path: "/opt/newer/crow"}))
			expect(true)
			if text := read(s.File); !strings.Contains(text, "/opt/newer/crow") || strings.Contains(text, "/srv/crow") {
				t.Errorf("the second install left:\n%s", text)
			}
			for _, want := range []bool{true, false} {
				if removed, err := s.Uninstall(t.Context()); removed != want || err != nil {
					t.Errorf("Uninstall = %t, %v; want %t", removed, err, want)
				}
			}
			expect(false)
			want = strings.NewReplacer("DOMAIN", fmt.Sprint("gui/", os.Getuid()), "FILE", s.File).Replace(want)
			if got := read(bin, "calls"); got != want {
				t.Errorf("the manager was told:\n%swant:\n%s", got, want)
			}
		})
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		t.Run(system, func(t *testing.T) {
			s, bin := setUp(t, system)
			refused := func(p service.Program, cause, file string) {
				t.Helper()
				if err := s.Install(t.Context(), p); err == nil || !strings.Contains(err.Error(), cause) {
					t.Errorf("Install = %v, want %q in it", err, cause)
				}
				if read(s.File) != file || read(bin, "calls") != "" {
					t.Errorf("%s: the file has %q after the calls %q", cause, read(s.File), read(bin, "calls"))
				}
			}
			refused(service.Program{Path: "/bin/crow", Env: map[string]string{"CROW_HOME": "/two\nlines"}}, "control character", "")
			refused(service.Program{Path: "/caf\xe9/crow"}, "UTF-8", "")
			must(t, os.WriteFile(filepath.Join(bin, "unreachable"), nil, 0o600))
			refused(program, "no session here", "")
			must(t, os.Remove(filepath.Join(bin, "unreachable")))

			must(t, os.MkdirAll(filepath.Dir(s.File), 0o700))
			must(t, os.WriteFile(s.File, []byte("my own"), 0o600))
			if _, err := s.Uninstall(t.Context()); err == nil {
				t.Error("Uninstall took the owner's file for its own")
			}
			refused(program, "did not write", "my own")
		})
	}
	if _, err := service.For("windows"); crow.KindOf(err) != crow.Invalid {
		t.Errorf("For(windows) = %v, want it refused", err)
	}
}

func TestLingeringIsSuggestedUntilItIsOn(t *testing.T) {
	s, bin := setUp(t, "linux")
	must(t, s.Install(t.Context(), program))
	for _, want := range []bool{true, false} {
		status, err := s.Status(t.Context())
		must(t, err)
		if strings.Contains(status.Lifetime, "enable-linger") != want {
			t.Errorf("the advice is %q, want a suggestion: %t", status.Lifetime, want)
		}
		must(t, os.WriteFile(filepath.Join(bin, "lingers"), nil, 0o600))
	}
}

func TestPathsStayTextInAPropertyList(t *testing.T) {
	s, _ := setUp(t, "darwin")
	text := rapid.StringOf(rapid.RuneFrom([]rune(`aé /%$"'\<>&;#]-`)))
	property.Check(t, func(t *rapid.T) {
		path, home := text.Draw(t, "path"), text.Draw(t, "home")
		definition, err := s.Definition(service.Program{Path: path, Env: map[string]string{"CROW_HOME": home}})
		if err != nil {
			t.Fatal(err)
		}
		var got struct {
			Args []string `xml:"dict>array>string"`
			Env  []string `xml:"dict>dict>string"`
		}
		err = xml.Unmarshal([]byte(definition), &got)
		if err != nil || !slices.Equal(got.Args, []string{path, "serve"}) || !slices.Equal(got.Env, []string{home}) {
			t.Fatalf("read %q, %v from:\n%s", got, err, definition)
		}
	})
}
