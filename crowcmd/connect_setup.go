package crowcmd

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/surface"
)

// A clientSetup is the change that connect or mcp-config is putting together.
type clientSetup struct {
	change clients.Change
	http   bool
	app    *app.App
	binary clients.Binary // of the stdio entries
	notes  []string
	clientExtras
}

func (s *clientSetup) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.http, "http", false, "reach a running gateway, in place of starting Crow over stdio")
	cmd.Flags().BoolVar(&s.change.DryRun, "dry-run", false, "show the change and write nothing")
}

// start picks the client and its file.
func (s *clientSetup) start(a *app.App, client string) (err error) {
	s.app = a
	if s.change.Client, err = clients.Find(client); err != nil {
		return err
	}
	machine, err := clients.ThisMachine()
	if err != nil {
		return err
	}
	if s.change.Project && s.change.Client.Name == mcpConfigClient { // both commands write this file
		s.change.Supersedes = entryModes(a)
	}
	s.change.Path, err = s.change.Client.File(machine, s.change.Project)
	return err
}

// add adds an entry that serves mode.
func (s *clientSetup) add(name, mode string) (err error) {
	entry := clients.Entry{Name: name}
	if s.http {
		entry.URL, err = s.url(mode)
	} else {
		entry.Command, err = s.command()
		entry.Args, entry.Env = []string{"stdio", mode}, s.app.Config.Places()
	}
	s.change.Entries = append(s.change.Entries, entry)
	return err
}

func (s *clientSetup) command() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find Crow's own program: %w", err)
	}
	s.binary = clients.Locate(executable, s.app.Config.Home)
	return s.binary.Path, nil
}

func (s *clientSetup) url(mode string) (string, error) {
	if mode == surface.Core {
		return "", crow.Errorf(crow.Invalid, "core mode runs only over stdio; leave out --http, or use the router")
	}
	if named := s.app.Config.Getenv(clients.URLVariable); named != "" {
		return clients.NamedURL(named, mode)
	}
	cfg, err := gateway.ReadConfig(s.app.Config.Getenv)
	if err != nil {
		return "", err
	}
	if cfg.NoRouter && mode == surface.Router {
		return "", crow.Errorf(crow.Invalid, "CROW_DISABLE_ROUTER is set, so the gateway has no router; use `crow connect CLIENT --http --mode SERVER`")
	}
	if cfg.PublicURL == nil && cfg.Port == 0 {
		return "", crow.Errorf(crow.Invalid, "the gateway's port is 0, which is another one at each start; set CROW_GATEWAY_PORT or %s", clients.URLVariable)
	}
	s.notes = append(s.notes, "The entry works while `crow serve` runs.")
	return cfg.BaseURL() + clients.Endpoint(mode), nil
}

// installBinary makes sure that the command of the stdio entries will exist.
func (s *clientSetup) installBinary() error {
	if s.binary.Temporary == "" {
		return nil
	}
	s.notes = append(s.notes, "`go run` builds a temporary program, so the entry starts a copy, "+s.binary.Path+
		". Run this command again after you update Crow.")
	if s.change.DryRun {
		return nil
	}
	return s.binary.Install()
}

// applySetup makes the change and prints its report.
func (c *cli) applySetup(s *clientSetup) error {
	if err := s.installBinary(); err != nil {
		return err
	}
	applied, err := s.change.Apply()
	if err != nil {
		return err
	}
	report := &setupReport{Report: applied}
	if err := s.applyExtras(report); err != nil {
		return err
	}
	report.Notes = append(report.Notes, s.notes...)
	lines := slices.Concat((&extraReport{report.Path, report.Entries}).lines(), report.Skills.lines(), report.Hook.lines())
	if report.DryRun {
		lines = append(lines, "", report.Config)
	}
	lines = append(lines, report.Notes...)
	switch {
	case report.DryRun:
		lines = append(lines, "This was a dry run: nothing was written.")
	case report.Changed:
		lines = append(lines, "Restart "+s.change.Client.Title+" to use Crow.")
	}
	return c.print(strings.Join(lines, "\n"), report)
}
