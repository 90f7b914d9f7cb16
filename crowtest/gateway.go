package crowtest

import (
	"context"
	"crypto/rand"

	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/gateway"
)

// Gateway runs the real gateway on a free loopback port until the test ends. It
// returns its address, such as "http://127.0.0.1:40123", and a [Crow.Token].
func (c *Crow) Gateway() (baseURL, token string) {
	c.t.Helper()
	return c.serve("").URL(), c.Token()
}

// BlogAddress is [Crow.Gateway] for a gateway that gives the blog its own
// address, and returns the URL of the blog there.
func (c *Crow) BlogAddress() string {
	c.t.Helper()
	return c.serve("127.0.0.1:0").BlogURL()
}

// Token makes a bearer token that has the limits of the caller given to [Crow.As].
func (c *Crow) Token() string {
	c.t.Helper()
	limits := auth.Limits{ReadOnly: c.caller.ReadOnly, Only: c.caller.Only, Projects: c.caller.Projects}
	token, err := auth.NewTokens(c.Env).Create(c.t.Context(), "test-"+rand.Text()[:8], limits)
	c.must(err)
	return token
}

func (c *Crow) serve(blogAddress string) *gateway.Gateway {
	c.t.Helper()
	config, err := gateway.ReadConfig(c.Env.Getenv)
	c.must(err)
	config.Bind, config.Port, config.BlogAddress = "127.0.0.1", 0, blogAddress
	g, err := c.app.Listen(config)
	c.must(err)
	ctx, stop := context.WithCancel(c.t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- g.Serve(ctx) }()
	c.t.Cleanup(func() {
		stop()
		c.must(<-stopped)
	})
	return g
}
