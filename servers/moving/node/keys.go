package node

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
	"github.com/crow-mcp/crow/servers/sharing/courier"
	"github.com/crow-mcp/crow/servers/sharing/identity"
)

// identity gives this Crow Node's keys, unless it has keys of its own.
func (m *move) identity(context.Context) error {
	const kind = "identity"
	// The copy is checked as if its folder were a Crow's.
	trial := &crow.Env{DataDir: filepath.Dir(m.to.dir)}
	copied, ours := filepath.Join(trial.DataDir, identity.File), filepath.Join(m.DataDir, identity.File)
	if err := copyFile(m.from.folder, identity.File, copied); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return crow.Errorf(crow.Unavailable, "cannot copy %s: %w", identity.File, err)
	}
	theirs, err := identity.Existing(trial)
	if err != nil {
		m.skip(identity.File, "it is damaged, or locked with a passphrase")
		return nil
	}
	if !m.dryRun {
		lock := flock.New(ours + ".lock") // which a Crow holds while it makes its own
		if err := lock.Lock(); err != nil {
			return err
		}
		defer lock.Close()
	}
	switch own, err := identity.Existing(m.Env); {
	case err != nil:
		m.skip(identity.File, err.Error())
	case own == nil:
		m.account.Add(kind, 1)
		if m.known = true; !m.dryRun {
			return publish(copied, ours)
		}
	case own.CrowID == theirs.CrowID:
		m.account.Present(kind, 1)
		m.known = true
	default:
		m.skip(identity.File, fmt.Sprintf("this Crow is %s already, and your contacts know you as %s. To be that again, stop Crow, move %s away, "+
			"and import again", own.CrowID, theirs.CrowID, ours))
	}
	return nil
}

// listen has Crow receive what contacts send to the identity that came in, as Node did.
func (m *move) listen(ctx context.Context) error {
	if !m.known || len(m.kept["contacts"]) == 0 {
		return nil
	}
	m.note("With your identity and contacts here, a running Crow listens for their messages on its relays.")
	if m.dryRun {
		return nil
	}
	return courier.New(m.Env).Start(ctx)
}

// publish moves a file to its place once it is on disk.
func publish(from, to string) error {
	file, err := os.OpenFile(from, os.O_WRONLY, 0)
	if err != nil {
		return err
	} else if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// token has the gateway accept Node's local token, which both programs know by
// its SHA-256. It does so once, so that one which the owner revokes stays revoked.
func (m *move) token(ctx context.Context) error {
	const kind = "local token"
	values, err := m.settingsInForce(ctx)
	if err != nil || values[tokenSetting] == "" {
		return err
	}
	hash, err := hex.DecodeString(strings.TrimSpace(values[tokenSetting]))
	if err != nil || len(hash) != sha256.Size {
		m.skip("the "+kind, "its hash is not 64 hexadecimal digits")
		return nil
	}
	name, rehearsed := fmt.Sprintf("Crow for Node %x", hash[:2]), errors.New("dry run")
	var added bool
	err = m.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if added, err = intake.Once(ctx, tx, kind+"/"+string(hash)); added {
			added, err = m.Mover.AdoptToken(ctx, tx, name, hash)
		}
		if err == nil && m.dryRun {
			return rehearsed
		}
		return err
	})
	switch {
	case err != nil && !errors.Is(err, rehearsed):
		return err
	case added:
		m.account.Add(kind, 1)
		m.note(fmt.Sprintf("Clients that have the old local token keep full access. `crow token list` shows it as %q.", name))
	default:
		m.account.Present(kind, 1)
	}
	return nil
}
