package courier

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const (
	machineFile = "machine.key"
	kindAuth    = 22242
)

// Key returns the public key of a self, in 64 hex digits, and makes it if need
// be. Nothing is listened for until a self has its key.
func (c *Courier) Key(self Self) (string, error) {
	secret, err := c.secret(self)
	if err != nil {
		return "", err
	}
	c.wake()
	return secret.Public(), nil
}

func (c *Courier) hasKey(self Self) bool {
	name := identity.File
	if self == Machine {
		name = machineFile
	}
	_, err := os.Stat(filepath.Join(c.env.DataDir, name))
	return err == nil
}

func (c *Courier) secret(self Self) (*wire.Secret, error) {
	switch self {
	case Person:
		keys, err := identity.Load(c.env)
		if err != nil {
			return nil, err
		}
		return keys.Secret, nil
	case Machine:
		return c.machineSecret()
	}
	return nil, errors.New("courier: a letter needs a Self")
}

func (c *Courier) machineSecret() (_ *wire.Secret, err error) {
	c.machineMu.Lock()
	defer c.machineMu.Unlock()
	if c.machine == nil {
		if c.machine, err = loadOrMake(filepath.Join(c.env.DataDir, machineFile)); err != nil {
			return nil, crow.Errorf(crow.Unavailable, "cannot use %s in the data folder: %w", machineFile, err)
		}
	}
	return c.machine, nil
}

func loadOrMake(path string) (*wire.Secret, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(text) > 0 { // an empty file is what a crash or a full disk left
		return wire.ParseSecret(strings.TrimSpace(string(text)))
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	secret := wire.NewSecret()
	_, err = file.WriteString(secret.Hex() + "\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return secret, nil
}

// signIn returns the event that answers a relay's challenge.
func (c *Courier) signIn(secret *wire.Secret, tags [][]string) (json.RawMessage, error) {
	event := wire.Event{CreatedAt: c.env.Now().Unix(), Kind: kindAuth, Tags: tags}
	if err := secret.Sign(&event); err != nil {
		return nil, err
	}
	return json.Marshal(event)
}
