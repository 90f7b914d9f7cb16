package crowcmd

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/resident"
)

func (c *cli) importCommand() *cobra.Command {
	var project string
	var req crow.ImportRequest
	cmd := &cobra.Command{
		Use:   "import FILE|FOLDER",
		Short: "Bring in an export, memories, notes, chats, a table or a bibliography",
		Long: `Crow tells what the source is from its name and content:

  an archive of crow export, or a data folder of Crow for Node
  memory.jsonl, or memories as CSV or JSON Lines
  a folder of Markdown notes
  a data export of ChatGPT or Claude
  a CSV, TSV or xlsx table, which becomes a dataset that takes SQL
  BibTeX, RIS or CSL-JSON, which become sources
  OPML, which becomes feeds

It ends with an account of what came in, and what was skipped and why. The source
is never changed, and a second import adds nothing.`,
		Example: "  crow import crow-export.zip\n  crow import library.bib --project \"Reef Survey\"\n  crow import ~/Notes --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Path = args[0]
			return c.runImport(asOwner(cmd.Context()), req, project)
		},
	}
	cmd.Flags().StringVar(&project, "project", "", "the project to bring it into, by id or name")
	cmd.Flags().StringVar(&req.As, "as", "", "what to read it as, such as table or memories")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would come in, and change nothing")
	return cmd
}

// importHeap is the size near which an import's garbage is collected sooner. It refuses nothing.
const importHeap = 40 << 20

func (c *cli) runImport(ctx context.Context, req crow.ImportRequest, project string) error {
	done, err := c.makeWay(&req)
	if err != nil {
		return err
	}
	defer done()
	a, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(importHeap))
	resident.Trim()
	if req.Project, err = a.Catalog.ResolveID(ctx, "project_id", project); err != nil {
		return err
	}
	result, err := a.Env.Mover.Import(c.showProgress(ctx), req)
	if err != nil {
		return err
	}
	if err := c.print(result.Text, result.Data); err != nil {
		return err
	}
	return a.Search.Settle(ctx)
}

// showProgress returns a context whose progress goes to standard error, a line every two seconds.
func (c *cli) showProgress(ctx context.Context) context.Context {
	shown := time.Now()
	return crow.WithProgress(ctx, func(p crow.Progress) {
		if time.Since(shown) < 2*time.Second {
			return
		}
		if shown = time.Now(); p.Total > 0 {
			fmt.Fprintf(c.stderr, "%3.0f%% %s\n", 100*p.Progress/p.Total, p.Message)
		} else {
			fmt.Fprintf(c.stderr, "%.0f %s\n", p.Progress, p.Message)
		}
	})
}
