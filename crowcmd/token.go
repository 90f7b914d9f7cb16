package crowcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/auth"
)

func (c *cli) tokenCommand() *cobra.Command {
	cmd := group("token", "Create, list and revoke the gateway's tokens", c.tokenCreateCommand(), c.tokenListCommand(), c.tokenRevokeCommand())
	cmd.Long = "A client needs a token to use Crow over HTTP. Give each its own, so that you can tell them apart and revoke one."
	cmd.Example = "  crow token create laptop\n  crow token list\n  crow token revoke laptop"
	return cmd
}

func (c *cli) tokenCreateCommand() *cobra.Command {
	var replace, readOnly bool
	var only, projects []string
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a token and print it",
		Long: "Makes a token and prints it, and nothing else. Crow keeps only its hash, so it cannot be shown again.\n" +
			"It has full access unless you limit it.",
		Example: `  TOKEN=$(crow token create laptop)
  crow token create reader --read-only
  crow token create bot --only memory,projects/add_note
  crow token create editor --project Thesis
  crow token create laptop --replace`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			limits, err := auth.ReadLimits(ctx, a.Catalog, readOnly, only, projects)
			if err != nil {
				return err
			}
			tokens := auth.NewTokens(a.Env)
			issue := tokens.Create
			if replace {
				issue = tokens.Replace
			}
			secret, err := issue(ctx, args[0], limits)
			if err != nil {
				return err
			}
			return c.print(secret, map[string]string{"name": args[0], "token": secret})
		}),
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "revoke any token that has this name, and keep those of its limits that you do not set")
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "allow only the actions that read")
	cmd.Flags().StringArrayVar(&only, "only", nil, "allow only these servers and actions, separated by commas")
	cmd.Flags().StringArrayVar(&projects, "project", nil, "allow only this project, by name or id; repeat it for several")
	return cmd
}

func (c *cli) tokenListCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "list",
		Short:             "Show each token and OAuth consent, with its limits and last use",
		Example:           "  crow token list --json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			tokens, err := auth.NewTokens(a.Env).List(ctx)
			if err != nil {
				return err
			}
			if len(tokens) == 0 {
				return c.print("No tokens. Make one with `crow token create NAME`.", tokens)
			}
			rows := []string{"NAME\tCREATED\tLAST USED\tLIMITS"}
			for _, token := range tokens {
				used := "never"
				if token.LastUsed != 0 {
					used = a.Env.Clock(token.LastUsed)
				}
				rows = append(rows, strings.Join([]string{token.Name, a.Env.Clock(token.Created), used, token.Describe()}, "\t"))
			}
			return c.print(table(rows), tokens)
		}),
	}
}

func (c *cli) tokenRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "revoke NAME",
		Short:             "End a token or an OAuth consent, also in a gateway that is running",
		Example:           "  crow token revoke laptop",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: c.completeTokenName,
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			if err := auth.NewTokens(a.Env).Revoke(ctx, args[0]); err != nil {
				return err
			}
			return c.print(fmt.Sprintf("Revoked the token %q.", args[0]), map[string]string{"revoked": args[0]})
		}),
	}
}

func (c *cli) completeTokenName(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	a, err := c.open(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	tokens, err := auth.NewTokens(a.Env).List(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	for _, token := range tokens {
		names = append(names, token.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
