// Package app wires the platform's parts and the servers into one Crow.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/addon"
	"github.com/crow-mcp/crow/internal/archive"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
	"github.com/crow-mcp/crow/internal/discovery"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/jobs"
	"github.com/crow-mcp/crow/internal/journal"
	"github.com/crow-mcp/crow/internal/nest"
	"github.com/crow-mcp/crow/internal/outside"
	"github.com/crow-mcp/crow/internal/owner"
	"github.com/crow-mcp/crow/internal/search"
	"github.com/crow-mcp/crow/internal/skills"
	"github.com/crow-mcp/crow/internal/surface"
	"github.com/crow-mcp/crow/internal/web"
)

// An App is one Crow. [New] declares it, and [App.Open] gives it its database.
type App struct {
	Config  *config.Config
	Env     *crow.Env
	Catalog *catalog.Catalog
	DB      *database.DB
	Search  *search.Engine
	Finder  *discovery.Finder
	Skills  *skills.Library
	// Surfaces are the MCP servers of each mode.
	Surfaces *surface.Set
	Journal  *journal.Journal
	// Outside is Env.Outside, with what only the owner may do.
	Outside *outside.Registry
	// Integrations is how the owner adds and approves outside servers.
	Integrations *integration.Manager
	// Addons is how the owner installs and removes bundles.
	Addons *addon.Manager
	// Backups takes and restores backups.
	Backups *backup.Keeper
	// Owner decides who may see the Nest. Both are nil until [App.BuildNest].
	Owner *owner.Owner
	Nest  *nest.Nest
}

// New declares the servers and checks their declarations. It does no I/O.
func New(cfg *config.Config, db *database.DB, log *slog.Logger, now func() time.Time, factories []crow.Factory) (*App, error) {
	env := &crow.Env{
		Web:     web.New(cfg.Getenv, Version()),
		DataDir: cfg.DataDir,
		Getenv:  cfg.Getenv,
		Now:     func() time.Time { return now().In(cfg.Zone) },
		Log:     log,
	}
	a := &App{Config: cfg, Env: env, DB: db}
	env.GatewayURL = func(context.Context) string { return gateway.Running(a.leases()) }
	env.Admitted = a.admitted
	a.Search = search.New(a.DB, env)
	a.Journal = journal.New(env)
	env.DB, env.Search, env.Journal = nest.Watch(a.DB), a.Search, a.Journal
	a.Outside = outside.New(env, cfg, Version())
	env.Outside = a.Outside
	servers := make([]crow.Server, len(factories))
	for i, factory := range factories {
		servers[i] = factory(env)
		a.Journal.Listen(servers[i].Erased)
		if err := errors.Join(a.Search.Declare(servers[i].Collections...), a.Journal.Declare(servers[i].Undoable...)); err != nil {
			return nil, fmt.Errorf("server %q: %w", servers[i].Name, err)
		}
	}
	var err error
	if a.Catalog, err = catalog.New(env, servers); err != nil {
		return nil, err
	}
	a.Catalog.Reach(a.Outside)
	env.Briefings = a.Catalog.Briefings
	env.Mover = &archive.Mover{Env: env, Catalog: a.Catalog, Home: cfg.Home, Version: Version()}
	a.Journal.Listen(env.Mover.Erased)
	if a.Finder, err = discovery.New(a.DB, a.Search, a.Catalog); err != nil {
		return nil, err
	}
	a.Backups = a.keeper(factories)
	a.Skills = skills.New(cfg.Home, a.Catalog)
	a.Surfaces = surface.New(a.Catalog, surface.Options{Finder: a.Finder, Skills: a.Skills, Version: Version(), Getenv: env.Getenv, Home: cfg.Home, Log: log})
	env.Actions = a.Surfaces.Actions()
	a.Integrations = &integration.Manager{Config: cfg, Catalog: a.Catalog, Registry: a.Outside}
	a.Addons = &addon.Manager{Integrations: a.Integrations}
	return a, nil
}

// Open creates the data folder and the database if need be, and brings the
// tables up to date. Call [App.Close] whether or not it succeeds.
func (a *App) Open(ctx context.Context) error {
	if err := a.open(ctx, a.Backups.BeforeMigration); err != nil {
		return err
	}
	if err := a.Addons.Recover(ctx); err != nil {
		a.Env.Log.Warn("an add-on may be half installed", "error", err)
	}
	return nil
}

func (a *App) open(ctx context.Context, precaution func(context.Context) error) error {
	if err := os.MkdirAll(a.Config.DataDir, 0o700); err != nil {
		return fmt.Errorf("create the data folder: %w", err)
	}
	if err := a.DB.Open(ctx); err != nil {
		return err
	}
	if err := a.DB.MigrateAfter(ctx, a.schemas(), precaution); err != nil {
		return err
	}
	if err := a.Search.Open(ctx); err != nil {
		return err
	}
	if err := a.Finder.Seed(ctx); err != nil {
		a.Env.Log.Warn("discovery may not find the tools", "error", err)
	}
	return nil
}

func (a *App) schemas() []database.Schema {
	schemas := []database.Schema{
		{Owner: "crow.archive", Files: archive.Files},
		{Owner: "crow.auth", Files: auth.Files},
		{Owner: "crow.catalog", Files: catalog.Files},
		{Owner: "crow.journal", Files: journal.Files},
		{Owner: "crow.discovery", Files: discovery.Files},
		{Owner: "crow.outside", Files: outside.Files},
		{Owner: "crow.owner", Files: owner.Files},
		{Owner: "crow.search", Files: search.Files},
	}
	for _, s := range a.Catalog.Servers() {
		if s.Files != nil {
			schemas = append(schemas, database.Schema{Owner: s.Name, Files: s.Files})
		}
	}
	return schemas
}

// Jobs returns every background job, each named "owner.job".
func (a *App) Jobs() (all []crow.Job) {
	all = append(all, a.Journal.Job(), a.Search.Job(), a.Backups.Job())
	for _, s := range a.Catalog.Servers() {
		for _, job := range s.Jobs {
			job.Name = s.Name + "." + job.Name
			all = append(all, job)
		}
	}
	return all
}

// RunJobs runs the jobs whose leases it can get, until ctx ends.
func (a *App) RunJobs(ctx context.Context) {
	jobs.Run(ctx, a.leases(), a.Jobs(), a.Env.Log)
}

// RunJobsOf is [App.RunJobs] for the jobs of one server.
func (a *App) RunJobsOf(ctx context.Context, server string) {
	jobs.Run(ctx, a.leases(), slices.DeleteFunc(a.Jobs(), func(job crow.Job) bool { return !strings.HasPrefix(job.Name, server+".") }), a.Env.Log)
}

// leases returns the folder of the locks that the database's processes share.
func (a *App) leases() string {
	return filepath.Join(filepath.Dir(a.Config.DBPath), "leases", filepath.Base(a.Config.DBPath))
}

// Close stops the outside servers, finishes pending bookkeeping and closes the database.
func (a *App) Close() error {
	a.Outside.Close()
	a.Search.Close()
	return a.DB.Close()
}
