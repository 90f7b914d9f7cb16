package outside

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
)

// AddonPage is the page of an add-on's server, once its id is added.
const AddonPage = "/dashboard/extensions/"

// stopPatience is how long every process together has to stop an add-on's server.
const stopPatience = 10 * time.Second

// IsAddon tells the server of an installed bundle from an integration. Its Name
// is the bundle's id, and [Registry.Status] says which variables it lacks.
func IsAddon(reg crow.Registration) bool { return strings.HasPrefix(reg.Page, AddonPage) }

// running returns the lock that each process shares while it runs an add-on's server.
func (r *Registry) running(id string) (*flock.Flock, error) {
	dir := filepath.Join(r.config.DataDir, "leases", "addons")
	return flock.New(filepath.Join(dir, id)), os.MkdirAll(dir, 0o700)
}

// AwaitStop returns once no process runs the server of an add-on that was
// deleted, so that all that the server has to write is written.
func (r *Registry) AwaitStop(ctx context.Context, id string) error {
	lock, err := r.running(id)
	if err != nil {
		return err
	}
	defer lock.Close()
	limited, stop := context.WithTimeout(ctx, stopPatience)
	defer stop()
	if _, err = lock.TryLockContext(limited, 20*time.Millisecond); err != nil && ctx.Err() == nil && limited.Err() != nil {
		return crow.Errorf(crow.Unavailable, "another Crow process has not stopped its server within %s", stopPatience)
	}
	return err
}
