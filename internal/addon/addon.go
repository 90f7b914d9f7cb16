// Package addon installs, lists and removes bundles.
//
//	s, err := m.Stage(ctx, source) // a folder, an archive or a git URL
//	defer s.Close()
//	plan, err := m.Plan(ctx, s, values)
//	// show plan.Sheet and ask, then:
//	err = m.Install(ctx, plan)
//
// A bundle's server is an outside server like an integration, approved in the
// same way. None of this is a tool, so no model can reach it.
package addon

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside"
	"github.com/crow-mcp/crow/internal/suggest"
)

// A Manager acts for the owner.
type Manager struct{ Integrations *integration.Manager }

// A Status is an installed bundle and how it stands. It holds no secret.
type Status struct {
	Bundle
	Standing string `json:"status"`
	// Server is nil for a bundle without one.
	Server *crow.OutsideStatus `json:"server,omitempty"`
	// Unset are the required variables that have no value.
	Unset []string `json:"unset,omitempty"`
	Data  string   `json:"data_folder"`
}

func (m *Manager) home() string          { return m.Integrations.Config.Home }
func (m *Manager) dir(id string) string  { return filepath.Join(launch.BundlesDir(m.home()), id) }
func (m *Manager) data(id string) string { return launch.AddonData(m.Integrations.Config, id) }

// List returns every installed bundle, by id. It starts no server.
func (m *Manager) List(ctx context.Context) ([]Status, error) {
	if err := m.Recover(ctx); err != nil {
		return nil, err
	}
	bundles, err := Installed(m.home())
	all := make([]Status, len(bundles))
	for i, b := range bundles {
		if all[i], err = m.status(ctx, b); err != nil {
			return nil, err
		}
	}
	return all, err
}

// Find returns an installed bundle, or else [crow.NotFound].
func (m *Manager) Find(ctx context.Context, id string) (Status, error) {
	if manifest.ValidID(id) && exists(m.dir(id)) {
		return m.status(ctx, readBundle(m.home(), id))
	}
	bundles, _ := Installed(m.home()) // only for a hint
	ids := crow.Map(bundles, func(b Bundle) string { return b.ID })
	return Status{}, crow.Errorf(crow.NotFound, "there is no add-on named %.70q.%s", id, suggest.Hint(id, ids))
}

func (m *Manager) status(ctx context.Context, b Bundle) (s Status, err error) {
	s = Status{Bundle: b, Standing: "installed", Data: m.data(b.ID)}
	if s.Server, err = m.server(ctx, b.ID); err != nil {
		return s, err
	}
	if b.Manifest != nil {
		s.Unset = unset(b.Manifest, m.values(b.Manifest, nil))
	}
	switch {
	case b.Manifest == nil:
		s.Standing = "broken"
	case len(s.Unset) > 0:
		s.Standing = "needs " + strings.Join(s.Unset, ", ")
	case s.Server != nil:
		s.Standing = integration.Standing(*s.Server)
	case b.Manifest.Server != nil:
		s.Standing, s.Problem = "not approved", "its server was never approved here; run `crow addon install "+b.Dir+"`"
	}
	return s, nil
}

// Parts names what an add-on brings.
func (s Status) Parts() string {
	var parts []string
	count := func(n int, noun string) { parts = append(parts, crow.FactIf(n > 0, crow.Count(n, noun, noun+"s"))) }
	if s.Server != nil {
		count(s.Server.Tools, "tool")
	}
	if man := s.Manifest; man != nil {
		count(len(man.Skills), "skill")
		parts = append(parts, crow.FactIf(man.Docker != nil, "a Docker service"), crow.FactIf(man.HasPanel(), "an unsupported panel"))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// server returns the status of an add-on's server, or nil if none is registered.
func (m *Manager) server(ctx context.Context, id string) (*crow.OutsideStatus, error) {
	s, err := m.Integrations.Registry.Status(ctx, id)
	switch {
	case err == nil && outside.IsAddon(s.Registration):
		return &s, nil
	case crow.KindOf(err) == crow.NotFound:
		err = nil
	}
	return nil, err
}

// Value returns what .env has for a variable of an add-on: for it alone, or else for all.
func (m *Manager) Value(id, variable string) string {
	value, _ := outside.SavedFor(m.Integrations.Config, id, variable) // saving or starting reports a file that cannot be read
	return value
}

// values returns each variable's value as it will be once those given are saved.
func (m *Manager) values(man *manifest.Manifest, given map[string]string) map[string]string {
	values := map[string]string{}
	for _, v := range man.Variables() {
		values[v.Name] = cmp.Or(given[v.Name], m.Value(man.ID, v.Name))
	}
	return values
}

func unset(man *manifest.Manifest, values map[string]string) (names []string) {
	for _, v := range man.Variables() {
		if v.Required && values[v.Name] == "" {
			names = append(names, v.Name)
		}
	}
	return names
}

// scoped gives values the names under which .env keeps them for one add-on.
func scoped(id string, values map[string]string) map[string]string {
	named := map[string]string{}
	for variable, value := range values {
		named[outside.ScopedVariable(id, variable)] = value
	}
	return named
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func invalid(format string, args ...any) error { return crow.Errorf(crow.Invalid, format, args...) }
