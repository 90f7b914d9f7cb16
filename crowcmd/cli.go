package crowcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/internal/config"
	"github.com/crow-mcp/crow/internal/database"
)

// cli is what the commands share.
type cli struct {
	servers []crow.Factory
	stdin   io.Reader
	stdout  io.Writer
	stderr  io.Writer
	json    bool // --json

	app *app.App // closed when the command ends
}

// declare returns Crow with its settings read and its servers declared, but
// without touching its data.
func (c *cli) declare() (*app.App, error) { return c.declareBeside(func(*database.DB) {}) }

// declareBeside is [cli.declare], and runs meanwhile at the same time.
func (c *cli) declareBeside(meanwhile func(*database.DB)) (*app.App, error) {
	if c.app != nil {
		return c.app, nil
	}
	cfg, err := config.Load(os.Getenv)
	if err != nil {
		return nil, err
	}
	var level slog.Level
	if name := cfg.Getenv("CROW_LOG"); name != "" && level.UnmarshalText([]byte(name)) != nil {
		return nil, fmt.Errorf("CROW_LOG is %q; it must be debug, info, warn or error", name)
	}
	log := slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: level}))
	db := database.New(cfg.DBPath, log)
	var beside sync.WaitGroup
	defer beside.Wait()
	beside.Go(func() { meanwhile(db) })
	c.app, err = app.New(cfg, db, log, time.Now, c.servers)
	if err == nil {
		c.app.Backups.Remote = func() (backup.Store, error) { return backupStore(cfg.Getenv) }
	}
	return c.app, err
}

// open returns Crow with its database open, which creates it on first use.
func (c *cli) open(ctx context.Context) (*app.App, error) {
	a, err := c.declareBeside(func(db *database.DB) { _ = db.Open(ctx) }) // a.Open gets the same error
	if err != nil {
		return nil, err
	}
	return a, a.Open(ctx)
}

// openIfPresent opens the database unless that would create it, and reports whether it did.
func openIfPresent(ctx context.Context, a *app.App) (bool, error) {
	if _, err := os.Stat(a.Config.DBPath); err != nil {
		return false, nil
	}
	return true, a.Open(ctx)
}

// withApp makes a command's function of one that needs Crow open.
func (c *cli) withApp(run func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := c.open(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), a, args)
	}
}

// print writes a command's result: data under --json, and otherwise text.
func (c *cli) print(text string, data any) error {
	if !c.json {
		_, err := fmt.Fprintln(c.stdout, text)
		return err
	}
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(data)
}

// table aligns rows whose cells are separated by tabs.
func table(rows []string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = w.Write([]byte(strings.Join(rows, "\n"))) // a Builder cannot fail
	_ = w.Flush()
	return text.String()
}
