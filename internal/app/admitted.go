package app

import (
	"context"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/auth"
)

// admitted is [crow.Env.Admitted].
func (a *App) admitted(ctx context.Context, via string) (map[string]crow.ID, error) {
	ids := map[string]crow.ID{}
	switch via {
	case "http":
		tokens, err := auth.NewTokens(a.Env).List(ctx)
		for _, token := range tokens {
			ids[token.Name] = token.ID
		}
		return ids, err
	case crow.ViaInstance:
		if instances := a.Catalog.Instances(); instances != nil {
			return instances.Paired(ctx)
		}
		return ids, nil
	}
	return nil, nil
}
