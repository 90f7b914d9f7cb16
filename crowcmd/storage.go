package crowcmd

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/servers/storage"
)

func (c *cli) storageCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "storage", Short: "Add files, and move them between the disk and S3"}
	cmd.AddCommand(c.storageAddCommand(), c.storageMoveCommand())
	return cmd
}

// withFiles is [cli.withApp] for a command that needs the storage server.
func (c *cli) withFiles(run func(ctx context.Context, files storage.Files, args []string) error) func(*cobra.Command, []string) error {
	return c.withApp(func(ctx context.Context, a *app.App, args []string) error {
		if _, err := a.Catalog.Server("storage"); err != nil {
			return err
		}
		return run(ctx, storage.FilesOf(a.Env), args)
	})
}

func (c *cli) storageAddCommand() *cobra.Command {
	var project uint32
	cmd := &cobra.Command{
		Use:     "add FILE",
		Short:   "Store a copy of a file",
		Example: "  crow storage add interview.mp3\n  crow storage add survey.pdf --project 3",
		Args:    cobra.ExactArgs(1),
		RunE: c.withFiles(func(ctx context.Context, files storage.Files, args []string) error {
			content, err := os.Open(args[0])
			if err != nil {
				return crow.Errorf(crow.Invalid, "%w", err)
			}
			defer content.Close()
			info, err := content.Stat()
			if err != nil {
				return err
			} else if info.IsDir() {
				return crow.Errorf(crow.Invalid, "%s is a folder: name a file", args[0])
			}
			file, err := files.Put(ctx, storage.Upload{Name: info.Name(), Size: info.Size(), Project: crow.ID(project)}, content)
			if err != nil {
				return err
			}
			return c.print(fmt.Sprintf("Stored %s (id: %d).\nKey: %s", file.Name, file.ID, file.Key), file)
		}),
	}
	cmd.Flags().Uint32Var(&project, "project", 0, "the `ID` of the project that it belongs to")
	return cmd
}

func (c *cli) storageMoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "move disk|s3",
		Short: "Move every file to the disk or to S3",
		Long: "Move every file to the disk or to S3. Each copy is checked before its original is removed.\n" +
			"Crow can keep running. If the move is stopped, run it again to go on.",
		Example:   "  crow storage move s3",
		ValidArgs: []string{storage.Disk, storage.S3},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: c.withFiles(func(ctx context.Context, files storage.Files, args []string) error {
			reported := time.Now()
			moved, err := files.Move(ctx, args[0], func(so storage.Moved) {
				if time.Since(reported) > 5*time.Second {
					reported = time.Now()
					fmt.Fprintf(c.stderr, "Moved %s so far.\n", crow.Count(so.Files, "file", "files"))
				}
			})
			if err != nil && moved.Files > 0 {
				return fmt.Errorf("%w\n%s moved; run the command again for the rest", err, crow.Count(moved.Files, "file was", "files were"))
			} else if err != nil {
				return err
			}
			return c.print(moved.String(), moved)
		}),
	}
}
