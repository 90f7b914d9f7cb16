package crowtest

import "github.com/crow-mcp/crow"

// Approve approves what a server registered with [crow.Outside], as the owner
// would in the Nest. An MCP server is started once, to pin its tools.
func (c *Crow) Approve(name string) {
	c.t.Helper()
	c.must(c.TryApprove(name))
}

// TryApprove is [Crow.Approve], but returns the error.
func (c *Crow) TryApprove(name string) error {
	review, err := c.app.Outside.Review(c.t.Context(), name)
	if err != nil {
		return err
	}
	if review.Problem != "" {
		return crow.Errorf(crow.Invalid, "%s", review.Problem)
	}
	return c.app.Outside.Approve(c.t.Context(), name, review.Digest)
}

// Withdraw ends an approval, as the owner would in the Nest.
func (c *Crow) Withdraw(name string) {
	c.t.Helper()
	c.must(c.app.Outside.Withdraw(c.t.Context(), name))
}

// Integrate adds a [crow.OutsideCommand] as the owner's own integration.
func (c *Crow) Integrate(name, connection string) {
	c.t.Helper()
	reg := crow.Registration{Name: name, Title: name, Kind: crow.OutsideCommand, Connection: connection}
	review, err := c.app.Outside.Preview(reg)
	c.must(err)
	if review.Problem != "" {
		c.t.Fatal(review.Problem)
	}
	c.must(c.app.Outside.Add(c.t.Context(), reg, review.Digest))
}

// SetSecret writes a variable to the .env file, from which an outside server gets it.
func (c *Crow) SetSecret(name, value string) {
	c.t.Helper()
	c.must(c.app.Config.Save(name, value))
}
