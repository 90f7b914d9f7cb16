package clients_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/clients"
)

func TestWhereEachClientKeepsItsFile(t *testing.T) {
	const msix = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
	for _, c := range []struct {
		client, os, variable, present string
		project                       bool
		want                          string
	}{
		{client: "claude-code", want: ".claude.json"},
		{client: "Claude Code", variable: "CLAUDE_CONFIG_DIR", want: "moved/.claude.json"},
		{client: "claude-code", project: true, want: "work/.mcp.json"},
		{client: "claude-desktop", os: "darwin", want: "Library/Application Support/Claude/claude_desktop_config.json"},
		{client: "claude-desktop", os: "windows", variable: "APPDATA", want: "moved/Claude/claude_desktop_config.json"},
		{client: "claude-desktop", os: "windows", present: msix, want: msix + "/claude_desktop_config.json"},
		{client: "codex", want: ".codex/config.toml"},
		{client: "codex", variable: "CODEX_HOME", want: "moved/config.toml"},
		{client: "codex", project: true, want: "work/.codex/config.toml"},
		{client: "cursor", want: ".cursor/mcp.json"},
		{client: "gemini-cli", variable: "GEMINI_CLI_HOME", want: "moved/.gemini/settings.json"},
		{client: "opencode", os: "darwin", want: ".config/opencode/opencode.json"},
		{client: "opencode", variable: "XDG_CONFIG_HOME", present: "moved/opencode/opencode.jsonc", want: "moved/opencode/opencode.jsonc"},
		{client: "opencode", project: true, present: "work/opencode.jsonc", want: "work/opencode.jsonc"},
		{client: "vscode", want: ".config/Code/User/mcp.json"},
		{client: "vs-code", os: "windows", want: "AppData/Roaming/Code/User/mcp.json"},
		{client: "vscode", os: "darwin", variable: "XDG_CONFIG_HOME", want: "Library/Application Support/Code/User/mcp.json"},
		{client: "windsurf", want: ".codeium/windsurf/mcp_config.json"},
	} {
		home := t.TempDir()
		must(t, os.MkdirAll(filepath.Join(home, c.present), 0o700))
		env := map[string]string{c.variable: filepath.Join(home, "moved")}
		machine := clients.Machine{OS: c.os, Home: home, Dir: filepath.Join(home, "work"), Getenv: func(name string) string { return env[name] }}
		if got, err := change(t, c.client, "").Client.File(machine, c.project); err != nil || got != filepath.Join(home, c.want) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestABinaryOfGoRunIsCopiedHome(t *testing.T) {
	for dir, temporary := range map[string]bool{
		"go-build42/b001/exe":                         true,
		"cache/ab/" + strings.Repeat("ab", 32) + "-d": true,
		"go/bin":    false,
		"tools/exe": false,
	} {
		root := t.TempDir()
		executable := filepath.Join(root, dir, "crow")
		must(t, os.MkdirAll(filepath.Dir(executable), 0o700))
		must(t, os.WriteFile(executable, []byte("program"), 0o700))
		binary := clients.Locate(executable, filepath.Join(root, "home"))
		must(t, binary.Install())
		if (binary.Path != executable) != temporary || read(t, binary.Path) != "program" {
			t.Errorf("%s: got %+v", dir, binary)
		}
	}
}

func TestURLs(t *testing.T) {
	for _, c := range [][3]string{
		{"https://pi.test/", "router", "https://pi.test/router/mcp"},
		{"https://pi.test/crow/router/mcp/", "blog", "https://pi.test/crow/blog-mcp/mcp"},
		{"https://pi.test/tools/mcp", "router", "https://pi.test/tools/mcp"},
		{"pi.test:3001", "router", ""},
		{"https://me:pw@pi.test", "router", ""},
	} {
		if got, err := clients.NamedURL(c[0], c[1]); got != c[2] || (err != nil) != (c[2] == "") {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
}
