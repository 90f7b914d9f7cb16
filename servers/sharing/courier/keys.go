package courier

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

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

// machineSecret never returns a copy of another home's key: each would take and acknowledge the other's letters.
func (c *Courier) machineSecret() (*wire.Secret, error) {
	c.machineMu.Lock()
	defer c.machineMu.Unlock()
	if c.machine != nil {
		return c.machine, nil
	}
	text, err := crow.HomeValue(filepath.Join(c.env.DataDir, machineFile), func() string { return wire.NewSecret().Hex() })
	if err == nil {
		c.machine, err = wire.ParseSecret(text)
	}
	if err != nil {
		return nil, crow.Errorf(crow.Unavailable, "cannot use %s in the data folder: %w", machineFile, err)
	}
	return c.machine, nil
}

// signIn returns the event that answers a relay's challenge.
func (c *Courier) signIn(secret *wire.Secret, tags [][]string) (json.RawMessage, error) {
	event := wire.Event{CreatedAt: c.env.Now().Unix(), Kind: kindAuth, Tags: tags}
	if err := secret.Sign(&event); err != nil {
		return nil, err
	}
	return json.Marshal(event)
}
