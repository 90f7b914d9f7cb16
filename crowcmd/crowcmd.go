// Package crowcmd is Crow's command line. A custom Crow is a main function
// that names its servers:
//
//	func main() { crowcmd.Main(append(servers.All(), recipes.New)...) }
package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
)

// Exit codes.
const (
	exitFailure = 1 // the command ran and failed
	exitUsage   = 2 // the command line is wrong
)

// errReported is a failure that the command has described already.
var errReported = errors.New("failed")

// Main runs the command that os.Args names, and exits: with 0 if it succeeded,
// 1 if it failed, and 2 if the command line was wrong.
func Main(servers ...crow.Factory) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, servers))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, servers []crow.Factory) int {
	c := &cli{servers: servers, stdin: stdin, stdout: stdout, stderr: stderr}
	root, undeclared := c.commandsFor(args)
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := cmd.ValidateFlagGroups()
		started = err == nil
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && undeclared != nil && cmd == root { // the command may be a server's
		err, started = undeclared, true
	}
	if c.app != nil {
		err = errors.Join(err, c.app.Close())
	}
	switch {
	case err == nil:
		return 0
	case !started && slices.Contains(args, "--json"):
		c.json = true
		_ = c.print("", map[string]any{"error": err.Error(), "kind": crow.Invalid})
		return exitUsage
	case !started:
		fmt.Fprintf(stderr, "crow: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	case errors.Is(err, errReported):
	case c.json:
		_ = c.print("", map[string]any{"error": err.Error(), "kind": crow.KindOf(err)})
	default:
		fmt.Fprintln(stderr, "crow:", err)
	}
	return exitFailure
}

func (c *cli) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "crow",
		Short: "One memory and workspace for all your AI clients",
		Long: "Crow gives every AI client that you use the same memory and workspace, over MCP.\n" +
			"It keeps its data in ~/.crow, or in CROW_HOME, and needs no set-up.",
		Example: `  crow connect claude-code          add Crow to a client
  crow serve                        serve clients over HTTP
  crow call store_memory content="The spare key is with the neighbour"
  crow call search_memories query="who has my key?"`,
		Version:       app.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.SetVersionTemplate("crow {{.Version}}\n")
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print the result as JSON")
	return root
}

// commandsFor returns the commands, and builds no more of them than args can
// need. An error says why those of the servers are missing.
func (c *cli) commandsFor(args []string) (*cobra.Command, error) {
	root := c.rootCommand()
	root.AddCommand(c.stdioCommand())
	if len(args) > 0 && args[0] == "stdio" { // a client is waiting
		return root, nil
	}
	root.AddCommand(
		c.connectCommand(), c.mcpConfigCommand(), c.callCommand(), c.contextCommand(), c.activityCommand(),
		c.serveCommand(), c.serviceCommand(), c.tokenCommand(), c.passwordCommand(),
		c.importCommand(), c.exportCommand(), c.backupCommand(), c.restoreCommand(), c.instanceCommand(),
		c.integrationCommand(), c.addonCommand(),
		c.initDBCommand(), c.reindexCommand(), c.doctorCommand(), c.modelCommand(),
	)
	if found, _, _ := root.Find(args); found != root {
		return root, nil
	}
	return root, c.addServerCommands(root)
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short,
		Args: cobra.NoArgs, // which cobra checks only if the command can run
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
