package crowcmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/integration"
)

func (c *cli) addonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "addon", Aliases: []string{"addons"}, Short: "Write, check and install add-ons", Args: cobra.NoArgs,
		Long: "An add-on is a folder with a manifest.json. It can bring an MCP server, skills and a Docker service.",
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(c.addonNewCommand(), c.addonCheckCommand(), c.addonInstallCommand(), c.addonRemoveCommand(), &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List your add-ons", Args: cobra.NoArgs, RunE: c.withApp(c.listAddons),
	}, &cobra.Command{
		Use: "start NAME", Short: "Start an add-on's containers and server, with the values in .env", Args: cobra.ExactArgs(1), RunE: c.withApp(c.startAddon),
	},
		c.onAddonServer("show", "Show what an add-on's server runs, its tools and its log", c.showIntegration),
		withYes(c.onAddonServer("approve", "Approve an add-on's server again, with its files as they are now", c.approveIntegration)),
		withYes(c.onAddonServer("review", "Start an add-on's server, show how its tools changed, and accept that", c.reviewIntegration)),
	)
	return cmd
}

// onAddonServer is [cli.onIntegration] for the server of an add-on.
func (c *cli) onAddonServer(verb, short string, run func(*cobra.Command, *integration.Manager, crow.OutsideStatus) error) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " NAME", Short: short, Args: cobra.ExactArgs(1)}
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		switch s, err := a.Addons.Find(ctx, args[0]); {
		case err != nil:
			return err
		case s.Server != nil:
			return run(cmd, a.Integrations, *s.Server)
		case s.Problem != "":
			return crow.Errorf(crow.Unavailable, "%s: %s", s.ID, integration.Legible(s.Problem))
		default:
			return crow.Errorf(crow.Invalid, "%s has no server; it is in %s", s.ID, s.Dir)
		}
	})
	return cmd
}
