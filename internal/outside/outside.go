// Package outside is the registry and the supervisor of everything that Crow
// runs or reaches for the owner: backends, integrations and add-ons.
//
// The database holds registrations and tools, and package launch the proofs
// that the owner approved them. Each process starts the servers that it uses.
package outside

import (
	"context"
	"embed"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/launch"
)

// Files holds the migrations.
//
//go:embed migrations
var Files embed.FS

// A Registry implements [crow.Outside], and adds what only the owner may do.
type Registry struct {
	// Gate inspects commands and keeps the proofs.
	Gate *launch.Gate

	env     *crow.Env
	config  *config.Config
	version string
	guards  []guard
	view    views
	// lists counts the lists of tools that this process has read.
	lists atomic.Int64

	life     context.Context
	end      context.CancelCauseFunc
	watchers sync.WaitGroup
	mu       sync.Mutex
	runs     map[string]*run // the latest of each server
}

var _ crow.Outside = (*Registry)(nil)

type guard struct {
	prefix string
	check  func(context.Context, crow.Registration, crow.OutsideAccess) error
}

// New returns the registry of a home, for the given version of Crow. It does no I/O.
func New(env *crow.Env, cfg *config.Config, version string) *Registry {
	r := &Registry{Gate: launch.New(cfg), env: env, config: cfg, version: version, runs: map[string]*run{}}
	r.life, r.end = context.WithCancelCause(context.Background())
	return r
}

// Close stops every server that this process has started.
func (r *Registry) Close() {
	r.mu.Lock()
	r.end(stopped{errors.New("it was stopped, because Crow is closing")})
	r.mu.Unlock()
	r.watchers.Wait()
}

// Guard implements [crow.Outside].
func (r *Registry) Guard(prefix string, check func(context.Context, crow.Registration, crow.OutsideAccess) error) {
	r.guards = append(r.guards, guard{prefix, check})
}

// Allowed says whether ctx's caller may be shown a server: by its Projects, and by the Guard. Call checks for itself.
func (r *Registry) Allowed(ctx context.Context, reg crow.Registration) error {
	return r.allow(ctx, reg, crow.OutsideListing)
}

func (r *Registry) allow(ctx context.Context, reg crow.Registration, access crow.OutsideAccess) error {
	if !crow.CallerOf(ctx).Reaches(reg.Project) {
		return crow.Errorf(crow.Denied, "%s is outside the projects that this caller may use", reg.Name)
	}
	for _, g := range r.guards {
		if strings.HasPrefix(reg.Name, g.prefix) {
			if err := g.check(ctx, reg, access); err != nil {
				return err
			}
		}
	}
	return nil
}

func unknown(name string) error {
	return crow.Errorf(crow.NotFound, "there is no outside server named %.60q", name)
}
