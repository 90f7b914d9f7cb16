package crowcmd

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/atomicfile"
	"github.com/crow-mcp/crow/servers/moving/notes"
)

func (c *cli) exportCommand() *cobra.Command {
	var markdown, force bool
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Write everything that you made to a zip archive",
		Long: `The archive holds JSON Lines and your files, with history and the trash. It holds no
tokens, password or keys. "crow import" reads it, into an empty Crow or one that has data.

With --markdown, memories and research notes are written to a new folder instead.`,
		Example: "  crow export crow-export.zip\n  crow export --markdown ~/Notes/Crow",
		Args:    cobra.ExactArgs(1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) (err error) {
			var result crow.Result
			if ctx = c.showProgress(asOwner(ctx)); markdown {
				result, err = notes.Write(ctx, a.Env, args[0])
			} else {
				result, err = exportTo(ctx, a.Env.Mover, args[0], force)
			}
			if err != nil {
				return err
			}
			return c.print(result.Text, result.Data)
		}),
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write memories and notes as a folder of Markdown")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	cmd.MarkFlagsMutuallyExclusive("markdown", "force")
	return cmd
}

// exportTo writes the archive whole or not at all, for its owner alone.
func exportTo(ctx context.Context, mover crow.Mover, path string, replace bool) (result crow.Result, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
	case !info.Mode().IsRegular():
		return result, crow.Errorf(crow.Invalid, "%s is not a file; name one, such as crow-export.zip", path)
	case !replace:
		return result, crow.Errorf(crow.Conflict, "%s exists; name another file, or add --force to replace it", path)
	}
	from, to := io.Pipe()
	written := make(chan error)
	go func() {
		err := atomicfile.Write(path, from, 0o600)
		from.CloseWithError(err)
		written <- err
	}()
	result, err = mover.Export(ctx, to)
	to.CloseWithError(err)
	if writeErr := <-written; err == nil {
		err = writeErr
	}
	result.Text += "\nWrote " + path + "."
	return result, err
}
