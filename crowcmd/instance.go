package crowcmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/servers/sharing/instances"
)

// joinWait is how long `crow instance join` waits for the other machine.
const joinWait = 30 * time.Second

func (c *cli) instanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "instance",
		Short: "Pair your machines, and say what each may do here",
		Example: `  crow instance pair --name desktop          on one machine
  crow instance join CODE --name laptop      on the other
  crow instance expose laptop memory projects --read-only
  crow instance sync laptop on`,
		Args: cobra.NoArgs, // which cobra checks only if the command can run
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(c.instancePairCommand(), c.instanceJoinCommand(), c.instanceListCommand(), c.instanceExposeCommand(), c.instanceSyncCommand(),
		c.instanceAct("pause INSTANCE", "Stop calls and sync with a machine for now", "Paused", func(ctx context.Context, f *instances.Fleet, name string) (instances.Instance, error) {
			return f.SetPaused(ctx, name, true)
		}),
		c.instanceAct("resume INSTANCE", "End a pause", "Resumed", func(ctx context.Context, f *instances.Fleet, name string) (instances.Instance, error) {
			return f.SetPaused(ctx, name, false)
		}),
		c.instanceAct("revoke INSTANCE", "End a pairing, also in a Crow that is running", "Revoked", func(ctx context.Context, f *instances.Fleet, name string) (instances.Instance, error) {
			return f.Revoke(ctx, name)
		}))
	return cmd
}

// withFleet is [cli.withApp] for a command that needs the sharing server.
func (c *cli) withFleet(run func(ctx context.Context, fleet *instances.Fleet, args []string) error) func(*cobra.Command, []string) error {
	return c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		fleet, ok := a.Catalog.Instances().(*instances.Fleet)
		if !ok {
			return crow.Errorf(crow.Unavailable, "this Crow was built without the sharing server")
		}
		return run(ctx, fleet, args)
	})
}

// listen hears the relays until stop is called, unless another process does.
func (c *cli) listen(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	jobs.Go(func() { c.app.RunJobsOf(ctx, "sharing") })
	return func() {
		cancel()
		jobs.Wait()
	}
}

func (c *cli) instancePairCommand() *cobra.Command {
	var name string
	var noWait bool
	cmd := &cobra.Command{
		Use:   "pair",
		Short: "Make a code for another machine to join with",
		Long: "Prints a code that works once, for 15 minutes, and waits until the other machine has joined.\n" +
			"With --no-wait or --json it ends at once, and a Crow that is running here takes the answer.",
		Example: "  crow instance pair --name desktop",
		Args:    cobra.NoArgs,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, _ []string) error {
			offer, err := fleet.Pair(ctx, name)
			if err != nil {
				return err
			}
			if err := c.print(offer.Code, offer); err != nil || noWait || c.json {
				return err
			}
			fmt.Fprintf(c.stderr, "\nOn the other machine, run `crow instance join` with this code. Waiting until %s.\n", c.app.Env.Clock(offer.Expires))
			defer c.listen(ctx)()
			other, err := fleet.Await(ctx, offer)
			if ctx.Err() != nil {
				return crow.Errorf(crow.Unavailable, "stopped waiting; the code still works while Crow runs here")
			} else if err != nil {
				return err
			}
			return c.printPaired(other)
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "what to call this machine (default: its host name)")
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "print the code and end")
	return cmd
}

func (c *cli) instanceJoinCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:               "join CODE",
		Short:             "Pair with the machine that made a code",
		Example:           "  crow instance join crowpair1.… --name laptop",
		Args:              cobra.MinimumNArgs(1), // a pasted code may have been broken
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, args []string) error {
			defer c.listen(ctx)()
			other, err := fleet.Join(ctx, strings.Join(args, ""), name, joinWait)
			if err != nil {
				return err
			}
			return c.printPaired(other)
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "what to call this machine (default: its host name)")
	return cmd
}

func (c *cli) printPaired(other instances.Instance) error {
	return c.print(fmt.Sprintf("Paired with %q (id %s). It can use nothing here yet: see `crow instance expose` and `crow instance sync`.", other.Name, other.ID), other)
}

func (c *cli) instanceListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Show each machine, what it exposes and whether it syncs",
		Example: "  crow instance list --json",
		Args:    cobra.NoArgs,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, _ []string) error {
			all, err := fleet.List(ctx)
			if err != nil {
				return err
			} else if len(all) == 0 {
				return c.print("No instances. Pair two with `crow instance pair`.", all)
			}
			given := func(parts []string) []string {
				return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
			}
			return c.print(strings.Join(crow.Map(all, func(in instances.Instance) string {
				return strings.Join(given(append([]string{strings.Join(given(in.Facts()), " | ")}, in.Notes()...)), "\n  ")
			}), "\n"), all)
		}),
	}
}

func (c *cli) instanceExposeCommand() *cobra.Command {
	var readOnly, nothing bool
	cmd := &cobra.Command{
		Use:   "expose INSTANCE [SERVER|ACTION]...",
		Short: "Set all that a machine may call here",
		Long:  "Sets the servers and actions that a paired machine may call here, in place of those that it had.",
		Example: `  crow instance expose laptop memory projects/add_note
  crow instance expose laptop memory --read-only
  crow instance expose laptop --nothing`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || nothing != (len(args) == 1) {
				return crow.Errorf(crow.Invalid, "name an instance, and then either its servers and actions or --nothing")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, args []string) error {
			in, err := fleet.Expose(ctx, args[0], args[1:], readOnly)
			if err != nil {
				return err
			}
			return c.print(fmt.Sprintf("%q (id %s) may use: %s.", in.Name, in.ID, in.Allowed.Terms().Exposes()), in)
		}),
	}
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "allow only those of the actions that read")
	cmd.Flags().BoolVar(&nothing, "nothing", false, "take back all that it may call")
	return cmd
}

func (c *cli) instanceSyncCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sync INSTANCE on|off",
		Short:   "Keep memories and crow.md in step with a machine",
		Long:    "Sync runs once it is on at both ends. Each machine then gets all of the other's memories and crow.md, and can change or delete them.",
		Example: "  crow instance sync laptop on",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] != "on" && args[1] != "off" {
				return crow.Errorf(crow.Invalid, "name an instance, and then on or off")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, args []string) error {
			in, err := fleet.SetSync(ctx, args[0], args[1] == "on")
			if err != nil {
				return err
			}
			return c.print(fmt.Sprintf("Sync with %q (id %s): %s.", in.Name, in.ID, in.Sync()), in)
		}),
	}
}

// instanceAct returns a command that does one thing to one instance.
func (c *cli) instanceAct(use, short, done string, act func(context.Context, *instances.Fleet, string) (instances.Instance, error)) *cobra.Command {
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Example:           "  crow instance " + strings.Replace(use, "INSTANCE", "laptop", 1),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: c.withFleet(func(ctx context.Context, fleet *instances.Fleet, args []string) error {
			in, err := act(ctx, fleet, args[0])
			if err != nil {
				return err
			}
			return c.print(fmt.Sprintf("%s %q (id %s).", done, in.Name, in.ID), in)
		}),
	}
}
