package backup

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/database"
)

// A Checked is a backup that was unpacked and found whole. Until it is closed,
// no automatic backup is taken or removed.
type Checked struct {
	turn  *turn
	about manifest
	files map[string]string // where each is unpacked, by name
	// damaged names the files whose copies in the pool are spoilt or gone.
	damaged []string
}

// Options say how to read a backup.
type Options struct {
	// KeyFile opens an encrypted one.
	KeyFile string
	// SkipDamaged accepts one that is whole but for files in its pool, and goes without those.
	SkipDamaged bool
}

// Check unpacks the backup at an address, which is a path or starts with
// [Scheme], and changes nothing. One that is damaged, or from a newer Crow, is refused.
func (k *Keeper) Check(ctx context.Context, address string, o Options) (*Checked, error) {
	from, err := k.origin(ctx, address, o.KeyFile)
	if err != nil {
		return nil, err
	}
	t, err := k.awaitTurn(ctx)
	if err != nil {
		return nil, err
	}
	c := &Checked{turn: t, files: map[string]string{}}
	if err = c.unpack(ctx, from); err == nil && len(c.damaged) > 0 && !o.SkipDamaged {
		err = damaged("its copy of %s in the folder %q beside it is missing or no longer fits its checksum; --skip-damaged restores the rest", some(c.damaged), poolName)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Taken returns when the backup was begun.
func (c *Checked) Taken() time.Time { return c.about.Taken }

// Files returns how many files it holds beside the database.
func (c *Checked) Files() int { return len(c.files) }

// Damaged names the files that [Options.SkipDamaged] goes without.
func (c *Checked) Damaged() []string { return c.damaged }

// Close removes what was unpacked.
func (c *Checked) Close() { c.turn.end() }

func (c *Checked) database() string { return filepath.Join(c.turn.work, databaseName) }

func (c *Checked) unpack(ctx context.Context, from origin) error {
	r, err := from("")
	if err != nil {
		return err
	}
	defer r.Close()
	c.about, err = read(ctx, r, func(header *tar.Header, content io.Reader) error {
		if err := needRoom(c.turn.work, header.Size); err != nil {
			return err
		}
		if header.Name == databaseName {
			return unpackFile(ctx, c.database(), header, content, from)
		}
		path := filepath.Join(c.turn.work, strconv.Itoa(len(c.files)+len(c.damaged)))
		err := unpackFile(ctx, path, header, content, from)
		if errors.Is(err, errSpoilt) {
			c.damaged = append(c.damaged, header.Name)
			return nil
		}
		c.files[header.Name] = path
		return err
	})
	if err != nil {
		return err
	}
	if !isSQLite(c.database()) {
		return damaged("it holds no database")
	} else if err := database.CheckFile(ctx, c.database()); err != nil {
		return damaged("its database did not pass the check (%w)", err)
	}
	if err := c.turn.Upgrade(ctx, c.database()); err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), c.database(), "the backup's database"))
	}
	return nil
}

// errSpoilt says that an object of the pool is gone, or not as it was written.
var errSpoilt = errors.New("the pool's copy is damaged")

func unpackFile(ctx context.Context, path string, header *tar.Header, content io.Reader, from origin) error {
	object, sum := header.PAXRecords[poolRecord], sha256.New()
	if object != "" {
		r, err := from(object)
		if errors.Is(err, fs.ErrNotExist) || crow.KindOf(err) == crow.NotFound {
			return errSpoilt
		} else if err != nil {
			return fmt.Errorf("%s: %w", header.Name, err)
		}
		defer r.Close()
		content = io.TeeReader(watched{ctx, r}, sum)
	}
	err := create(path, content, 0o600|os.FileMode(header.Mode)&0o100)
	if fault, ok := errors.AsType[*fs.PathError](err); object != "" && (ok && fault.Op == "read" || isMalformed(err) || err == nil && !fits(object, sum)) {
		return errSpoilt
	} else if err != nil {
		return err
	}
	return os.Chtimes(path, header.ModTime, header.ModTime)
}
