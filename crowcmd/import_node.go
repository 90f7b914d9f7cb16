package crowcmd

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/aside"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
)

// makeWay runs before an import opens the database. If the source is Crow's own
// place, it sets Crow for Node's folder aside, and points the request at that.
// The function that it returns runs when the import has ended.
func (c *cli) makeWay(req *crow.ImportRequest) (done func(), err error) {
	done = func() {}
	cfg, err := config.Load(os.Getenv)
	if err != nil {
		return done, err
	}
	place := aside.Place{Home: cfg.Home, DataDir: cfg.DataDir, DBPath: cfg.DBPath}
	if !place.Named(req.Path) {
		return done, nil
	}
	if place.HoldsNode() {
		if req.DryRun {
			req.Path = cfg.DBPath
			return c.rehearse(cfg, place)
		} else if err := place.Move(); err != nil {
			return done, err
		}
	}
	if req.Path, err = place.Moved(); err != nil {
		return done, err
	} else if req.Path == "" {
		return done, crow.Errorf(crow.Invalid, "%s is this Crow's own data folder, and holds no database of Crow for Node", cfg.DataDir)
	}
	fmt.Fprintf(c.stderr, "Crow for Node's folder is set aside, intact, as %s.\n", filepath.Dir(req.Path))
	return done, nil
}

// rehearse has the command open an empty Crow in a temporary folder, since its own place is taken.
func (c *cli) rehearse(cfg *config.Config, place aside.Place) (done func(), err error) {
	if err := place.Movable(); err != nil {
		fmt.Fprintln(c.stderr, "As things stand, the import itself would be refused:", err)
	} else {
		fmt.Fprintf(c.stderr, "The import itself will first set %s aside, intact.\n", cfg.DataDir)
	}
	declared, err := c.declare()
	if err != nil {
		return nil, err
	}
	if cfg.DataDir, err = os.MkdirTemp("", "crow-dry-run-"); err != nil {
		return nil, err
	}
	cfg.DBPath = filepath.Join(cfg.DataDir, "crow.db")
	log := declared.Env.Log
	if c.app, err = app.New(cfg, database.New(cfg.DBPath, log), log, declared.Env.Now, c.servers); err != nil {
		return nil, err
	}
	return func() {
		_ = c.app.Close() // nothing in it is kept
		c.app = nil
		_ = os.RemoveAll(cfg.DataDir)
	}, nil
}
