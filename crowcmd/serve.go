package crowcmd

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/internal/nest"
)

func (c *cli) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the gateway: MCP over HTTP, the Nest, and the background jobs",
		Long: `Serves every mode over HTTP and prints how to connect. It listens on this machine
only, unless you say otherwise, and each client needs a token or your consent.
Until the Nest has a password, it prints a link that sets one. Ctrl+C stops it.`,
		Example: `  crow serve
  crow serve --port 8080
  crow serve --bind 0.0.0.0    # let other machines connect
  crow serve --blog-address 0.0.0.0:8080    # let them read the blog, and nothing else`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	port := cmd.Flags().Uint16("port", 0, "port to listen on, or 0 for any free one (default $PORT, $CROW_GATEWAY_PORT or 3001)")
	bind := cmd.Flags().String("bind", "", "address to listen on (default $CROW_GATEWAY_BIND or 127.0.0.1)")
	blog := cmd.Flags().String("blog-address", "", "HOST:PORT on which to serve the public blog alone (default $CROW_BLOG_ADDRESS)")
	cmd.RunE = c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
		config, err := gateway.ReadConfig(func(name string) string {
			switch {
			case name == "PORT" && cmd.Flags().Changed("port"):
				return strconv.Itoa(int(*port))
			case name == "CROW_GATEWAY_BIND" && *bind != "":
				return *bind
			case name == "CROW_BLOG_ADDRESS" && *blog != "":
				return *blog
			}
			return a.Env.Getenv(name)
		})
		if err != nil {
			return err
		}
		return c.serve(ctx, a, config)
	})
	return cmd
}

func (c *cli) serve(ctx context.Context, a *app.App, config gateway.Config) error {
	ctx, stop := context.WithCancel(ctx)
	var jobs sync.WaitGroup
	defer jobs.Wait()
	defer stop()

	g, err := a.Listen(config)
	if err != nil {
		return err
	}
	defer startJobs(ctx, a)()
	if err := c.printWelcome(a, g, config); err != nil {
		a.Env.Log.Warn("cannot print how to connect", "error", err)
	}
	jobs.Go(func() {
		if err := c.printSetupLink(ctx, a, g.BaseURL()); err != nil && ctx.Err() == nil {
			a.Env.Log.Error("cannot make the link that sets the Nest's password", "error", err)
		}
		c.fetchModel(ctx, a)
	})
	return g.Serve(ctx)
}

// printSetupLink comes after the welcome, because making the link is a write,
// which start-up must not wait for.
func (c *cli) printSetupLink(ctx context.Context, a *app.App, base string) error {
	link, err := a.Owner.SetupLink(ctx, base)
	if err != nil || link == "" {
		return err
	}
	return c.print("\nThe Nest has no password yet. Set one with this link, which works once:\n  "+link, map[string]string{"setup_link": link})
}

func (c *cli) printWelcome(a *app.App, g *gateway.Gateway, config gateway.Config) error {
	path := "/router/mcp"
	if config.NoRouter {
		path = "/mcp"
	}
	data := map[string]string{"url": g.URL() + path, "database": a.Config.DBPath}
	var text strings.Builder
	fmt.Fprintf(&text, "Crow %s is running at %s\n", app.Version(), data["url"])
	if config.PublicURL != nil {
		data["public_url"] = config.PublicURL.JoinPath(path).String()
		fmt.Fprintf(&text, "Its public address is %s\n", data["public_url"])
	}
	if g.Exposed() {
		text.WriteString("Other machines can connect by this machine's name or address. Traffic is not encrypted:\n" +
			"beyond a network that you trust, put a TLS proxy in front.\n")
	}
	if blog := g.BlogURL(); blog != "" {
		data["blog"] = blog
		fmt.Fprintf(&text, "The blog, and nothing else, is also at %s\n", blog)
	}
	data["nest"] = g.BaseURL() + nest.Root
	fmt.Fprintf(&text, "\nThe Nest, where you see and undo what clients did, is at %s\n", data["nest"])
	fmt.Fprintf(&text, `
To connect, run one of these in another terminal:
  crow connect CLIENT      set up Claude, Cursor, VS Code or another client that Crow knows
  crow token create NAME   make a token for any client: "Authorization: Bearer TOKEN"
A client that speaks OAuth needs only the address, and asks for your consent in the Nest.

Your data is in %s. Ctrl+C stops the gateway.`, a.Config.DBPath)
	return c.print(text.String(), data)
}
