package crowcmd

import (
	"context"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/resident"
	"github.com/crow-mcp/crow/internal/stdio"
	"github.com/crow-mcp/crow/internal/suggest"
	"github.com/crow-mcp/crow/internal/surface"
)

func (c *cli) stdioCommand() *cobra.Command {
	var resumeCollector func()
	return &cobra.Command{
		Use:   "stdio [router|core|tools|SERVER]",
		Short: "Serve one MCP client over standard input and output",
		Long: `Serve one MCP client over standard input and output. Clients start this themselves;
'crow connect' sets that up.

  router   a tool for each category: the least context (the default)
  core     one server's tools, and more on request
  tools    every tool of your integrations, backends and add-ons
  SERVER   the tools of that server, add-on or integration`,
		Example: "  crow stdio\n  crow stdio core\n  crow stdio memory",
		Args:    cobra.MaximumNArgs(1),
		PreRun: func(*cobra.Command, []string) {
			c.json = false // standard output is the client's
			resumeCollector = resident.PauseCollector()
		},
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			a, err := c.declare()
			if err != nil {
				return nil, cobra.ShellCompDirectiveError
			}
			return modes(a), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) error {
			mode := append(args, surface.Router)[0]
			server, err := a.Surfaces.ServerFor(ctx, mode)
			if mode != surface.Core && !surface.IsFilter(mode) && crow.KindOf(err) == crow.NotFound {
				all, _ := allModes(ctx, a) // only for the hint
				return crow.Errorf(crow.NotFound, "Unknown mode %.60q.%s The modes are: %s.", mode, suggest.Hint(mode, all), strings.Join(all, ", "))
			}
			if err != nil {
				return err
			}
			server.AddReceivingMiddleware(endOfStart(resumeCollector))
			defer startJobs(ctx, a)()
			return stdio.Serve(ctx, server, c.stdin, c.stdout)
		}),
	}
}

// endOfStart lets go of the pages that only starting needed once the tools are
// listed, and has garbage collected again before one is called.
func endOfStart(resumeCollector func()) mcp.Middleware {
	trim := resident.TrimOnce()
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch method {
			case "tools/list":
				defer trim()
			case "tools/call":
				resumeCollector()
			}
			return next(ctx, method, req)
		}
	}
}

// allModes returns the names that `crow stdio` takes.
func allModes(ctx context.Context, a *app.App) ([]string, error) {
	names := modes(a)
	outside, err := a.Catalog.Outside(ctx)
	for _, s := range outside {
		names = append(names, s.Name)
	}
	return names, err
}

// modes returns those of them that are known without the database.
func modes(a *app.App) []string {
	names := []string{surface.Router, surface.Core, surface.Tools}
	for _, s := range a.Catalog.Ready().Servers() {
		names = append(names, s.Name)
	}
	return names
}

// startJobs runs the background jobs until stop is called, which waits for them.
func startJobs(ctx context.Context, a *app.App) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { a.RunJobs(ctx) })
	running.Go(func() { resident.TrimOften(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
