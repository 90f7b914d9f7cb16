package crowcmd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/surface"
)

// mcpConfigClient is the client whose project file is .mcp.json.
const mcpConfigClient = "claude-code"

func (c *cli) mcpConfigCommand() *cobra.Command {
	var combined, router, stdout bool
	s := clientSetup{change: clients.Change{Project: true}}
	cmd := &cobra.Command{
		Use:   "mcp-config",
		Short: "Add Crow to the .mcp.json in this folder",
		Long: "Add an entry for each server, add-on and integration to ./.mcp.json, and keep the rest of the file as it is.\n" +
			"Entries that Crow wrote for another mode are removed.",
		Example: "  crow mcp-config\n  crow mcp-config --router --dry-run\n  crow mcp-config --combined --stdout",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := c.declare()
			if err != nil {
				return err
			}
			if err := s.start(a, mcpConfigClient); err != nil {
				return err
			}
			modes, err := s.serverModes(cmd.Context())
			if err != nil {
				return err
			}
			s.supersedeRemoved()
			switch {
			case router:
				modes = []string{surface.Router}
			case combined || s.http:
				modes = []string{surface.Core}
			}
			for _, mode := range modes {
				name := clients.EntryName(mode)
				if s.http { // even under the name crow-core, which users' tool permissions know
					mode = surface.Router
				}
				if err := s.add(name, mode); err != nil {
					return err
				}
			}
			if stdout {
				return c.printSetup(&s)
			}
			s.shareModel()
			return c.applySetup(&s)
		},
	}
	cmd.Flags().BoolVar(&combined, "combined", false, "write one entry, crow-core, that loads servers on demand")
	cmd.Flags().BoolVar(&router, "router", false, "write one entry, crow, with the router's few tools")
	cmd.Flags().BoolVar(&stdout, "stdout", false, "print Crow's entries as JSON, and leave .mcp.json alone")
	s.addFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("combined", "router")
	return cmd
}

// serverModes returns each server that has its variables, and notes what the others
// lack. Data backends are left to their projects. It creates no database.
func (s *clientSetup) serverModes(ctx context.Context) ([]string, error) {
	cat := s.app.Catalog
	servers, needs := cat.Ready().Servers(), cat.DeclaredNeeds()
	if present, err := openIfPresent(ctx, s.app); err != nil {
		return nil, err
	} else if present {
		outside, err := cat.Outside(ctx)
		if err != nil {
			return nil, err
		}
		if needs, err = cat.Needs(ctx); err != nil {
			return nil, err
		}
		servers = append(servers, slices.DeleteFunc(outside, func(s *catalog.Server) bool { return strings.HasPrefix(s.Name, "backend-") })...)
	}
	modes := crow.Map(servers, func(s *catalog.Server) string { return s.Name })
	s.change.Supersedes = append(s.change.Supersedes, modes...)
	for _, need := range needs {
		s.change.Supersedes, s.notes = append(s.change.Supersedes, need.Server), append(s.notes, need.Err().Error()+".")
	}
	return modes, nil
}

// supersedeRemoved marks the entries by which this Crow served an add-on that has since been removed.
func (s *clientSetup) supersedeRemoved() {
	machine, _ := clients.ThisMachine() // start has read it
	// Applying the change reports a file that cannot be read.
	entries, _, _ := clients.Source{Client: s.change.Client, Path: s.change.Path, Project: true}.Servers(machine)
	command, _ := (&clientSetup{app: s.app}).command()
	for _, e := range entries {
		mode := strings.TrimPrefix(e.Name, clients.EntryName(""))
		if slices.Equal(e.Words, []string{command, "stdio", mode}) && maps.Equal(e.Env, s.app.Config.Places()) &&
			mode != surface.Tools && !surface.IsFilter(mode) && !slices.Contains(s.change.Supersedes, mode) {
			if _, unknown := s.app.Catalog.Server(mode); unknown != nil {
				s.change.Supersedes = append(s.change.Supersedes, mode)
			}
		}
	}
}

// printSetup prints a file that has only Crow's entries. Notes go to standard error.
func (c *cli) printSetup(s *clientSetup) error {
	if err := s.installBinary(); err != nil {
		return err
	}
	config, err := s.change.Config()
	if err != nil {
		return err
	}
	for _, note := range s.notes {
		fmt.Fprintln(c.stderr, note)
	}
	_, err = fmt.Fprint(c.stdout, config)
	return err
}
