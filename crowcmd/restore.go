package crowcmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/backup"
)

type restoreOptions struct {
	yes, dryRun bool
	backup.Options
}

func (c *cli) restoreCommand() *cobra.Command {
	var o restoreOptions
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Replace your data with that of a backup",
		Long: "Replace the database and your files with those of a backup. It checks the whole backup first, and keeps what it replaces.\n" +
			"Clients can stay connected. `crow backup --list` shows the automatic backups.",
		Example: "  crow restore /mnt/usb/monday.crowbackup\n  crow restore /mnt/usb/monday.crowbackup --dry-run\n  crow restore s3:ADDRESS --key backup-key.txt",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.restore(cmd.Context(), args[0], o) },
	}
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "only check the backup")
	cmd.Flags().StringVar(&o.KeyFile, "key", "", "the `file` of the secret key, for a backup in the object store")
	cmd.Flags().BoolVar(&o.SkipDamaged, "skip-damaged", false, "go without the files that are damaged in an automatic backup")
	return cmd
}

func (c *cli) restore(ctx context.Context, address string, o restoreOptions) error {
	a, err := c.declare() // and not open: the database may be damaged
	if err != nil {
		return err
	}
	checked, err := a.Backups.Check(ctx, address, o.Options)
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	defer checked.Close()
	about := fmt.Sprintf("the backup of %s, with the database and %s",
		a.Env.Clock(crow.Time(checked.Taken().UnixMilli())), crow.Count(checked.Files(), "file", "files"))
	if damaged := checked.Damaged(); len(damaged) > 0 {
		about += ", without " + crow.Count(len(damaged), "that is damaged", "that are damaged")
	}
	switch {
	case o.dryRun:
		return c.print("Checked "+about+"."+crow.FactIf(len(checked.Damaged()) == 0, " It is whole."),
			map[string]any{"taken": checked.Taken(), "files": checked.Files(), "damaged": checked.Damaged()})
	case o.yes:
	case !c.atTerminal():
		return crow.Errorf(crow.Denied, "nothing was changed: add --yes to replace the data in %s with %s", a.Config.DataDir, about)
	default:
		answer, err := c.ask(ctx, fmt.Sprintf("Replace the data in %s with %s? [y/N] ", a.Config.DataDir, about), false)
		if err != nil || !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
			return crow.Errorf(crow.Denied, "nothing was changed")
		}
	}
	out, err := checked.Restore(ctx)
	if err != nil {
		return err
	}
	return c.print(fmt.Sprintf("Restored %s.\nWhat it replaced is kept for 30 days in %s\n%s", about, out.Replaced, strings.Join(out.Notes, "\n")), out)
}
