package crowcmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/owner"
)

func (c *cli) passwordCommand() *cobra.Command {
	reset := &cobra.Command{
		Use:   "reset",
		Short: "Print a one-time link that sets a new password",
		Long: `Takes the Nest's password away, signs out every browser, and prints a link that
sets a new one. The gateway can keep running, and AI clients stay connected.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	drop := reset.Flags().Bool("drop-second-factor", false, "also turn the second factor off")
	reset.RunE = c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
		config, err := gateway.ReadConfig(a.Env.Getenv)
		if err != nil {
			return err
		}
		link, err := owner.New(a.Env).Reset(ctx, cmp.Or(a.Env.GatewayURL(ctx), config.BaseURL()), *drop)
		if err != nil {
			return err
		}
		return c.print("The old password no longer works, and every browser is signed out.\n"+
			"While `crow serve` runs, choose a new one at this link. It works once, within a day:\n\n  "+link, map[string]string{"setup_url": link})
	})
	return group("password", "Reset the password of the Nest", reset)
}
