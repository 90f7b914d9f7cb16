package crowcmd

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/catalog"
)

func (c *cli) activityCommand() *cobra.Command {
	var limit uint16
	cmd := &cobra.Command{
		Use:     "activity",
		Short:   "Show who called what, when, and with what outcome",
		Example: "  crow activity\n  crow activity --limit 500 --json",
		Args:    cobra.NoArgs,
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			calls, err := a.Catalog.Activity(ctx, int(limit))
			if err != nil {
				return err
			}
			rows := []string{"WHEN\tCALLER\tVIA\tACTION\tOUTCOME\tTOOK"}
			for _, call := range calls {
				rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%.1f ms",
					a.Env.Clock(call.At), call.Caller, call.Via, actionOf(call, a.Catalog.Servers()), call.Outcome, float64(call.Micros)/1000))
			}
			return c.print(table(rows), calls)
		}),
	}
	cmd.Flags().Uint16Var(&limit, "limit", 20, "how many calls to show, newest first")
	return cmd
}

// actionOf names what was called: an outside tool as server/tool.
func actionOf(call catalog.Activity, own []*catalog.Server) string {
	if call.Server == "" || slices.ContainsFunc(own, func(s *catalog.Server) bool { return s.Name == call.Server }) {
		return call.Action
	}
	return withoutControls(call.Server+"/"+call.Action, "")
}
