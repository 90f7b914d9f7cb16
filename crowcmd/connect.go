package crowcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/clients"
	"github.com/crow-mcp/crow/internal/surface"
)

func (c *cli) connectCommand() *cobra.Command {
	var mode string
	var s clientSetup
	cmd := &cobra.Command{
		Use:   "connect [CLIENT]",
		Short: "Add Crow to an AI client",
		Long: "Add an entry named crow to a client's configuration, and keep the rest of the file as it is.\n" +
			"Install Crow's skills too, if the client has Agent Skills.\n" +
			"Without a client, list the clients and their files.",
		Example: "  crow connect claude-code --hook\n" +
			"  crow connect cursor --project --dry-run\n" +
			"  crow connect codex --http\n" +
			"  crow connect claude-desktop --mode memory",
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				for _, client := range clients.All() {
					names = append(names, cobra.CompletionWithDesc(client.Name, client.Title))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return c.listClients(s.change.Project)
			}
			return c.connectClient(cmd.Context(), &s, args[0], mode)
		},
	}
	cmd.Flags().StringVar(&mode, "mode", surface.Router, "what to offer: router, core, tools, or the name of a server, add-on or integration")
	cmd.Flags().BoolVar(&s.change.Project, "project", false, "write the client's file in this folder, not the user's")
	cmd.Flags().BoolVar(&s.noSkills, "no-skills", false, "leave the client's skills folder alone")
	cmd.Flags().BoolVar(&s.wantHook, "hook", false, "have Claude Code load crow.md when a conversation starts")
	s.addFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("mode", func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		a, err := c.declare()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		return entryModes(a), cobra.ShellCompDirectiveNoFileComp
	}) // fails only for a flag that does not exist
	return cmd
}

func (c *cli) connectClient(ctx context.Context, s *clientSetup, name, mode string) error {
	a, err := c.declare()
	if err != nil {
		return err
	}
	if mode, err = modeNamed(ctx, a, mode); err != nil {
		return fmt.Errorf("--mode takes router, core, tools or a server: %w", err)
	}
	if err := s.start(a, name); err != nil {
		return err
	}
	if err := s.add(clients.EntryName(surface.Router), mode); err != nil {
		return err
	}
	if err := s.planExtras(ctx, mode); err != nil {
		return err
	}
	s.shareModel()
	s.change.Token = func(current string) (string, error) { return c.clientToken(ctx, s, current) }
	if err := c.applySetup(s); err != nil || s.change.DryRun {
		return err
	}
	if !s.http { // a gateway fetches its own
		c.fetchModel(ctx, a)
	}
	return nil
}

// clientToken keeps a token that still works, and otherwise makes one named for the client.
func (c *cli) clientToken(ctx context.Context, s *clientSetup, current string) (string, error) {
	named := s.app.Config.Getenv(clients.URLVariable) != "" // perhaps another machine's Crow
	if given := s.app.Config.Getenv(clients.TokenVariable); named && given != "" {
		return given, nil
	}
	a, err := c.open(ctx)
	if err != nil {
		return "", err
	}
	tokens, name := auth.NewTokens(a.Env), s.change.Client.Name
	if _, err := tokens.Inspect(ctx, current); !errors.Is(err, auth.ErrUnknownToken) {
		return current, err
	}
	if named {
		s.notes = append(s.notes, "To choose the token for "+clients.URLVariable+", such as another machine's, set "+clients.TokenVariable+".")
		if current != "" {
			s.notes = append(s.notes, "The token in the file is not valid on this Crow. It was kept; delete it there to get a new one.")
			return current, nil
		}
	}
	secret, err := tokens.Replace(ctx, name, auth.Limits{})
	if err != nil {
		return "", err
	}
	token, err := tokens.Named(ctx, name)
	s.notes = append(s.notes, fmt.Sprintf("The file has a new token named %s, which replaces any earlier one of that name. Limits: %s.", name, token.Describe()))
	return secret, err
}

func (c *cli) listClients(project bool) error {
	machine, err := clients.ThisMachine()
	if err != nil {
		return err
	}
	type row struct {
		Name  string `json:"name"`
		Title string `json:"title"`
		Path  string `json:"path"`
	}
	var rows []row
	var lines []string
	for _, client := range clients.All() {
		if path, err := client.File(machine, project); err == nil {
			rows = append(rows, row{client.Name, client.Title, path})
			lines = append(lines, "  "+client.Name+"\t"+client.Title+"\t"+path)
		}
	}
	return c.print("Run `crow connect CLIENT` with one of these:\n\n"+table(lines), rows)
}

// entryModes returns the router, core and then each server that is compiled in.
func entryModes(a *app.App) []string {
	names := []string{surface.Router, surface.Core}
	for _, server := range a.Catalog.Servers() {
		names = append(names, server.Name)
	}
	return names
}

// modeNamed returns the own name of a mode that `crow stdio` takes.
func modeNamed(ctx context.Context, a *app.App, typed string) (string, error) {
	if typed == surface.Router || typed == surface.Core || typed == surface.Tools {
		return typed, nil
	}
	server, unknown := a.Catalog.Server(typed)
	if unknown == nil {
		return server.Name, nil
	}
	if present, err := openIfPresent(ctx, a); err != nil || !present { // without a database, there is no outside server
		return "", cmp.Or(err, unknown)
	}
	return a.Surfaces.NameOf(ctx, typed)
}
