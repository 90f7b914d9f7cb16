package app

import (
	"context"
	"errors"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/addon"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
)

func (a *App) keeper(factories []crow.Factory) *backup.Keeper {
	return &backup.Keeper{
		Config: a.Config, DB: a.DB, Now: a.Env.Now, Version: Version, Leases: a.leases(), Schemas: a.schemas,
		Upgrade: func(ctx context.Context, path string) error { return a.upgrade(ctx, path, factories) },
		Addons: func() []string {
			installed, _ := addon.Installed(a.Config.Home) // `crow addon list` reports a folder that cannot be read
			return crow.Map(installed, func(b addon.Bundle) string { return b.ID })
		},
	}
}

// upgrade opens and closes the database at path as this Crow would its own.
func (a *App) upgrade(ctx context.Context, path string, factories []crow.Factory) error {
	places := map[string]string{"CROW_HOME": a.Config.Home, "CROW_DATA_DIR": a.Config.DataDir, "CROW_DB_PATH": path}
	cfg, err := config.Load(func(name string) string {
		if place, ok := places[name]; ok {
			return place
		}
		return a.Config.Getenv(name)
	})
	if err != nil {
		return err
	}
	other, err := New(cfg, database.New(path, a.Env.Log), a.Env.Log, a.Env.Now, factories)
	if err != nil {
		return err
	}
	return errors.Join(other.open(ctx, func(context.Context) error { return nil }), other.Close())
}
