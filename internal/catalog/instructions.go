package catalog

import (
	"context"
	"strings"

	"github.com/crow-mcp/crow"
)

// Instructions returns what the servers tell a client that connects. A server
// that fails to answer is left out, so that the client can still connect.
func (c *Catalog) Instructions(ctx context.Context) string {
	var parts []string
	for _, s := range c.servers {
		if s.Instructions == nil || !s.Shows(crow.CallerOf(ctx), crow.CoversInstructions) {
			continue
		}
		_ = c.Guard(ctx, s.Name+" instructions", func() error {
			text, err := s.Instructions(c.enter(ctx, s))
			if err == nil && text != "" {
				parts = append(parts, text)
			}
			return err
		})
	}
	return strings.Join(parts, "\n")
}

// Briefings returns the briefing of each server that has anything to say to the caller.
func (c *Catalog) Briefings(ctx context.Context) (all []crow.Result) {
	for _, s := range c.servers {
		if s.Briefing == nil || !s.Shows(crow.CallerOf(ctx), crow.CoversBriefing) {
			continue
		}
		_ = c.Guard(ctx, s.Name+" briefing", func() error {
			briefing, err := s.Briefing(c.enter(ctx, s))
			if err == nil && len(briefing.Items) > 0 {
				all = append(all, briefing)
			}
			return err
		})
	}
	return all
}
