package crowcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/params"
)

// addServerCommands adds `crow SERVER COMMAND` for each of [crow.Server.Commands].
func (c *cli) addServerCommands(root *cobra.Command) error {
	a, err := c.declare()
	if err != nil {
		return err
	}
	for _, server := range a.Catalog.Servers() {
		if len(server.Commands) == 0 {
			continue
		}
		if taken, _, _ := root.Find([]string{server.Name}); taken != root {
			return fmt.Errorf("server %q cannot have commands, since Crow has a command of that name", server.Name)
		}
		var names []string
		parent := group(server.Name, "")
		for _, tool := range server.Commands {
			action, err := catalog.Compile(tool)
			if err != nil {
				return fmt.Errorf("server %q: %w", server.Name, err)
			}
			cmd := c.serverCommand(strings.TrimPrefix(action.Short, server.Name+"_"), action)
			parent.AddCommand(cmd)
			names = append(names, cmd.Name())
		}
		parent.Short = fmt.Sprintf("Commands of the %s server: %s", server.Name, strings.Join(names, ", "))
		root.AddCommand(parent)
	}
	return nil
}

// serverCommand takes an action's required parameters as words, and the others as flags.
func (c *cli) serverCommand(name string, action *catalog.Action) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: strings.TrimSuffix(action.Summary, "."), Long: strings.TrimSpace(action.Summary + " " + action.Help)}
	var required []string
	flags := map[string]*string{}
	for _, p := range action.Params.Fields {
		if !p.Required {
			flags[p.Name] = cmd.Flags().String(strings.ReplaceAll(strings.TrimSuffix(p.Name, "_id"), "_", "-"), "", p.Doc)
			continue
		}
		required = append(required, p.Name)
		if p.Enum != nil {
			cmd.Use, cmd.ValidArgs = cmd.Use+" "+strings.Join(p.Enum, "|"), p.Enum
		} else {
			cmd.Use += " " + strings.ToUpper(p.Name)
		}
	}
	cmd.Args = cobra.ExactArgs(len(required))
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, words []string) error {
		for i, name := range required {
			flags[name] = &words[i]
		}
		var args params.Args
		for name, value := range flags {
			if *value == "" {
				continue
			}
			arg, err := params.Text(name, *value)
			if err != nil {
				return err
			}
			args = append(args, arg)
		}
		reply := a.Catalog.CallWith(c.showProgress(asOwner(ctx)), action, args)
		if reply.Err != nil {
			return crow.Errorf(crow.KindOf(reply.Err), "%s", strings.Split(reply.Text, "\nUsage: ")[0]) // that usage is a tool's
		}
		return c.print(reply.Text, reply.Data)
	})
	return cmd
}
