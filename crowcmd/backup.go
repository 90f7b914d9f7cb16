package crowcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/app"
	"github.com/crow-mcp/crow/internal/backup"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

func (c *cli) backupCommand() *cobra.Command {
	var list bool
	var keyFile string
	cmd := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Write a verified copy of all your data, while Crow runs",
		Long: "Write a verified copy of the database and your files to FILE, while Crow runs. It holds your keys, so keep it to yourself.\n" +
			"Without FILE, take the daily backup now, and send it to the object store if one is set up.",
		Example: "  crow backup /mnt/usb/monday.crowbackup\n  crow backup --list\n  crow backup --new-key backup-key.txt",
		Args: func(cmd *cobra.Command, args []string) error {
			if list || keyFile != "" {
				return cobra.NoArgs(cmd, args)
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case list:
				return c.listBackups(cmd.Context())
			case keyFile != "":
				return c.newBackupKey(keyFile)
			}
			return c.withApp(c.takeBackup)(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "show the automatic backups, here and in the object store")
	cmd.Flags().StringVar(&keyFile, "new-key", "", "write a secret key for encrypted backups to this `file`")
	cmd.MarkFlagsMutuallyExclusive("list", "new-key")
	return cmd
}

func (c *cli) takeBackup(ctx context.Context, a *app.App, args []string) (err error) {
	var s backup.Summary
	switch {
	case len(args) == 0:
		s, err = a.Backups.Daily(ctx)
	case strings.HasPrefix(args[0], backup.Scheme):
		err = crow.Errorf(crow.Invalid, "to send a backup to the object store, set %s and run `crow backup` with no file", backup.RecipientSetting)
	default:
		s, err = a.Backups.Save(ctx, args[0])
	}
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Backed up the database and %s to %s (%s), and verified it.", crow.Count(s.Files, "file", "files"), s.Path, humanize.Bytes(uint64(s.Bytes)))
	for _, path := range s.LeftOut {
		text += "\nLeft out, as it is a link, cannot be read or may not be Crow's: " + path
	}
	for _, name := range s.Damaged {
		text += "\nDamaged in the automatic backups, and the disk may be failing: " + name
	}
	if err := c.print(text+crow.FactIf(s.Sent != "", "\nSent, encrypted, to "+s.Sent), s); err != nil || len(s.Damaged) == 0 {
		return err
	}
	return errReported
}

// listBackups does not open the database, which may be damaged.
func (c *cli) listBackups(ctx context.Context) error {
	a, err := c.declare()
	if err != nil {
		return err
	}
	here, err := a.Backups.List()
	if err != nil {
		return err
	}
	remote, err := a.Backups.ListRemote(ctx)
	if err != nil && !errors.Is(err, blob.ErrUnconfigured) {
		fmt.Fprintln(c.stderr, "crow: the object store's backups are not shown:", err)
	}
	all := append(append([]backup.Kept{}, remote...), here...)
	if len(all) == 0 {
		return c.print("There are no automatic backups yet. `crow backup` takes one.", all)
	}
	return c.print(table(crow.Map(all, func(kept backup.Kept) string {
		return a.Env.Clock(crow.Time(kept.Taken.UnixMilli())) + "\t" + kept.Address
	})), all)
}

func (c *cli) newBackupKey(path string) error {
	public, err := backup.NewKey(path)
	if err != nil {
		return err
	}
	return c.print(fmt.Sprintf("The secret key is in %s. Keep it away from this machine: nothing else opens the backups.\n"+
		"Put this line in Crow's .env:\n%s=%s", path, backup.RecipientSetting, public), map[string]string{"file": path, "recipient": public})
}

// backupStore returns the bucket that the settings starting with CROW_BACKUP_
// name, or else that of the stored files.
func backupStore(getenv func(string) string) (backup.Store, error) {
	prefix := crow.FactIf(getenv("CROW_BACKUP_S3_ENDPOINT") != "", "CROW_BACKUP_")
	store, err := blob.S3(func(name string) string { return getenv(prefix + name) })
	return bucket{store}, err
}

// bucket is a [blob.Store] as a [backup.Store].
type bucket struct{ blob.Store }

func (b bucket) Get(ctx context.Context, key string) (io.ReadCloser, error) { return b.Open(ctx, key) }

func (b bucket) Keys(ctx context.Context, prefix string) (keys []string, err error) {
	for object, err := range b.List(ctx, prefix) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, object.Key)
	}
	return keys, nil
}
