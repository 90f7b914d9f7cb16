package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/integration"
)

func (c *cli) integrationAddCommand() *cobra.Command {
	r := integration.Request{Dir: "."}
	cmd := withYes(&cobra.Command{
		Use:   "add NAME [-- COMMAND...]",
		Short: "Add an MCP server: a command, a URL or a preset",
		Long:  "Show exactly what would run and ask. Then pin it, start it once, and list its tools.",
		Example: `  crow integration add tickets --env API_KEY -- npx -y some-server@1.2.3
  crow integration add docs --url https://example.org/mcp --header 'Authorization=Bearer ${DOCS_TOKEN}'
  crow integration add notion
  crow integration add papers --preset filesystem -- ~/papers`,
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
				return errors.New("give one NAME, in quotes if it has spaces, and put the command after --")
			}
			return nil
		},
	})
	cmd.Flags().StringArrayVarP(&r.Variables, "env", "e", nil, "a `VARIABLE` of .env that the command gets; VARIABLE=VALUE also saves it")
	cmd.Flags().StringVar(&r.URL, "url", "", "the address of a server on Streamable HTTP")
	cmd.Flags().StringArrayVar(&r.Headers, "header", nil, "a header for the URL: `NAME=VARIABLE`, or 'NAME=Bearer ${VARIABLE}'")
	cmd.Flags().StringVar(&r.Preset, "preset", "", "start from a preset; what follows -- are its arguments")
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		r.Name, r.Words, r.Values = args[0], args[1:], map[string]string{}
		for i, variable := range r.Variables {
			if name, value, _ := strings.Cut(variable, "="); value != "" {
				r.Variables[i], r.Values[name] = name, value
			}
		}
		r.Shell = os.Getenv
		plan, err := a.Integrations.Plan(ctx, r)
		if err != nil {
			return err
		}
		return c.addPlanned(cmd, a.Integrations, plan)
	})
	return cmd
}

func (c *cli) approveIntegration(cmd *cobra.Command, m *integration.Manager, s crow.OutsideStatus) error {
	plan, err := m.Replan(s)
	if err != nil {
		return err
	}
	return c.addPlanned(cmd, m, plan)
}

// addPlanned asks, adds and reports.
func (c *cli) addPlanned(cmd *cobra.Command, m *integration.Manager, plan integration.Plan) error {
	if err := c.agree(cmd, sheetText(plan.Name, plan.Sheet), "Approve and run exactly this?"); err != nil {
		return err
	}
	failure := m.Add(cmd.Context(), plan)
	if failure != nil && crow.KindOf(failure) != crow.Unavailable {
		return failure
	}
	d, err := m.Detail(cmd.Context(), plan.Name)
	switch {
	case err != nil:
		return errors.Join(failure, err)
	case len(d.Unset) > 0:
		return crow.Errorf(crow.Unavailable, "%s was added, but cannot start yet. Set %s in %s, then run %s",
			d.Name, strings.Join(d.Unset, ", "), m.Config.EnvFile(), commandFor("review", d.OutsideStatus))
	case failure != nil:
		return crow.Errorf(crow.Unavailable, "%s was added, but did not start: %s%s\nTry again with %s, or take it out with %s",
			d.Name, integration.Legible(strings.TrimPrefix(failure.Error(), d.Name+": ")), section("Last log lines", d.Log),
			commandFor("review", d.OutsideStatus), commandFor("remove", d.OutsideStatus))
	}
	return c.print(fmt.Sprintf("Added %s. Every client reaches it through crow_tools.%s%s", d.Name, toolsText(d), withheldHint(d)), d)
}
