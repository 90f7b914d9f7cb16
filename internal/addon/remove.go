package addon

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/addon/manifest"
)

// A Removal says what [Manager.Remove] left.
type Removal struct {
	ID string `json:"removed"`
	// Data is the add-on's data folder, and Variables its names in .env.
	Data      string   `json:"kept_data,omitempty"`
	Variables []string `json:"kept_variables,omitempty"`
	// Written is the folder with what it had written into its bundle.
	Written string `json:"kept_written,omitempty"`
}

func (r Removal) String() string {
	return "Removed " + r.ID + "." + crow.FactIf(r.Data != "", " Its data is kept in "+r.Data+".") +
		crow.FactIf(r.Written != "", " What it wrote into its own folder is kept in "+r.Written+", and returns if you install it again.") +
		crow.FactIf(len(r.Variables) > 0, " .env still has "+strings.Join(r.Variables, ", ")+".")
}

// Remove stops an add-on in every process and deletes its bundle. Its data
// folder, what it wrote into the bundle, its Docker volumes and its values stay,
// unless deleteData is set, which also works for one that was removed before.
func (m *Manager) Remove(ctx context.Context, id string, deleteData bool) (r Removal, err error) {
	lock, err := m.lock(ctx)
	if err != nil {
		return r, err
	}
	defer lock.Close()
	server, err := m.server(ctx, id)
	if err != nil {
		return r, err
	}
	s, err := m.Find(ctx, id)
	if leftOver := server != nil || deleteData && manifest.ValidID(id) && (exists(m.data(id)) || exists(m.record(id))); err != nil && !leftOver {
		return r, err
	}
	if err := m.checkUnneeded(id); err != nil {
		return r, err
	}
	if s.Manifest == nil {
		s.Manifest, _ = manifest.Load(m.record(id)) // without one, only the data folder is known
	}
	if m.serviceStarted(id) || deleteData && s.Manifest != nil && s.Manifest.Docker != nil {
		if err := m.stopService(ctx, id, deleteData); err != nil {
			return r, crow.Errorf(crow.Unavailable, "%s was not removed, since its containers may still run: %w", id, err)
		}
	}
	if err := m.stopServer(ctx, id); err != nil {
		return r, err
	}
	if exists(m.dir(id)) && !deleteData {
		if r.Written, err = m.keepRecord(id); err != nil {
			return r, crow.Errorf(crow.Unavailable, "%s was stopped, but not removed: %w", id, err)
		}
	}
	if err := m.discard(m.dir(id)); err != nil {
		return r, err
	}
	own := m.ownValues(s.Manifest)
	if deleteData {
		blank := map[string]string{}
		for _, name := range own {
			blank[name] = ""
		}
		if err := m.Integrations.Save(blank); err != nil {
			return r, err
		}
		return Removal{ID: id}, errors.Join(os.RemoveAll(m.data(id)), os.RemoveAll(m.record(id)))
	}
	return Removal{ID: id, Data: crow.FactIf(exists(m.data(id)), m.data(id)), Variables: own, Written: r.Written}, nil
}

// record is the folder with what is left of a removed add-on's bundle: the files
// that were written into it, and the manifest, which names its values and volumes.
func (m *Manager) record(id string) string { return filepath.Join(m.home(), "bundles.removed", id) }

// keepRecord writes the record, and returns its folder if anything was written into the bundle.
func (m *Manager) keepRecord(id string) (folder string, err error) {
	written, _, err := writtenIn(m.dir(id))
	if err != nil {
		return "", err
	}
	folder = crow.FactIf(len(written) > 0, m.record(id))
	for _, name := range []string{manifest.File, shippedFile} {
		if exists(filepath.Join(m.dir(id), name)) {
			written[name] = 0
		}
	}
	if err := os.RemoveAll(m.record(id)); err != nil {
		return "", err
	}
	return folder, copyFiles(m.record(id), m.dir(id), slices.Collect(maps.Keys(written)))
}

func (m *Manager) checkUnneeded(id string) error {
	all, err := Installed(m.home())
	for _, b := range all {
		if b.ID != id && b.Manifest != nil && slices.Contains(b.Manifest.Requires.Bundles, id) {
			return crow.Errorf(crow.Conflict, "%s needs %s; remove %[1]s first", b.ID, id)
		}
	}
	return err
}

// discard moves a folder away before deleting it, so that it is never half there.
func (m *Manager) discard(dir string) error {
	if !exists(dir) {
		return nil
	}
	work, err := m.workFolder()
	if err != nil {
		return err
	}
	return errors.Join(os.Rename(dir, filepath.Join(work, "old")), os.RemoveAll(work))
}

// ownValues returns the names of the values that .env keeps for this add-on alone.
func (m *Manager) ownValues(man *manifest.Manifest) (names []string) {
	if man == nil {
		return nil
	}
	for name := range scoped(man.ID, m.values(man, nil)) {
		if value, _ := m.Integrations.Config.Saved(name); value != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
