package addon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow/internal/atomicfile"
	"github.com/crow-mcp/crow/internal/outside"
)

// An undo has all that is needed to take back an installation. It is on disk
// from before the first change until after the last, so that another process
// can use it if this one is killed.
type undo struct {
	ID string
	// Server is nil if neither version has one.
	Server *outside.Checkpoint
	// Values are those that .env had under the names that are saved.
	Values             map[string]string
	HadBundle, HadData bool
	// RanService is said of the older version, and StartsService of the new.
	RanService, StartsService bool
	// Work is the folder in which the new version was staged, and Aside where files are set aside.
	Work, Aside string
}

// undoDir holds the undo of the installation under way, and the older bundle.
func (m *Manager) undoDir() string  { return m.dir(".undo") }
func (m *Manager) undoFile() string { return filepath.Join(m.undoDir(), "undo.json") }
func (m *Manager) older() string    { return filepath.Join(m.undoDir(), "old") }

func (m *Manager) lockFile() *flock.Flock { return flock.New(filepath.Join(m.home(), "bundles.lock")) }

// lock waits until no other process installs or removes anything, and settles
// what a killed one has left.
func (m *Manager) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(m.home(), 0o700); err != nil {
		return nil, err
	}
	lock := m.lockFile()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	if err := m.settle(ctx); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// Recover takes back an installation whose process was killed. If there is
// none, it costs one look at a file.
func (m *Manager) Recover(ctx context.Context) error {
	if !exists(m.undoDir()) {
		return nil
	}
	lock := m.lockFile()
	defer lock.Close()
	if free, err := lock.TryLock(); !free {
		return err
	}
	return m.settle(ctx)
}

func (m *Manager) settle(ctx context.Context) error {
	text, err := os.ReadFile(m.undoFile())
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(m.undoDir())
	}
	var u undo
	if err == nil {
		err = json.Unmarshal(text, &u)
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", m.undoFile(), err)
	}
	defer os.RemoveAll(u.Work)
	if server, _ := m.server(ctx, u.ID); m.placed(u) && server != nil && server.LastConnected != 0 {
		return m.finish(u) // it works, and may have been used since
	}
	u.HadData = true // its containers may have run on for days, and been used
	if err := m.takeBack(ctx, u); err != nil {
		return fmt.Errorf("take back the unfinished installation of %s: %w", u.ID, err)
	}
	return nil
}

// begin notes how things stand before a plan is carried out.
func (m *Manager) begin(ctx context.Context, p Plan) (u undo, err error) {
	id := p.Manifest.ID
	u = undo{
		ID: id, Values: m.Integrations.Saved(scoped(id, p.given)), HadBundle: exists(m.dir(id)), HadData: exists(m.data(id)),
		RanService: m.serviceStarted(id), StartsService: p.service != nil && len(p.Unset) == 0,
		Work: p.work, Aside: filepath.Join(m.asideDir(id), time.Now().Format("2006-01-02-150405.000")),
	}
	old, err := m.server(ctx, id)
	if err == nil && (old != nil || p.Manifest.Server != nil) {
		u.Server, err = m.Integrations.Registry.Checkpoint(ctx, id)
	}
	if err != nil {
		return u, err
	}
	text, err := json.Marshal(u)
	if err != nil {
		return u, err
	}
	return u, atomicfile.Write(m.undoFile(), bytes.NewReader(text), 0o600)
}

// placed reports whether the installed folder is the new version's.
func (m *Manager) placed(u undo) bool {
	return exists(m.dir(u.ID)) && (!u.HadBundle || exists(m.older()))
}

// finish makes an installation final.
func (m *Manager) finish(u undo) error {
	if err := os.Remove(m.undoFile()); err != nil {
		return err
	}
	_ = os.RemoveAll(m.record(u.ID)) // the installed bundle counts before it
	_ = os.RemoveAll(m.undoDir())    // or else the next start does
	return nil
}

// takeBack puts everything back, however far the installation or an earlier takeBack came.
func (m *Manager) takeBack(ctx context.Context, u undo) error {
	ctx = context.WithoutCancel(ctx)
	if m.placed(u) {
		_ = m.stopServer(ctx, u.ID) // Restore, below, reports a database that cannot be written
		if u.StartsService {
			_ = m.stopService(ctx, u.ID, false) // it fails as starting did if no engine runs
		}
		if err := m.discard(m.dir(u.ID)); err != nil {
			return err
		}
	}
	if exists(m.older()) {
		if err := os.Rename(m.older(), m.dir(u.ID)); err != nil {
			return err
		}
	}
	made := u.Aside
	if !u.HadData {
		made = m.data(u.ID)
	}
	err := errors.Join(m.Integrations.Save(u.Values), os.RemoveAll(made))
	if u.Server != nil {
		err = errors.Join(err, m.Integrations.Registry.Restore(ctx, u.Server))
	}
	if err != nil {
		return err
	}
	if u.RanService { // a failure of Docker's must not block every later installation
		err = m.startService(ctx, u.ID)
	}
	return errors.Join(err, os.RemoveAll(m.undoDir()))
}
