package addon

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow/internal/addon/fetch"
	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/launch"
)

const (
	maxBytes   = 4 << 30
	maxEntries = 200_000
	// workPrefix starts the name of a folder of work in progress, which is no bundle's id.
	workPrefix = ".work-"
)

// Staged is a copy of a bundle that is not installed yet.
type Staged struct {
	Manifest *manifest.Manifest
	// folder is where its author can install dependencies, or "" if it came packed.
	folder    string
	work, dir string
}

// Stage copies a bundle next to the installed ones, and reads its manifest. It runs nothing of the bundle's.
func (m *Manager) Stage(ctx context.Context, source string) (_ *Staged, err error) {
	s := &Staged{}
	if info, err := os.Stat(source); err == nil && info.IsDir() && !exists(filepath.Join(source, "objects")) || exists(filepath.Join(source, manifest.File)) {
		if _, err := manifest.Load(source); err != nil { // before a wrong folder is copied whole
			return nil, invalid("%s: %w", source, err)
		}
		if s.folder, err = filepath.Abs(source); err != nil {
			return nil, err
		}
	}
	if s.work, err = m.workFolder(); err != nil {
		return nil, err
	}
	s.dir = filepath.Join(s.work, "new")
	if err = fetch.Into(ctx, s.dir, source, fetch.Limits{Bytes: maxBytes, Entries: maxEntries}); err == nil {
		s.dir = unwrap(s.dir)
		s.Manifest, err = manifest.Read(s.dir)
	}
	if err == nil && s.folder == "" {
		err = fetch.CheckLinks(s.dir)
	}
	if err == nil { // it holds its author's secrets
		err = os.RemoveAll(filepath.Join(s.dir, ".env"))
	}
	if err != nil {
		return nil, errors.Join(invalid("%s", integration.Legible(err.Error())), s.Close())
	}
	return s, nil
}

// Close deletes what was not installed.
func (s *Staged) Close() error { return os.RemoveAll(s.work) }

// workFolder makes a folder on the bundles' file system, and clears those that a killed Crow left.
func (m *Manager) workFolder() (string, error) {
	bundles := launch.BundlesDir(m.home())
	if err := os.MkdirAll(bundles, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(bundles) // clearing can wait
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), workPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(bundles, entry.Name()))
		}
	}
	return os.MkdirTemp(bundles, workPrefix)
}

// unwrap returns the one folder into which an archive's maker put everything, or else dir.
func unwrap(dir string) string {
	entries, _ := os.ReadDir(dir) // reading the manifest fails too
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == "__MACOSX" || strings.HasPrefix(e.Name(), ".") })
	if len(entries) == 1 && entries[0].IsDir() {
		return filepath.Join(dir, entries[0].Name())
	}
	return dir
}

// missing says what to run if the server's dependencies did not come along, or returns "".
func (s *Staged) missing() string {
	has := func(name string) bool { return exists(filepath.Join(s.dir, s.Manifest.Server.Cwd, name)) }
	var run string
	switch command := s.Manifest.Server.Command; {
	case has("package.json") && !has("node_modules") && command == "node":
		run = "npm install"
	case has("go.mod") && filepath.Base(command) != command && !has(command):
		run = "go build -o " + launch.Show(command) + " ."
	case has(".venv") || has("venv"):
		return ""
	case has("pyproject.toml"):
		run = "uv sync"
	case has("requirements.txt"):
		run = "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt"
	default:
		return ""
	}
	where := "in a folder that you have unpacked or cloned it to, then install that folder"
	if s.folder != "" {
		where = "in " + integration.Legible(filepath.Join(s.folder, s.Manifest.Server.Cwd)) + ", then install it again"
	}
	return "Crow runs no install or build step. If it needs one, run `" + run + "` " + where + "."
}
