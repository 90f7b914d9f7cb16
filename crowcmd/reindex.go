package crowcmd

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow/internal/app"
)

func (c *cli) reindexCommand() *cobra.Command {
	var rebuild bool
	cmd := &cobra.Command{
		Use:     "reindex",
		Short:   "Bring the search indexes and vectors up to date, and wait until they are",
		Long:    "Bring the search indexes up to date, and wait until they are. Crow does this by itself in the background.",
		Example: "  crow reindex\n  crow reindex --rebuild",
		Args:    cobra.NoArgs,
		RunE: c.withApp(func(ctx context.Context, a *app.App, _ []string) error {
			if err := a.Finder.Sync(ctx); err != nil {
				return err
			}
			if rebuild {
				if err := a.Search.Rebuild(ctx); err != nil {
					return err
				}
			}
			reported := time.Now()
			err := a.Search.Reindex(ctx, func(done int) {
				if time.Since(reported) > 5*time.Second {
					reported = time.Now()
					fmt.Fprintf(c.stderr, "Embedded %d items so far.\n", done)
				}
			})
			if err != nil {
				return err
			}
			meaning, err := a.Search.MeaningOfAll(ctx)
			if err != nil {
				return err
			}
			return c.print("The indexes are up to date. "+meaning.String(), meaning)
		}),
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "make the keyword indexes anew from the stored items")
	return cmd
}
